package service

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"perch/internal/base/keylock"
	"perch/internal/base/latest"
	"perch/internal/feature/board"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/sessions"
)

// Cards starts sessions on cards, and keeps each card's step in line with its session.
type Cards struct {
	state     *State
	store     *board.Store
	manager   *sessions.Manager
	boards    *Boards
	sessions  *Sessions
	terminals *Terminals
	// locks has one for each card, so that a double click starts one session.
	locks keylock.Map
}

func lockKey(link board.Link) string { return link.Workspace + "/" + string(link.Card) }

// CardStart says which card to start a session on.
type CardStart struct {
	Workspace workspace.ID `json:"workspace"`
	Card      board.ID     `json:"card"`
	// Worktree puts a new session in the card's own worktree, which is made the first time.
	Worktree bool `json:"worktree,omitempty"`
}

// Start opens a session on a card, or focuses the one that it has. The card moves first, so the board
// is right even if the agent never reports. If the launch fails it moves back, and the tile has the cause.
func (c *Cards) Start(ctx context.Context, start CardStart) (sessions.Session, error) {
	b, err := c.boards.cards(start.Workspace)
	if err != nil {
		return sessions.Session{}, err
	}
	card, _, err := b.Find(start.Card)
	if err != nil {
		return sessions.Session{}, err
	}
	if err := cmp.Or(c.manager.Unknown(), c.store.SaveLinks()); err != nil {
		return sessions.Session{}, fmt.Errorf("the card may have a session already, or could not keep a new one: %w", err)
	}
	link := board.Link{Workspace: string(start.Workspace), Card: card.ID}
	unlock, err := c.locks.Lock(ctx, lockKey(link))
	if err != nil {
		return sessions.Session{}, err
	}
	defer c.boards.written.Set(struct{}{}) // the loop skips a card that is locked
	defer unlock()
	existing := c.state.CardWork(start.Workspace)[card.ID].Session
	return c.terminals.focusOrStart(ctx, job{
		session: existing,
		restart: func() error { return c.relaunch(ctx, link, existing.ID) },
		start:   func() (sessions.Session, error) { return c.launch(ctx, link, start.Worktree) },
	})
}

func (c *Cards) relaunch(ctx context.Context, link board.Link, id sessions.ID) error {
	_, from, err := c.moveToWorking(link)
	if err != nil {
		return err
	}
	c.editLink(id, func(l *board.Link) { l.From, l.Failed = from, false })
	defer c.updateStep(id)
	return c.sessions.restart(ctx, id)
}

func (c *Cards) launch(ctx context.Context, link board.Link, inWorktree bool) (sessions.Session, error) {
	card, from, err := c.moveToWorking(link)
	if err != nil {
		return sessions.Session{}, err
	}
	id := sessions.NewID()
	link.From = from
	defer c.updateStep(id)
	if err := c.store.EditLink(string(id), func(l *board.Link) { *l = link }); err != nil {
		return sessions.Session{}, err
	}
	start := Start{Spec: sessions.Spec{ID: id, Label: card.Title, Prompt: board.Prompt(card)}, Workspace: link.Workspace}
	if inWorktree {
		start.Worktree = worktree.Request{Branch: branchFor(card.Title, id), For: "card:" + string(card.ID)}
	}
	return c.sessions.Start(ctx, start)
}

// moveToWorking moves a card to the working step, if there is one, and returns the step that it was in.
func (c *Cards) moveToWorking(link board.Link) (card board.Card, from string, err error) {
	err = c.boards.write(workspace.ID(link.Workspace), func(b board.Board) error {
		found, layout, err := b.Find(link.Card)
		card, from = found, found.Step
		switch {
		case err != nil:
			return err
		case layout.Working() == "":
			return card.Err()
		}
		card, err = b.Move(link.Card, layout.Working())
		return err
	})
	return card, from, err
}

func (c *Cards) editLink(id sessions.ID, change func(*board.Link)) {
	_ = c.store.EditLink(string(id), change) // the error shows among the Problems, and the save is tried again
}

// start follows each card's session until it has come up or failed to, and forgets those that are gone.
func (c *Cards) start(ctx context.Context, group *sync.WaitGroup) {
	group.Go(func() {
		for range latest.Changes(ctx, c.state.Sessions, c.state.CardLinks, &c.boards.written) {
			for session, link := range c.state.CardLinks.Get().Of {
				id := sessions.ID(session)
				if link.From == "" && c.manager.Knows(id) {
					continue
				}
				if unlock, free := c.locks.TryLock(lockKey(link)); free {
					c.updateStep(id)
					unlock()
				}
			}
		}
	})
}

// updateStep makes a card's step agree with how its session's launch has gone. The caller has the card's lock.
func (c *Cards) updateStep(id sessions.ID) {
	link := c.state.CardLinks.Get().Of[string(id)]
	unknown := c.manager.Unknown() != nil
	s, err := c.state.Session(id)
	switch {
	case link.From == "" || err != nil && unknown:
	case s.Status.CameUp():
		if link.Failed { // it was restarted from its tile
			_, _, _ = c.moveToWorking(link) // a card that cannot be moved shows why
		}
		c.editLink(id, func(l *board.Link) { l.From, l.Failed = "", false })
	case !link.Failed && (err != nil || !alive(s)):
		_ = c.boards.write(workspace.ID(link.Workspace), func(b board.Board) error { // one left in the working step is marked there
			return b.PutBack(link.Card, link.From)
		})
		c.editLink(id, func(l *board.Link) { l.Failed = true })
	}
	if !c.manager.Knows(id) {
		c.editLink(id, func(l *board.Link) { *l = board.Link{} })
	}
}

// reminder is what a session is told, once, if it is about to stop while its card is still open.
// It is empty if the card cannot be read.
func (c *Cards) reminder(ctx context.Context, id sessions.ID) string {
	link := c.state.CardLinks.Get().Of[string(id)]
	b, err := c.boards.cards(workspace.ID(link.Workspace))
	if err != nil || link.Reminded {
		return ""
	}
	card, layout, err := b.Find(link.Card)
	if err != nil || card.Error != "" || layout.Closes(card.Step) || ctx.Err() != nil {
		return ""
	}
	c.editLink(id, func(l *board.Link) { l.Reminded = true })
	return board.Reminder(card, layout)
}
