package ui

import (
	"context"

	"perch/internal/feature/browser"
	"perch/internal/feature/github/pullowner"
	"perch/sessions"
	"perch/sessions/keeper"
	"perch/ui/dialog"
)

// linkBackend is the part of the actions that is about tabs and pull requests. Its methods may block.
type linkBackend interface {
	OpenLink(id sessions.ID, link string) error
	RaiseTab(sessions.ID, browser.TabID) error
	PinTab(id sessions.ID, tab browser.TabID, pinned bool) error
	CloseTab(sessions.ID, browser.TabID) error
	CloseTabs(sessions.ID)
	SignIn(ctx context.Context, url string) error
	SendThere(context.Context, pullowner.Held) (keeper.Delivery, error)
	SendHere(context.Context, pullowner.Held) (keeper.Delivery, error)
	DismissHeld(pullowner.Held)
}

func (c *commands) OpenLink(id sessions.ID, link string) {
	c.run("The link could not be opened", func() error { return c.backend.OpenLink(id, link) })
}

func (c *commands) RaiseTab(id sessions.ID, tab browser.TabID) {
	c.runInOrder("The tab could not be shown", func() error { return c.backend.RaiseTab(id, tab) })
}

func (c *commands) PinTab(id sessions.ID, tab browser.TabID, pinned bool) {
	c.runInOrder("The pin could not be changed", func() error { return c.backend.PinTab(id, tab, pinned) })
}

func (c *commands) CloseTab(id sessions.ID, tab browser.TabID) {
	c.runInOrder("The tab could not be closed", func() error { return c.backend.CloseTab(id, tab) })
}

func (c *commands) CloseTabs(id sessions.ID) { go c.backend.CloseTabs(id) }

func (c *commands) SignIn() {
	c.ask(dialog.Question{
		Title: "Sign in", Heading: "Open the browser to sign in?", Agree: "Open",
		Detail: "Some sites refuse a browser that Perch controls, so this one is left alone. " +
			"The sessions’ tabs close meanwhile, and come back when you close its window.",
		Agreed: func() { c.run("The browser could not be opened", func() error { return c.backend.SignIn(c.ctx, "") }) },
	})
}

func (c *commands) SendThere(held pullowner.Held) { c.sendHeld(held, c.backend.SendThere) }
func (c *commands) SendHere(held pullowner.Held)  { c.sendHeld(held, c.backend.SendHere) }

func (c *commands) sendHeld(held pullowner.Held, send func(context.Context, pullowner.Held) (keeper.Delivery, error)) {
	c.run("Sending the held prompt went wrong", func() error {
		_, err := send(c.ctx, held)
		return err
	})
}

func (c *commands) DismissHeld(held pullowner.Held) { c.backend.DismissHeld(held) }
