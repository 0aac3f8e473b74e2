package board

import (
	"fyne.io/fyne/v2"

	"perch/internal/workspace"
	"perch/ui/cardlist"
	"perch/ui/glyph"
	"perch/ui/hub"
	"perch/ui/kit"
	"perch/ui/present"
)

// chooser is the screen of a hub that shows no one workspace.
type chooser struct {
	desk    *Desk
	host    hub.Host
	panel   *fyne.Container
	placard *kit.Placard
	list    *cardlist.List
	spaces  []workspace.Workspace
	current int
}

func newChooser(d *Desk, host hub.Host) *chooser {
	c := &chooser{desk: d, host: host, placard: kit.NewPlacard(), list: cardlist.New()}
	c.list.OnClick = c.choose
	c.panel = kit.Panel(c.place, c.placard.Container, c.list)
	return c
}

func (*chooser) Title() string                { return Title }
func (c *chooser) Content() fyne.CanvasObject { return c.panel }
func (*chooser) Tools() []fyne.CanvasObject   { return nil }
func (*chooser) Commands() kit.Commands       { return nil }
func (*chooser) SetInSight(bool)              {}
func (*chooser) Close()                       {}

func (c *chooser) ShowWorkspace(workspace.ID) {
	spaces := c.desk.State.Workspaces().Get()
	if c.spaces = spaces; len(spaces) == 0 {
		c.placard.Set(glyph.Columns, "A board belongs to a workspace",
			"Add your project’s folder as one. Its cards are Markdown files that you and your sessions can both write.",
			kit.Command{Label: "Add workspace…", Run: c.desk.Commands.AddWorkspace})
	} else {
		c.placard.Set(glyph.None, "Whose board?", "Each workspace has its own.")
	}
	c.list.SetCards(len(spaces), func(i int) cardlist.Card {
		detail := present.Folder(spaces[i].Dir, c.desk.Home)
		if c.desk.showsIssues(spaces[i].ID) {
			detail = "GitHub issues · " + detail
		}
		return cardlist.Card{Title: spaces[i].Name, Detail: detail}
	})
	c.point(c.current)
	c.place(c.panel.Size())
}

func (c *chooser) place(size fyne.Size) {
	const width = 380
	top := size.Height
	if len(c.spaces) > 0 {
		top = min(size.Height/3, 160)
	}
	kit.Put(c.placard.Container, 0, 0, size.Width, top)
	kit.Put(c.list, float32(int(size.Width-width+cardlist.Gutter)/2), top, width, size.Height-top)
}

func (c *chooser) point(index int) {
	c.current = max(min(index, len(c.spaces)-1), 0)
	c.list.Select(c.current)
}

func (c *chooser) choose(index int) { c.host.SwitchTo(c.spaces[index].ID) }

func (c *chooser) TypedKey(key fyne.KeyName) {
	switch {
	case len(c.spaces) == 0:
		c.placard.TypedKey(key)
	case kit.IsEnter(key):
		c.choose(c.current)
	default:
		if to, moves := c.list.Step(c.current, key); moves {
			c.point(to)
			c.list.ScrollTo(c.current)
		}
	}
}
