package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"perch/internal/base/latest"
	"perch/internal/feature/board"
	"perch/internal/feature/browser"
	"perch/internal/feature/workspace"
	"perch/persist"
	"perch/sessions"
)

// BoardPlaces is where each workspace's board is, by Of[string(id)]. It does no I/O.
func (a *Actions) BoardPlaces() latest.Reader[board.Places] { return a.config.Boards.Places() }

// Board returns the folder of a workspace's cards, whatever its source. It does no I/O.
func (a *Actions) Board(id workspace.ID) (board.Board, error) {
	w, err := a.FindWorkspace(string(id))
	if err := cmp.Or(err, a.config.Boards.PlacesFault()); err != nil {
		return board.Board{}, err
	}
	return a.config.Boards.Board(string(w.ID), w.Dir, a.BoardPlaces().Get().Of[string(w.ID)]), nil
}

// BoardFolder returns the folder that a sandbox must let a session write to, for perch task to work when
// it runs in dir. It is empty if there is none. A folder outside dir is made, as the session could not.
func BoardFolder(workspaces *workspace.Store, boards *board.Store, id sessions.ID, dir string) string {
	w, found := workspaces.Table().Get().Of(string(id))
	b, err := cardsAt(boards, w, boards.Places().Get())
	if !found || err != nil || boards.PlacesFault() != nil {
		return ""
	}
	return b.WritableFrom(dir)
}

// WatchBoard yields a workspace's cards, now and after each change, until ctx ends. It follows a change of folder.
func (a *Actions) WatchBoard(ctx context.Context, id workspace.ID) iter.Seq[board.Snapshot] {
	return board.Watch(ctx, func() (board.Board, error) { return a.Board(id) }, &a.cards.written)
}

// SetBoardPlace changes a board's folder or source. With bring, the cards and board.json move to the new folder, and it counts the cards.
func (a *Actions) SetBoardPlace(id workspace.ID, to board.Place, bring bool) (brought int, err error) {
	w, err := a.FindWorkspace(string(id))
	if err != nil {
		return 0, err
	}
	defer a.cards.written.Set(struct{}{})
	return a.config.Boards.SetPlace(string(w.ID), w.Dir, to, bring)
}

// ReshapeBoard saves new steps and kinds, and moves the cards that they would strand.
func (a *Actions) ReshapeBoard(id workspace.ID, change board.Reshaping) error {
	return a.writeBoard(id, func(b board.Board) error { return b.Reshape(change) })
}

// AddCard files a card.
func (a *Actions) AddCard(id workspace.ID, draft board.Draft) (c board.Card, err error) {
	err = a.writeBoard(id, func(b board.Board) error { c, err = b.Add(draft); return err })
	return c, err
}

// EditCard changes or moves a card, and returns it as it now is.
func (a *Actions) EditCard(id workspace.ID, card board.ID, edit board.Edit) (c board.Card, err error) {
	err = a.writeBoard(id, func(b board.Board) error { c, err = b.Edit(card, edit); return err })
	return c, err
}

// RemoveCard deletes a card's file.
func (a *Actions) RemoveCard(id workspace.ID, card board.ID) error {
	return a.writeBoard(id, func(b board.Board) error { return b.Remove(card) })
}

// OpenBoardFile opens a card's Path, a board.json or a board's folder in the system's own choice of program.
func (a *Actions) OpenBoardFile(path string) error { return a.config.OpenElsewhere(path) }

// OpenWebLink opens a link from a card, an issue or a pull request in the user's own browser. Anyone may
// have written it, so it is refused unless it is a web address.
func (a *Actions) OpenWebLink(link string) error {
	address, err := browser.WebURL(link)
	if err != nil {
		return err
	}
	return a.config.OpenElsewhere(address)
}

func (a *Actions) writeBoard(id workspace.ID, write func(board.Board) error) error {
	b, err := a.cardsOf(id)
	if err != nil {
		return err
	}
	defer a.cards.written.Set(struct{}{})
	return write(b)
}

func (a *Actions) cardsOf(id workspace.ID) (board.Board, error) {
	w, err := a.FindWorkspace(string(id))
	if err := cmp.Or(err, a.config.Boards.PlacesFault()); err != nil {
		return board.Board{}, err
	}
	return cardsAt(a.config.Boards, w, a.BoardPlaces().Get())
}

// cardsAt refuses a board of issues, where a card would be filed out of everyone's sight.
func cardsAt(store *board.Store, w workspace.Workspace, places board.Places) (board.Board, error) {
	place := places.Of[string(w.ID)]
	if place.Source == board.GitHub {
		return board.Board{}, fmt.Errorf("the board of %s shows GitHub issues, not cards; use perch issue, or gh issue inside a session", w.Name)
	}
	return store.Board(string(w.ID), w.Dir, place), nil
}

// BoardDependents returns the entry of Config.Dependents for boards. One in the usual folder comes back with its workspace.
func BoardDependents(store *board.Store) func(workspace.ID) []Dependent {
	return func(id workspace.ID) []Dependent {
		folder := store.Places().Get().Of[string(id)].Folder
		if folder == "" {
			return nil
		}
		return []Dependent{{Kind: "board folder", Name: folder, Effect: "keeps its cards, but has to be chosen again if the workspace is added back"}}
	}
}

// Caller is what tells which workspace a command is meant for.
type Caller struct {
	// Workspace is the one that it named, if any, and Session the one that it runs in.
	Workspace, Session, Dir string
	// Agent says that Claude started it, which keeps it to its session's workspace.
	Agent bool
}

// CallersWorkspace reads from a home's files, and so needs no app.
func CallersWorkspace(home persist.Home, caller Caller) (workspace.Workspace, error) {
	store := workspace.NewStore(home)
	if err := store.Peek(); err != nil {
		return workspace.Workspace{}, err
	}
	if err := store.Table().Get().Unplaced(caller.Session); err != nil && (caller.Workspace == "" || caller.Agent) {
		return workspace.Workspace{}, err
	}
	own, found := store.Table().Get().Of(caller.Session)
	if caller.Workspace != "" {
		named, err := workspace.Find(store.List().Get(), caller.Workspace)
		if err == nil && caller.Agent && found && named.ID != own.ID {
			err = fmt.Errorf("a Claude session can use only its own workspace, %s", own.Name)
		}
		return named, err
	}
	if !found {
		own, found = store.At(caller.Dir)
	}
	if !found {
		return own, errors.New("this folder is in no workspace; name one with --workspace, or make it one with: perch workspace add DIR")
	}
	return own, nil
}

// CallersBoard is the cards of CallersWorkspace.
func CallersBoard(home persist.Home, caller Caller) (board.Board, error) {
	w, err := CallersWorkspace(home, caller)
	if err != nil {
		return board.Board{}, err
	}
	store := board.NewStore(home)
	places, err := store.ReadPlaces()
	if err != nil {
		return board.Board{}, err
	}
	return cardsAt(store, w, places)
}
