package ui

import (
	"context"
	"errors"

	"perch/internal/base/latest"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/decision"
	"perch/sessions/keeper"
	"perch/ui/changes"
	"perch/ui/dialog"
	"perch/ui/present"
)

// backend is the part of the actions that the sidebar, the pill and the tray lead to. Its methods may block.
type backend interface {
	appBackend
	workspaceBackend
	linkBackend
	changes.Source
	Focus(sessions.ID) error
	Rename(id sessions.ID, name string) error
	Move(id sessions.ID, index int) error
	RestartWith(context.Context, sessions.ID, sessions.Restart) error
	Sleep(context.Context, sessions.ID) error
	Close(context.Context, sessions.ID) error
	Reopen(context.Context, sessions.ID) error
	Request(ctx context.Context, id sessions.ID, request string) (decision.Request, error)
	Answer(ctx context.Context, id sessions.ID, request string, answer decision.Answer) error
	Send(ctx context.Context, id sessions.ID, text string) (keeper.Delivery, error)
	SendAnyway(ctx context.Context, id sessions.ID, queued string) error
	CancelSend(ctx context.Context, id sessions.ID, queued string) error
	Quit() error
}

// commands stands between the UI thread and the actions. It asks the user
// first where work could be lost, runs the action elsewhere, and shows its error.
type commands struct {
	ctx     context.Context
	backend backend
	ask     func(dialog.Question)
	pick    func(dialog.Places, dialog.Starter)
	browse  func(recent []string, chosen func(dir string))
	edit    func(dialog.WorkspaceForm)
	// onUI brings a result back to the UI thread.
	onUI func(func())
	// previous closes when the last action that was queued in order has ended.
	previous chan struct{}
	atLogin  latest.Value[bool]
	views    views
	changes  *changes.Windows
}

func (c *commands) Open(id sessions.ID) {
	c.run("The terminal could not be opened", func() error { return c.backend.Focus(id) })
}

func (c *commands) Rename(id sessions.ID, name string) {
	c.runInOrder("The session could not be renamed", func() error { return c.backend.Rename(id, name) })
}

func (c *commands) Move(id sessions.ID, index int) {
	c.runInOrder("The session could not be moved", func() error { return c.backend.Move(id, index) })
}

func (c *commands) Request(id sessions.ID, request string, got func(decision.Request, error)) {
	go func() {
		r, err := c.backend.Request(c.ctx, id, request)
		c.onUI(func() { got(r, err) })
	}()
}

func (c *commands) Answer(id sessions.ID, request string, answer decision.Answer, failed func()) {
	c.run("Your answer was not taken", func() error { return c.tell(failed, c.backend.Answer(c.ctx, id, request, answer)) })
}

func (c *commands) Send(id sessions.ID, text string, failed func()) {
	c.run("Your reply could not be sent", func() error {
		_, err := c.backend.Send(c.ctx, id, text)
		if errors.Is(err, service.ErrHeld) { // the tile shows it
			return nil
		}
		return c.tell(failed, err)
	})
}

// tell calls failed on the UI thread if there is an error, which it passes on.
func (c *commands) tell(failed func(), err error) error {
	if err != nil {
		c.onUI(failed)
	}
	return err
}

func (c *commands) SendAnyway(id sessions.ID, queued string) {
	c.run("The prompt could not be sent", func() error { return c.backend.SendAnyway(c.ctx, id, queued) })
}

func (c *commands) CancelSend(id sessions.ID, queued string) {
	c.run("The prompt could not be cancelled", func() error { return c.backend.CancelSend(c.ctx, id, queued) })
}

func (c *commands) Restart(id sessions.ID) {
	c.confirm(c.only(id), sessions.Session.AtStake, dialog.Question{
		Title: "Restart session", Heading: "Restart this session and stop its work?", Agree: "Restart",
		Agreed: func() { c.restart(id, sessions.Restart{}) },
	})
}

func (c *commands) restart(id sessions.ID, how sessions.Restart) {
	c.run("The session could not be restarted", func() error { return c.restartAndOffer(c.ctx, id, how) })
}

func (c *commands) restartAndOffer(ctx context.Context, id sessions.ID, how sessions.Restart) error {
	err := c.backend.RestartWith(ctx, id, how)
	if err == nil {
		c.onUI(func() { c.offerReplacement(c.only(id)[0]) })
	}
	return err
}

// offerReplacement asks about what a session could not start without, if anything.
func (c *commands) offerReplacement(s sessions.Session) {
	name := "“" + present.ShortName(s) + "”"
	switch s.Missing {
	case sessions.MissingConversation:
		c.ask(dialog.Question{
			Title: "Restart session", Heading: "Begin a new conversation in " + name + "?", Agree: "Begin a new one", Risky: true,
			Detail: "The transcript of its conversation is missing. Claude Code deletes them after 30 days by default.",
			Agreed: func() { c.restart(s.ID, sessions.Restart{Fresh: true}) },
		})
	case sessions.MissingFolder:
		c.ask(dialog.Question{
			Title: "Restart session", Heading: "Has the folder of " + name + " moved?", Agree: "Choose the folder…",
			Detail: "There is no folder at " + present.Folder(s.Dir, "") + ".",
			Agreed: func() {
				c.browse(c.recentFolders(), func(dir string) { c.restart(s.ID, sessions.Restart{Dir: dir}) })
			},
		})
	}
}

func (c *commands) Sleep(id sessions.ID) {
	c.run("The session could not be put to sleep", func() error { return c.backend.Sleep(c.ctx, id) })
}

func (c *commands) Reopen(id sessions.ID) {
	c.run("The session could not be reopened", func() error { return c.backend.Reopen(c.ctx, id) })
}

func (c *commands) Close(id sessions.ID, answered func()) {
	c.confirm(c.only(id), sessions.Session.AtStake, dialog.Question{
		Title: "Close session", Heading: "Close this session and stop its work?", Agree: "Close session", Answered: answered,
		Agreed: func() {
			c.run("The session could not be closed", func() error { return c.backend.Close(c.ctx, id) })
		},
	})
}

func (c *commands) only(id sessions.ID) []sessions.Session {
	s, _ := sessions.ByID(c.backend.Sessions().Get(), id) // one that has gone has no work to lose
	return []sessions.Session{s}
}

func (c *commands) Quit() {
	c.confirm(c.backend.Sessions().Get(), sessions.Session.AtStakeOnQuit, dialog.Question{
		Title: "Quit Perch", Heading: "Stop every session until Perch starts again?", Agree: "Quit",
		Agreed: func() { c.run("Not all was saved", c.backend.Quit) },
	})
}

// confirm asks only if one of the sessions about to end is in the middle of something.
func (c *commands) confirm(ending []sessions.Session, atStake func(sessions.Session) string, q dialog.Question) {
	if q.Detail = present.Interrupted(ending, atStake); q.Detail == "" {
		q.Agreed()
		return
	}
	c.ask(q)
}

func (c *commands) run(failure string, action func() error) {
	go func() {
		if err := action(); err != nil && c.ctx.Err() == nil {
			c.onUI(func() { c.ask(dialog.Question{Title: "Perch", Heading: failure, Detail: err.Error()}) })
		}
	}()
}

// runInOrder is for edits, of which the last must win.
func (c *commands) runInOrder(failure string, action func() error) {
	previous, done := c.previous, make(chan struct{})
	c.previous = done
	c.run(failure, func() error {
		defer close(done)
		if previous != nil {
			<-previous
		}
		return action()
	})
}
