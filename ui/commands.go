package ui

import (
	"context"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/settings"
	"perch/ui/dialog"
	"perch/ui/pulls"
	"perch/ui/steps"
)

// commands stands between the UI thread and the API. It asks the user first
// where work could be lost, makes the call elsewhere, and shows its error.
type commands struct {
	ctx        context.Context
	machine    *api.Client
	settings   *settings.Store
	ask        func(dialog.Question)
	browse     func(machine string, recent []string, chosen func(dir string))
	edit       func(dialog.WorkspaceForm)
	newSession *dialog.NewSession
	worktrees  *dialog.Worktrees
	machines   *dialog.Machines
	steps      *steps.Windows
	merging    *pulls.MergeForms
	// onUI brings a result back to the UI thread.
	onUI func(func())
	// previous closes when the last action that was queued in order has ended.
	previous chan struct{}
	atLogin  latest.Value[bool]
	views    views
}

// run does work off the UI thread, and shows its error under the heading failure.
func (c *commands) run(failure string, action func() error) {
	go func() {
		if err := action(); err != nil && c.ctx.Err() == nil {
			c.onUI(func() { c.showFailure(failure, err) })
		}
	}()
}

func (c *commands) showFailure(heading string, err error) {
	c.ask(dialog.Question{Title: "Perch", Heading: heading, Detail: err.Error()})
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

// calling returns the work of making a call.
func calling[Request any](c *commands, action api.Action[Request], request Request) func() error {
	return func() error { return action.Call(c.ctx, c.machine, request) }
}

// fetching returns the work of making a call and handing its outcome to got, on the UI thread. That work never fails.
func fetching[Request, Result any](c *commands, call api.Call[Request, Result], request Request, got func(Result, error)) func() error {
	return func() error {
		result, err := call.Call(c.ctx, c.machine, request)
		c.onUI(func() { got(result, err) })
		return nil
	}
}

// thenDone is fetching for any work that has no result.
func (c *commands) thenDone(work func() error, done func(error)) func() error {
	return func() error {
		err := work()
		c.onUI(func() { done(err) })
		return nil
	}
}

// discarding returns the work of making a call whose result is of no interest.
func discarding[Request, Result any](c *commands, call api.Call[Request, Result], request Request) func() error {
	return func() error {
		_, err := call.Call(c.ctx, c.machine, request)
		return err
	}
}
