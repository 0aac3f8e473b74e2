package ui

import (
	"perch/internal/feature/board"
	"perch/internal/feature/github"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/ui/dialog"
)

// boardCommands are what the Board screen and its forms ask for.
type boardCommands struct {
	viewCommands
	folders *dialog.Picker
}

// write runs a change to a board after those before it, and tells done of it on the UI thread.
func (c boardCommands) write(change func() error, done func(error)) {
	c.runInOrder("", func() error {
		err := change()
		c.onUI(func() { done(err) })
		return nil
	})
}

func (c boardCommands) Ask(q dialog.Question) { c.ask(q) }

func (c boardCommands) BrowseFolders(chosen func(dir string)) {
	c.folders.Browse(c.recentFolders(), chosen)
}

func (c boardCommands) OpenBoardFile(path string) {
	c.run("The file could not be opened", func() error { return c.actions.OpenBoardFile(path) })
}

func (c boardCommands) ReadLayout(id workspace.ID, got func(board.Layout, error)) {
	go func() {
		var layout board.Layout
		b, err := c.actions.Board(id)
		if err == nil {
			layout, err = b.Layout()
		}
		c.onUI(func() { got(layout, err) })
	}()
}

func (c boardCommands) ReadBoard(id workspace.ID, got func(board.Snapshot)) {
	go func() {
		var now board.Snapshot
		if b, err := c.actions.Board(id); err == nil { // what is then asked of the board tells of the error
			now = b.Read()
		}
		c.onUI(func() { got(now) })
	}()
}

func (c boardCommands) AddCard(id workspace.ID, draft board.Draft, done func(board.Card, error)) {
	var card board.Card
	c.write(func() (err error) { card, err = c.actions.AddCard(id, draft); return err }, func(err error) { done(card, err) })
}

func (c boardCommands) EditCard(id workspace.ID, ref board.ID, edit board.Edit, done func(board.Card, error)) {
	var card board.Card
	c.write(func() (err error) { card, err = c.actions.EditCard(id, ref, edit); return err }, func(err error) { done(card, err) })
}

func (c boardCommands) MoveCard(id workspace.ID, card board.ID, step string, done func(moved bool)) {
	c.runInOrder("The card could not be moved", func() error {
		_, err := c.actions.EditCard(id, card, board.Edit{Step: &step})
		c.onUI(func() { done(err == nil) })
		return err
	})
}

func (c boardCommands) RemoveCard(id workspace.ID, card board.ID) {
	c.runInOrder("The card could not be removed", func() error { return c.actions.RemoveCard(id, card) })
}

// StartCard opens no window for a new session, as its card shows how it does. It waits for edits that are being saved.
func (c boardCommands) StartCard(start service.CardStart, done func()) {
	saved := c.previous
	c.run("The card’s session could not be started", func() error {
		defer c.onUI(done)
		if saved != nil {
			<-saved
		}
		_, err := c.actions.StartCard(c.ctx, start)
		return err
	})
}

func (c boardCommands) ReshapeBoard(id workspace.ID, change board.Reshaping, done func(error)) {
	c.write(func() error { return c.actions.ReshapeBoard(id, change) }, done)
}

func (c boardCommands) boardPlace(id workspace.ID) board.Place {
	return c.actions.BoardPlaces().Get().Of[string(id)]
}

func (c boardCommands) SetBoardFolder(id workspace.ID, folder string, bring bool, done func(error)) {
	c.write(func() error {
		_, err := c.actions.SetBoardPlace(id, board.Place{Folder: folder, Source: c.boardPlace(id).Source}, bring)
		return err
	}, done)
}

func (c boardCommands) SetBoardSource(id workspace.ID, source board.Source) {
	c.runInOrder("The board’s source could not be changed", func() error {
		_, err := c.actions.SetBoardPlace(id, board.Place{Folder: c.boardPlace(id).Folder, Source: source}, false)
		return err
	})
}

func (c boardCommands) QuickIssue(id workspace.ID, title string, done func(error)) {
	go func() {
		_, err := c.actions.FileIssue(c.ctx, id, github.Draft{Title: title})
		c.onUI(func() { done(err) })
	}()
}
