package ui

import (
	"perch/internal/api"
	"perch/internal/base/qualified"
	"perch/internal/feature/board"
	"perch/internal/feature/github"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/ui/dialog"
)

func (c *commands) Ask(q dialog.Question) { c.ask(q) }

func (c *commands) BrowseFolders(id workspace.ID, chosen func(dir string)) {
	c.browse(qualified.Machine(id), c.recentFolders(), chosen)
}

func (c *commands) OpenBoardFile(id workspace.ID, path string) {
	c.run("The file could not be opened", func() error { return api.OpenFile.Call(c.ctx, c.machine.On(qualified.Machine(id)), path) })
}

func (c *commands) ReadLayout(id workspace.ID, got func(board.Layout, error)) {
	c.run("", fetching(c, api.BoardLayout, id, got))
}

func (c *commands) ReadBoard(id workspace.ID, got func(board.Snapshot)) {
	// What is then asked of the board reports the error.
	c.run("", fetching(c, api.ReadBoard, id, func(now board.Snapshot, _ error) { got(now) }))
}

func (c *commands) AddCard(id workspace.ID, draft board.Draft, done func(board.Card, error)) {
	c.runInOrder("", fetching(c, api.AddCard, service.NewCard{Workspace: id, Draft: draft}, done))
}

func (c *commands) EditCard(id workspace.ID, card board.ID, edit board.Edit, done func(board.Card, error)) {
	c.runInOrder("", fetching(c, api.EditCard, service.CardEdit{CardRef: service.CardRef{Workspace: id, Card: card}, Edit: edit}, done))
}

func (c *commands) MoveCard(id workspace.ID, card board.ID, step string, done func(moved bool)) {
	c.EditCard(id, card, board.Edit{Step: &step}, func(_ board.Card, err error) {
		done(err == nil)
		if err != nil {
			c.showFailure("The card could not be moved", err)
		}
	})
}

func (c *commands) RemoveCard(id workspace.ID, card board.ID) {
	c.runInOrder("The card could not be removed", calling(c, api.RemoveCard, service.CardRef{Workspace: id, Card: card}))
}

// StartCard opens no window for a new session, as its card shows how it does. It waits for edits that are being saved.
func (c *commands) StartCard(start service.CardStart, done func()) {
	saved := c.previous
	c.run("The card’s session could not be started", func() error {
		defer c.onUI(done)
		if saved != nil {
			<-saved
		}
		_, err := api.StartCard.Call(c.ctx, c.machine, start)
		return err
	})
}

func (c *commands) ReshapeBoard(id workspace.ID, change board.LayoutChange, done func(error)) {
	c.runInOrder("", c.thenDone(calling(c, api.ChangeBoardLayout, service.LayoutChange{Workspace: id, Change: change}), done))
}

// placing returns the work of changing a board's place, as that is once the earlier changes are saved.
func (c *commands) placing(id workspace.ID, bring bool, change func(*board.Location)) func() error {
	return func() error {
		place := c.machine.BoardLocations.Get().Of[string(id)]
		change(&place)
		_, err := api.SetBoardLocation.Call(c.ctx, c.machine, service.BoardMove{Workspace: id, Location: place, MoveCards: bring})
		return err
	}
}

func (c *commands) SetBoardFolder(id workspace.ID, folder string, bring bool, done func(error)) {
	c.runInOrder("", c.thenDone(c.placing(id, bring, func(p *board.Location) { p.Folder = folder }), done))
}

func (c *commands) SetBoardSource(id workspace.ID, source board.Source) {
	c.runInOrder("The board’s source could not be changed", c.placing(id, false, func(p *board.Location) { p.Source = source }))
}

func (c *commands) QuickIssue(id workspace.ID, title string, done func(error)) {
	c.run("", c.thenDone(discarding(c, api.FileIssue, service.NewIssue{Workspace: id, Draft: github.Draft{Title: title}}), done))
}
