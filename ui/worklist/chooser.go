package worklist

import (
	"fyne.io/fyne/v2"

	"perch/internal/base/latest"
	"perch/internal/feature/workspace"
	"perch/ui/cardlist"
	"perch/ui/glyph"
	"perch/ui/hub"
	"perch/ui/kit"
	"perch/ui/present"
)

// Choice is what a Chooser says and does.
type Choice struct {
	Host       hub.Host
	Workspaces latest.Reader[[]workspace.Workspace]
	// Home is the user's folder.
	Home         string
	AddWorkspace func()

	Icon glyph.Shape
	// Question stands over the workspaces. Need and Advice are for a user who has none.
	Question, Need, Advice string
}

// Chooser is the hub.Screen that stands in for another while the hub shows no one workspace.
type Chooser struct {
	choice     Choice
	panel      *fyne.Container
	emptyState *kit.EmptyState
	list       *cardlist.List
	spaces     []workspace.Workspace
	current    int
}

// NewChooser returns one that is blank until ShowWorkspace.
func NewChooser(choice Choice) *Chooser {
	c := &Chooser{choice: choice, emptyState: kit.NewEmptyState(), list: cardlist.New()}
	c.list.OnClick = c.choose
	c.panel = kit.Panel(c.place, c.emptyState.Container, c.list)
	return c
}

// Workspace returns the hub's workspace or, with none chosen, the only one that there is. It is empty if the user must choose.
func (c *Chooser) Workspace(id workspace.ID) workspace.ID {
	if all := c.choice.Workspaces.Get(); id == "" && len(all) == 1 {
		return all[0].ID
	}
	return id
}

// Title implements hub.Screen.
func (c *Chooser) Title() string { return c.choice.Question }

// Content implements hub.Screen.
func (c *Chooser) Content() fyne.CanvasObject { return c.panel }

// Tools implements hub.Screen.
func (*Chooser) Tools() []fyne.CanvasObject { return nil }

// Commands implements hub.Screen.
func (*Chooser) Commands() kit.Commands { return nil }

// SetInSight implements hub.Screen.
func (*Chooser) SetInSight(bool) {}

// Close implements hub.Screen.
func (*Chooser) Close() {}

// ShowWorkspace implements hub.Screen.
func (c *Chooser) ShowWorkspace(workspace.ID) {
	spaces, say := c.choice.Workspaces.Get(), c.choice
	c.spaces = spaces
	if len(spaces) == 0 {
		c.emptyState.Set(say.Icon, say.Need, say.Advice, kit.Command{Label: "Add workspace…", Run: say.AddWorkspace})
	} else {
		c.emptyState.Set(glyph.None, say.Question, "Each workspace has its own.")
	}
	c.list.SetCards(len(spaces), func(i int) cardlist.Card {
		return cardlist.Card{Title: spaces[i].Name, Detail: present.Folder(spaces[i].Dir, say.Home)}
	})
	c.point(c.current)
	c.place(c.panel.Size())
}

// place keeps a short list with its question, a little above the middle.
func (c *Chooser) place(size fyne.Size) {
	const width, question = 380, 96
	kit.SetVisible(c.panel, c.list, len(c.spaces) > 0)
	if len(c.spaces) == 0 {
		kit.Put(c.emptyState.Container, 0, 0, size.Width, size.Height)
		return
	}
	top := max(float32(int(0.36*(size.Height-question-c.list.Height()))), 0)
	kit.Put(c.emptyState.Container, 0, top, size.Width, question)
	kit.Put(c.list, float32(int(size.Width-width+cardlist.Gutter)/2), top+question, width, size.Height-top-question)
}

func (c *Chooser) point(index int) {
	c.current = max(min(index, len(c.spaces)-1), 0)
	c.list.Select(c.current)
}

func (c *Chooser) choose(index int) { c.choice.Host.SwitchTo(c.spaces[index].ID) }

// TypedKey implements hub.Screen.
func (c *Chooser) TypedKey(key fyne.KeyName) {
	switch {
	case len(c.spaces) == 0:
		c.emptyState.TypedKey(key)
	case kit.IsEnter(key):
		c.choose(c.current)
	default:
		if to, moves := c.list.Step(c.current, key); moves {
			c.point(to)
			c.list.ScrollTo(c.current)
		}
	}
}
