package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"perch/internal/base/keylock"
	"perch/internal/base/latest"
	"perch/internal/feature/board"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/sessions"
)

type cards struct {
	written latest.Value[struct{}]
	// turns are taken by card, so that a double click starts one session.
	turns keylock.Turns
}

func turnOf(tie board.Tie) string { return tie.Workspace + "/" + string(tie.Card) }

// CardTies changes whenever a session is tied to a card. It does no I/O.
func (a *Actions) CardTies() latest.Reader[board.Ties] { return a.config.Boards.Ties() }

// CardWork is what has been done about a card.
type CardWork struct {
	// Session is the open one that was started from it, and is zero if there is none. Its process may have ended.
	Session sessions.Session
	// Pulls are those that its sessions made, closed sessions included.
	Pulls []pullowner.Pull
}

// CardWork returns the work on a workspace's cards. It changes with Sessions, CardTies and Pulls, and does no I/O.
func (a *Actions) CardWork(id workspace.ID) map[board.ID]CardWork {
	work, ties, book := map[board.ID]CardWork{}, a.CardTies().Get().Of, a.Pulls().Get()
	open := a.Sessions().Get()
	for i, s := range slices.Concat(open, a.Closed().Get()) {
		if tie := ties[string(s.ID)]; tie.Workspace == string(id) {
			w := work[tie.Card]
			if i < len(open) && (w.Session.ID == "" || w.Session.Status.Ended) {
				w.Session = s
			}
			w.Pulls = append(w.Pulls, book.Of(string(s.ID))...)
			work[tie.Card] = w
		}
	}
	return work
}

// CardStart says which card to play.
type CardStart struct {
	Workspace workspace.ID `json:"workspace"`
	Card      board.ID     `json:"card"`
	// Worktree puts a new session in the card's own worktree, which is cut the first time.
	Worktree bool `json:"worktree,omitempty"`
}

// StartCard opens a session on a card, or focuses the one that it has. The card moves first, so the
// board is right even if the agent never reports. If the launch fails it moves back, and the tile has the cause.
func (a *Actions) StartCard(ctx context.Context, start CardStart) (sessions.ID, error) {
	b, err := a.cardsOf(start.Workspace)
	if err != nil {
		return "", err
	}
	card, _, err := b.Find(start.Card)
	if err != nil {
		return "", err
	}
	if err := cmp.Or(a.sessions.Unknown(), a.config.Boards.SaveTies()); err != nil {
		return "", fmt.Errorf("the card may have a session already, or could not keep a new one: %w", err)
	}
	tie := board.Tie{Workspace: string(start.Workspace), Card: card.ID}
	endTurn, err := a.cards.turns.Take(ctx, turnOf(tie))
	if err != nil {
		return "", err
	}
	defer a.cards.written.Set(struct{}{}) // KeepCards passes over a card whose turn is taken
	defer endTurn()

	switch s := a.CardWork(start.Workspace)[card.ID].Session; {
	case s.ID == "":
	case alive(s):
		return s.ID, a.Focus(s.ID)
	case s.Status.Conversation == "": // it never came up, and has the card's old text and folder
		if err := a.Close(ctx, s.ID); err != nil {
			return "", err
		}
	default:
		return s.ID, a.relaunchCard(ctx, tie, s.ID)
	}
	return a.launchCard(ctx, tie, start.Worktree)
}

func (a *Actions) relaunchCard(ctx context.Context, tie board.Tie, id sessions.ID) error {
	_, from, err := a.takeUp(tie)
	if err != nil {
		return err
	}
	a.editTie(id, func(t *board.Tie) { t.From, t.Failed = from, false })
	err = a.Restart(ctx, id)
	a.settleCard(id)
	return errors.Join(err, a.Focus(id))
}

