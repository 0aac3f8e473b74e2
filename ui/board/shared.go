// Package board shows a workspace's cards: the hub's screen, and the forms that write a
// card and set a board up. It is for the UI thread only.
package board

import (
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/board"
	"perch/internal/feature/drafts"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/ui/dialog"
	"perch/ui/form"
	"perch/ui/kit"
	"perch/ui/palette"
)

// Commands are what the user can ask for. Each returns at once, and calls back on the UI thread.
// One that hands back no error shows its failure itself.
type Commands interface {
	Ask(dialog.Question)
	AddWorkspace()
	BrowseFolders(id workspace.ID, chosen func(dir string))
	OpenBoardFile(id workspace.ID, path string)
	OpenWebLink(url string)
	ReadLayout(id workspace.ID, got func(board.Layout, error))
	ReadBoard(id workspace.ID, got func(board.Snapshot))
	AddCard(id workspace.ID, draft board.Draft, done func(board.Card, error))
	EditCard(id workspace.ID, card board.ID, edit board.Edit, done func(board.Card, error))
	MoveCard(id workspace.ID, card board.ID, step string, done func(moved bool))
	RemoveCard(workspace.ID, board.ID)
	StartCard(start service.CardStart, done func())
	ReshapeBoard(id workspace.ID, change board.LayoutChange, done func(error))
	SetBoardFolder(id workspace.ID, folder string, bring bool, done func(error))
	SetBoardSource(workspace.ID, board.Source)
	// QuickIssue files an issue that has only a title.
	QuickIssue(id workspace.ID, title string, done func(error))
}

// Shared is the board state that all windows share. Its forms outlive the hub, and drafts outlive the forms.
type Shared struct {
	App      fyne.App
	Machine  *api.Client
	Commands Commands
	// Home is the user's folder.
	Home string
	Now  func() time.Time
	// Drafts has what was typed and not saved.
	Drafts *drafts.Store

	forms form.Set
	// recent is the workspace whose board was last used.
	recent    workspace.ID
	typeahead form.Typeahead
}

// show opens a form that begins with a card's title.
func (d *Shared) show(f *form.Form, verb, keys string) {
	f.Show(verb, keys)
	d.typeahead.Begin(f, d.Now())
}

// Table returns the commands that every window has: quick add, and the way back to each unsaved card.
func (d *Shared) Table(from palette.Origin) kit.Commands {
	table := kit.Commands{{Label: "Quick add a card…", Chords: kit.On(palette.CardKey), Run: func() { d.QuickAdd(from) }}}
	for _, kept := range d.Drafts.List().Get().Drafts {
		if kept.Form != cardForm {
			continue
		}
		name := "a card"
		if title := plain.Line(kept.Field(titleField).Text, 60); title != "" {
			name = "“" + title + "”"
		}
		table = append(table, kit.Command{Label: "Continue editing " + name, Detail: "unsaved card", Run: func() { d.resume(kept) }})
	}
	return table
}

func (d *Shared) place(id workspace.ID) board.Location {
	return d.Machine.BoardLocations.Get().Of[string(id)]
}

func (d *Shared) showsIssues(id workspace.ID) bool { return d.place(id).Source == board.GitHub }
