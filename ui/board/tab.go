package board

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"perch/internal/feature/board"
	"perch/internal/feature/workspace"
	"perch/ui/glyph"
	"perch/ui/hub"
	"perch/ui/kit"
	"perch/ui/popup"
	"perch/ui/worklist"
)

// Title is that of the hub's tab.
const Title = "Board"

// tab shows one of three screens: the cards, the issues or, with no workspace to show, a choice of one.
type tab struct {
	shared    *Shared
	host      hub.Host
	panel     *fyne.Container
	workspace workspace.ID
	// stopWatching ends the updates, and is nil out of sight.
	stopWatching func()

	cards   *screen
	chooser *worklist.Chooser
	// issues is made when it is first needed.
	issues    hub.Screen
	newIssues hub.Tab
	current   hub.Screen
	sources   map[board.Source]*kit.Button
}

// Tab returns the hub's tab, which shows the screen that issues makes for a workspace whose source is GitHub.
func (d *Shared) Tab(issues hub.Tab) hub.Tab {
	return func(host hub.Host) hub.Screen {
		t := &tab{shared: d, host: host, cards: newScreen(d, host), chooser: d.newChooser(host), newIssues: issues}
		t.current = t.chooser
		t.panel = kit.Panel(func(size fyne.Size) { t.current.Content().Resize(size) }, t.current.Content())
		t.sources = map[board.Source]*kit.Button{
			board.Cards: kit.NewButton("Source: cards", t.showSources), board.GitHub: kit.NewButton("Source: GitHub", t.showSources),
		}
		return t
	}
}

func (d *Shared) newChooser(host hub.Host) *worklist.Chooser {
	return worklist.NewChooser(worklist.Choice{
		Host: host, Workspaces: d.Machine.Workspaces, Home: d.Home, AddWorkspace: d.Commands.AddWorkspace,
		Icon: glyph.Columns, Question: "Whose board?", Need: "A board belongs to a workspace",
		Advice: "Add your project’s folder as one. Its cards are Markdown files that you and your sessions can both write.",
	})
}

func (*tab) Title() string                { return Title }
func (t *tab) Content() fyne.CanvasObject { return t.panel }
func (t *tab) TypedKey(key fyne.KeyName)  { t.current.TypedKey(key) }

func (t *tab) TypedCharacter(r rune) {
	if s, listens := t.current.(hub.CharacterScreen); listens {
		s.TypedCharacter(r)
	}
}

func (t *tab) source() board.Source {
	if t.shared.showsIssues(t.workspace) {
		return board.GitHub
	}
	return board.Cards
}

func (t *tab) Tools() []fyne.CanvasObject {
	if t.workspace == "" {
		return nil
	}
	return slices.Concat([]fyne.CanvasObject{t.sources[t.source()]}, t.current.Tools())
}

func (t *tab) ShowWorkspace(id workspace.ID) {
	id = t.chooser.Workspace(id)
	t.workspace = id
	next := t.screen()
	if next == t.current {
		next.ShowWorkspace(id)
		return
	}
	t.current.SetInSight(false)
	t.current, t.panel.Objects = next, []fyne.CanvasObject{next.Content()}
	next.ShowWorkspace(id)
	next.SetInSight(t.stopWatching != nil)
	t.panel.Refresh()
	if t.stopWatching != nil {
		t.host.TakeKeyboard() // it may be in a field that has gone
	}
}

func (t *tab) screen() hub.Screen {
	switch {
	case t.workspace == "":
		return t.chooser
	case t.source() == board.Cards:
		return t.cards
	case t.issues == nil:
		t.issues = t.newIssues(t.host)
	}
	return t.issues
}

func (t *tab) SetInSight(inSight bool) {
	switch {
	case inSight == (t.stopWatching != nil):
		return
	case inSight:
		t.ShowWorkspace(t.workspace) // the source may have changed meanwhile
		var ctx context.Context
		ctx, t.stopWatching = context.WithCancel(context.Background())
		go kit.Follow(ctx, t.shared.Machine.BoardLocations, func(board.Locations) { t.host.Update() })
	default:
		t.stopWatching()
		t.stopWatching = nil
	}
	t.current.SetInSight(inSight)
}

func (t *tab) Close() {
	t.SetInSight(false)
	if t.issues != nil {
		t.issues.Close()
	}
}

func (t *tab) Commands() kit.Commands {
	if t.workspace == "" {
		return nil
	}
	return append(t.current.Commands(),
		kit.Command{Label: "Show cards on this board", Disabled: t.source() == board.Cards, Run: t.using(board.Cards)},
		kit.Command{Label: "Show GitHub issues on this board", Disabled: t.source() == board.GitHub, Run: t.using(board.GitHub)},
	)
}

func (t *tab) using(source board.Source) func() {
	id := t.workspace
	return func() { t.shared.Commands.SetBoardSource(id, source) }
}

func (t *tab) showSources() {
	t.host.Menu([]popup.Item{
		{Label: "Cards in a folder", Checked: t.source() == board.Cards, Run: t.using(board.Cards)},
		{Label: "GitHub issues", Checked: t.source() == board.GitHub, Run: t.using(board.GitHub)},
	}, worklist.Under(t.sources[t.source()]))
}