func (a *Actions) launchCard(ctx context.Context, tie board.Tie, inWorktree bool) (sessions.ID, error) {
	card, from, err := a.takeUp(tie)
	if err != nil {
		return "", err
	}
	id := sessions.NewID()
	tie.From = from
	defer a.settleCard(id)
	if err := a.config.Boards.EditTie(string(id), func(t *board.Tie) { *t = tie }); err != nil {
		return "", err
	}
	start := Start{Spec: sessions.Spec{ID: id, Label: card.Title, Prompt: board.Prompt(card)}, Workspace: tie.Workspace}
	if inWorktree {
		start.Worktree = worktree.Request{Branch: branchFor(card.Title, id), For: "card:" + string(card.ID)}
	}
	return a.StartSession(ctx, start)
}

// takeUp moves a card to the working step, if there is one, and returns the step that it was in.
func (a *Actions) takeUp(tie board.Tie) (card board.Card, from string, err error) {
	err = a.writeBoard(workspace.ID(tie.Workspace), func(b board.Board) error {
		var layout board.Layout
		if card, layout, err = b.Find(tie.Card); err != nil {
			return err
		}
		if from = card.Step; layout.Working() == "" {
			return card.Damage()
		}
		card, err = b.Move(tie.Card, layout.Working())
		return err
	})
	return card, from, err
}

func (a *Actions) editTie(id sessions.ID, change func(*board.Tie)) {
	_ = a.config.Boards.EditTie(string(id), change) // the fault shows among the Problems, and the save is tried again
}

// KeepCards follows each card's session until it has come up or failed to, and forgets those that are gone, until ctx ends.
func (a *Actions) KeepCards(ctx context.Context) {
	for ctx.Err() == nil {
		_, listChanged := a.Sessions().Next()
		_, written := a.cards.written.Next()
		ties, tiesChanged := a.CardTies().Next()
		for session, tie := range ties.Of {
			if id := sessions.ID(session); tie.From != "" || !a.sessions.Knows(id) {
				if endTurn, free := a.cards.turns.TakeIfFree(turnOf(tie)); free {
					a.settleCard(id)
					endTurn()
				}
			}
		}
		select {
		case <-listChanged:
		case <-written:
		case <-tiesChanged:
		case <-ctx.Done():
		}
	}
}

// settleCard makes a card's step agree with how its session's launch has gone. The caller has the card's turn.
func (a *Actions) settleCard(id sessions.ID) {
	tie := a.CardTies().Get().Of[string(id)]
	unknown := a.sessions.Unknown() != nil
	s, err := a.Find(string(id))
	switch {
	case tie.From == "" || err != nil && unknown:
	case s.Status.CameUp():
		if tie.Failed { // it was restarted from its tile
			_, _, _ = a.takeUp(tie) // a card that cannot be moved shows why
		}
		a.editTie(id, func(t *board.Tie) { t.From, t.Failed = "", false })
	case !tie.Failed && (err != nil || !alive(s)):
		_ = a.writeBoard(workspace.ID(tie.Workspace), func(b board.Board) error { // one left in the working step is marked there
			return b.PutBack(tie.Card, tie.From)
		})
		a.editTie(id, func(t *board.Tie) { t.Failed = true })
	}
	if !a.sessions.Knows(id) {
		a.editTie(id, func(t *board.Tie) { *t = board.Tie{} })
	}
}

// BriefSession returns what a session is told of its workspace's board when its conversation starts.
func (a *Actions) BriefSession(id sessions.ID) string {
	w, _ := a.Membership().Get().Of(string(id))
	b, err := a.cardsOf(w.ID)
	if err != nil || !b.InUse() {
		return ""
	}
	layout, err := b.Layout()
	if err != nil {
		return ""
	}
	return board.Briefing(layout)
}

// GuardStop gives the reason to refuse a session's Stop, the first time that its card is still open. What cannot be read never refuses.
func (a *Actions) GuardStop(ctx context.Context, id sessions.ID) (reason string) {
	tie := a.CardTies().Get().Of[string(id)]
	b, err := a.cardsOf(workspace.ID(tie.Workspace))
	if err != nil || tie.Reminded {
		return ""
	}
	card, layout, err := b.Find(tie.Card)
	if err != nil || card.Fault != "" || layout.Closes(card.Step) || ctx.Err() != nil {
		return ""
	}
	a.editTie(id, func(t *board.Tie) { t.Reminded = true })
	return board.Reminder(card, layout)
}
