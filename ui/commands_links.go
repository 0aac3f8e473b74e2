package ui

import (
	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/feature/browser"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/dialog"
)

func (c *commands) OpenLink(id sessions.ID, link string) {
	c.run("The link could not be opened", calling(c, api.OpenLink, service.Link{Session: id, URL: link}))
}

func (c *commands) OpenWebLink(link string) {
	c.run("The link could not be opened", calling(c, api.OpenWebLink, link))
}

func (c *commands) RaiseTab(id sessions.ID, tab browser.TabID) {
	c.runInOrder("The tab could not be shown", calling(c, api.RaiseTab, service.Tab{Session: id, ID: tab}))
}

func (c *commands) PinTab(id sessions.ID, tab browser.TabID, pinned bool) {
	c.runInOrder("The pin could not be changed", calling(c, api.PinTab, service.TabPin{Tab: service.Tab{Session: id, ID: tab}, Pinned: pinned}))
}

func (c *commands) CloseTab(id sessions.ID, tab browser.TabID) {
	c.runInOrder("The tab could not be closed", calling(c, api.CloseTab, service.Tab{Session: id, ID: tab}))
}

func (c *commands) CloseTabs(id sessions.ID) {
	c.run("The tabs could not be closed", calling(c, api.CloseTabs, id))
}

func (c *commands) SignIn() {
	c.ask(dialog.Question{
		Title: "Sign in", Heading: "Open the browser to sign in?", Agree: "Open",
		Detail: "Some sites refuse a browser that Perch controls, so Perch does not control this one. " +
			"The sessions’ tabs close meanwhile, and come back when you close its window.",
		Agreed: func() { c.run("The browser could not be opened", calling(c, api.SignIn, "")) },
	})
}

func (c *commands) CopyPath(id sessions.ID) {
	c.copy(api.SessionFolder, id, "The path could not be copied")
}

func (c *commands) CopyFirstPrompt(id sessions.ID) {
	c.copy(api.FirstPrompt, id, "The prompt could not be copied")
}

func (c *commands) copy(call api.Call[sessions.ID, string], id sessions.ID, failure string) {
	c.run("", fetching(c, call, id, func(text string, err error) {
		if err != nil {
			c.showFailure(failure, err)
			return
		}
		fyne.CurrentApp().Clipboard().SetContent(text)
	}))
}
