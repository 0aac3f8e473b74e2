package popup

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/internal/feature/browser"
	"perch/internal/feature/github/pullowner"
	"perch/sessions"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	linksWidth  = 300
	linkHeight  = 24
	tabsOnCard  = 12
	pullsOnCard = 6
)

// Links are the parts of a card that can be clicked.
type Links struct {
	Session sessions.ID
	Pulls   []pullowner.Pull
	Tabs    []browser.Tab
}

// Any reports whether there is something to click.
func (l Links) Any() bool { return len(l.Pulls)+len(l.Tabs) > 0 }

// LinkCommands are what a click on a link asks for. Each returns at once.
type LinkCommands interface {
	OpenLink(id sessions.ID, link string)
	RaiseTab(sessions.ID, browser.TabID)
	PinTab(id sessions.ID, tab browser.TabID, pinned bool)
	CloseTab(sessions.ID, browser.TabID)
	CloseTabs(sessions.ID)
}

// Items offers in a menu what the card offers to the pointer.
func (l Links) Items(do LinkCommands) (items []Item) {
	var opens, tabs []Item
	for _, p := range l.Pulls {
		opens = append(opens, Item{Label: "Open " + present.PullTitle(p), Run: func() { do.OpenLink(l.Session, p.URL) }})
	}
	items = opens
	if len(opens) > 1 {
		items = []Item{{Label: present.Plural(len(opens), "pull request"), Items: opens}}
	}
	for _, tab := range l.Tabs {
		tabs = append(tabs, Item{Label: present.TabTitle(tab), Items: l.tabItems(tab, do)})
	}
	if len(tabs) > 0 {
		all := Item{Label: "Close all", Separator: true, Run: func() { do.CloseTabs(l.Session) }}
		items = append(items, Item{Label: present.Plural(len(tabs), "tab"), Items: append(tabs, all)})
	}
	if len(items) > 0 {
		items[0].Separator = true
	}
	return items
}

func (l Links) tabItems(tab browser.Tab, do LinkCommands) []Item {
	pin := "Pin"
	if tab.Pinned {
		pin = "Unpin"
	}
	return []Item{
		{Label: "Show", Run: func() { do.RaiseTab(l.Session, tab.ID) }},
		{Label: pin, Run: func() { do.PinTab(l.Session, tab.ID, !tab.Pinned) }},
		{Label: "Close", Run: func() { do.CloseTab(l.Session, tab.ID) }},
	}
}

func (c *Card) addPulls(column *kit.Column, l Links) {
	hidden := max(len(l.Pulls)-pullsOnCard, 0)
	column.Add(present.Plural(len(l.Pulls), "pull request"), headingFont(), kit.Ink, 2)
	for _, p := range l.Pulls[hidden:] {
		line := newLink(glyph.Pull, present.PullTitle(p), c.used(func() { c.commands.OpenLink(l.Session, p.URL) }))
		column.Put(line, linkHeight, -2)
		addIndented(column, present.PullStatus(p.Summary), kit.Font{Size: kit.ChipSize}, kit.Muted)
	}
	addRest(column, hidden)
}

func (c *Card) addTabs(column *kit.Column, l Links) {
	const closeAll = "Close all"
	all := newLink(glyph.None, closeAll, c.used(func() { c.commands.CloseTabs(l.Session) }))
	width := all.text.Width() + 2*linkBleed
	kit.Put(all, column.X+column.Width-width+linkBleed, column.Y-4, width, linkHeight)
	column.Add(present.Plural(len(l.Tabs), "tab"), headingFont(), kit.Ink, 4)
	column.Objects = append(column.Objects, all)

	shown := l.Tabs[:min(len(l.Tabs), tabsOnCard)]
	for _, tab := range shown {
		pin := glyph.Pin
		if tab.Pinned {
			pin = glyph.Pinned
		}
		line := newLink(glyph.Tab, present.TabTitle(tab), c.used(func() { c.commands.RaiseTab(l.Session, tab.ID) }))
		line.buttons = []*kit.IconButton{
			kit.NewIconButton(pin, c.used(func() { c.commands.PinTab(l.Session, tab.ID, !tab.Pinned) })),
			kit.NewIconButton(glyph.Close, c.used(func() { c.commands.CloseTab(l.Session, tab.ID) })),
		}
		column.Put(line, linkHeight, 0)
	}
	addRest(column, len(l.Tabs)-len(shown))
}

func addRest(column *kit.Column, count int) {
	if count > 0 {
		column.Add(fmt.Sprintf("and %d more in the tile’s menu", count), kit.Font{Size: kit.TailSize}, kit.Muted, 0)
	}
}

// linkBleed is how far a link's light reaches beyond its content.
const linkBleed = 5

// link is a line of a card that lights up under the pointer.
type link struct {
	widget.BaseWidget
	kit.Hover
	kit.Click
	shape   glyph.Shape
	back    *kit.Box
	text    *kit.Text
	buttons []*kit.IconButton
}

func newLink(shape glyph.Shape, text string, open func()) *link {
	l := &link{shape: shape, back: kit.NewBox(kit.Clear, 5), text: kit.NewText(text, kit.Font{Size: kit.TailSize}, kit.Ink)}
	l.OnClick = open
	l.OnHover = func(inside bool) {
		l.back.SetFill(kit.Clear)
		if inside {
			l.back.SetFill(kit.Selected)
		}
	}
	l.ExtendBaseWidget(l)
	return l
}

func (l *link) CreateRenderer() fyne.WidgetRenderer {
	icon := kit.NewIcon(l.shape, kit.Muted)
	parts := []fyne.CanvasObject{l.back, icon, l.text}
	for _, b := range l.buttons {
		parts = append(parts, b)
	}
	return &kit.Parts{Of: parts, Place: func(size fyne.Size) {
		if l.shape == glyph.None {
			l.back.Resize(size)
			kit.Put(l.text, linkBleed, 0, size.Width-linkBleed, size.Height)
			return
		}
		right := size.Width - float32(len(l.buttons))*linkHeight
		kit.Put(l.back, -linkBleed, 0, size.Width+2*linkBleed, size.Height)
		kit.Put(icon, 0, (size.Height-smallIcon)/2, smallIcon, smallIcon)
		kit.Put(l.text, entryIndent, 0, right-entryIndent, size.Height)
		for i, b := range l.buttons {
			kit.Put(b, right+linkBleed+float32(i)*linkHeight, 0, linkHeight, linkHeight)
		}
	}}
}
