package service

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/feature/board"
	"perch/internal/feature/workspace"
	"perch/sessions"
)

// Boards reads and changes each workspace's cards.
type Boards struct {
	state    *State
	store    *board.Store
	problems *Problems
	// written is set after each change, so that it shows before the folder is next polled.
	written latest.Value[struct{}]
}

func (svc *Boards) start(ctx context.Context, group *sync.WaitGroup) {
	svc.store.Open()
	svc.problems.followEdited(ctx, group, svc.store.Files()[0], "no board is shown or changed")
	svc.problems.followStored(ctx, group, svc.store.Files()[1], "no card can be started")
}

// folder returns the folder of a workspace's cards, whatever its source. It does no I/O.
func (svc *Boards) folder(id workspace.ID) (board.Board, error) {
	w, err := svc.state.Workspace(string(id))
	if err := cmp.Or(err, svc.store.LocationsErr()); err != nil {
		return board.Board{}, err
	}
	return svc.store.Board(string(w.ID), w.Dir, svc.state.BoardLocations.Get().Of[string(w.ID)]), nil
}

// cards is folder for a board that shows cards.
func (svc *Boards) cards(id workspace.ID) (board.Board, error) {
	w, err := svc.state.Workspace(string(id))
	if err := cmp.Or(err, svc.store.LocationsErr()); err != nil {
		return board.Board{}, err
	}
	return cardsAt(svc.store, w, svc.state.BoardLocations.Get())
}

// cardsAt refuses a board of issues, where a card would be filed out of everyone's sight.
func cardsAt(store *board.Store, w workspace.Workspace, places board.Locations) (board.Board, error) {
	place := places.Of[string(w.ID)]
	if place.Source == board.GitHub {
		return board.Board{}, fmt.Errorf("the board of %s shows GitHub issues, not cards; use perch issue, or gh issue inside a session", w.Name)
	}
	return store.Board(string(w.ID), w.Dir, place), nil
}

// Read returns a workspace's cards.
func (svc *Boards) Read(_ context.Context, id workspace.ID) (board.Snapshot, error) {
	b, err := svc.folder(id)
	if err != nil {
		return board.Snapshot{}, err
	}
	return b.Read(), nil
}

// Layout returns the steps and kinds of a workspace's board.
func (svc *Boards) Layout(_ context.Context, id workspace.ID) (board.Layout, error) {
	b, err := svc.folder(id)
	if err != nil {
		return board.Layout{}, err
	}
	return b.Layout()
}

// Watch yields a workspace's cards, now and after each change, until ctx ends. It follows a change of folder.
func (svc *Boards) Watch(ctx context.Context, id workspace.ID) iter.Seq[board.Snapshot] {
	return board.Watch(ctx, func() (board.Board, error) { return svc.folder(id) }, &svc.written)
}

// BoardMove changes a board's folder or source.
type BoardMove struct {
	Workspace workspace.ID   `json:"workspace"`
	Location  board.Location `json:"place"`
	// MoveCards moves the cards and board.json to the new folder.
	MoveCards bool `json:"bring,omitempty"`
}

// BoardMoved counts the cards that moved.
type BoardMoved struct {
	Moved int `json:"brought,omitempty"`
}

// SetLocation saves where a board is.
func (svc *Boards) SetLocation(_ context.Context, p BoardMove) (BoardMoved, error) {
	w, err := svc.state.Workspace(string(p.Workspace))
	if err != nil {
		return BoardMoved{}, err
	}
	defer svc.written.Set(struct{}{})
	brought, err := svc.store.SetLocation(string(w.ID), w.Dir, p.Location, p.MoveCards)
	return BoardMoved{brought}, err
}

// LayoutChange gives a board new steps and kinds.
type LayoutChange struct {
	Workspace workspace.ID       `json:"workspace"`
	Change    board.LayoutChange `json:"change"`
}

// ChangeLayout saves new steps and kinds, and moves the cards whose own are gone.
func (svc *Boards) ChangeLayout(_ context.Context, r LayoutChange) error {
	return svc.write(r.Workspace, func(b board.Board) error { return b.ChangeLayout(r.Change) })
}

// NewCard is a card to file.
type NewCard struct {
	Workspace workspace.ID `json:"workspace"`
	Draft     board.Draft  `json:"draft"`
}

// AddCard files a card.
func (svc *Boards) AddCard(_ context.Context, r NewCard) (card board.Card, err error) {
	err = svc.write(r.Workspace, func(b board.Board) error {
		card, err = b.Add(r.Draft)
		return err
	})
	return card, err
}

// CardRef names a card.
type CardRef struct {
	Workspace workspace.ID `json:"workspace"`
	Card      board.ID     `json:"card"`
}

// CardEdit changes or moves a card.
type CardEdit struct {
	CardRef
	Edit board.Edit `json:"edit"`
}

// EditCard saves a change to a card, and returns the card as it now is.
func (svc *Boards) EditCard(_ context.Context, r CardEdit) (card board.Card, err error) {
	err = svc.write(r.Workspace, func(b board.Board) error {
		card, err = b.Edit(r.Card, r.Edit)
		return err
	})
	return card, err
}

// RemoveCard deletes a card's file.
func (svc *Boards) RemoveCard(_ context.Context, r CardRef) error {
	return svc.write(r.Workspace, func(b board.Board) error { return b.Remove(r.Card) })
}

func (svc *Boards) write(id workspace.ID, change func(board.Board) error) error {
	b, err := svc.cards(id)
	if err != nil {
		return err
	}
	defer svc.written.Set(struct{}{})
	return change(b)
}

// introduction returns what a session is told of its workspace's board when its conversation starts.
func (svc *Boards) introduction(id sessions.ID) string {
	w, _ := svc.state.Membership.Get().Of(string(id))
	b, err := svc.cards(w.ID)
	if err != nil || !b.InUse() {
		return ""
	}
	layout, err := b.Layout()
	if err != nil {
		return ""
	}
	return board.Introduction(layout)
}

// writableFolders returns what a sandbox must let a session in dir write to, for perch task to work.
// A folder outside dir is made here, as the session could not make it.
func (svc *Boards) writableFolders(id sessions.ID, dir string) []string {
	w, found := svc.state.Membership.Get().Of(string(id))
	b, err := svc.cards(w.ID)
	if !found || err != nil {
		return nil
	}
	if folder := b.WritableFrom(dir); folder != "" {
		return []string{folder}
	}
	return nil
}
