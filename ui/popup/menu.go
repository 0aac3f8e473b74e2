package popup

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/native"
)

const (
	minMenuWidth, maxMenuWidth = 236, 340

	menuPadding = 5
	itemHeight  = 28
	ruleHeight  = 9
)

// Item is a command in a menu.
type Item struct {
	Label string
	// Keys is the shortcut that does the same.
	Keys    string
	Checked bool
	// Separator draws a rule above the item.
	Separator bool
	Run       func()
	// Items, if any, take the menu's place when this one is chosen.
	Items []Item
}

// Menu offers commands. It has the keyboard while it is open, and closes on losing it.
type Menu struct {
	pane    *Pane
	lines   []*menuLine
	current int
	at      image.Point
	// path has the menu that was opened, and those that were entered from it.
	path [][]Item
}

// NewMenu returns a menu that appears in a panel overlay.
func NewMenu(overlay native.Overlay, after kit.After) *Menu {
	m := &Menu{pane: NewPane(overlay, after)}
	overlay.Window().Canvas().SetOnTypedKey(m.typedKey)
	return m
}

// Open shows items at a point of the screen. If the menu then ends with the
// keyboard still its own, it calls closed, which should pass the keyboard on.
func (m *Menu) Open(items []Item, at image.Point, closed func()) {
	m.at = at
	room := m.room()
	m.show([][]Item{items})
	if m.room() != room { // a window's scale is not known until it is first shown
		m.show(m.path)
	}
	m.pane.TakeKeyboard(closed)
}

// show shows the last menu of a path.
func (m *Menu) show(path [][]Item) {
	m.path, m.lines, m.current = path, nil, -1
	items := within(path[len(path)-1], m.room())
	var objects []fyne.CanvasObject
	width, y := widthOf(items), float32(menuPadding)
	for i, item := range items {
		if item.Separator && i > 0 {
			rule := kit.NewBox(kit.Line, 0)
			kit.Put(rule, 1, y+ruleHeight/2, width-2, 1)
			objects = append(objects, rule)
			y += ruleHeight
		}
		line := newMenuLine(item, func() { m.choose(i) })
		line.OnHover = func(inside bool) {
			if inside {
				m.highlight(i)
			}
		}
		kit.Put(line, menuPadding, y, width-2*menuPadding, itemHeight)
		m.lines, objects = append(m.lines, line), append(objects, line)
		y += itemHeight
	}
	m.pane.Show(objects, fyne.NewSize(width, y+menuPadding), image.Rectangle{Min: m.at, Max: m.at})
}

func widthOf(items []Item) float32 {
	const margins = 2*menuPadding + 56 // the tick, an arrow, and the gaps between them
	width := float32(minMenuWidth)
	for _, item := range items {
		width = max(width, margins+kit.Font{Size: kit.NameSize}.Width(item.Label)+kit.Font{Size: kit.ChipSize}.Width(item.Keys))
	}
	return float32(int(min(width, maxMenuWidth)))
}

// room is the height that the screen has for items.
func (m *Menu) room() float32 {
	o := m.pane.overlay
	return float32(o.WorkArea(m.at).Dy())/o.Window().Canvas().Scale() - 2*menuPadding
}

// within puts the items for which there is no room under one that leads to them.
func within(items []Item, room float32) []Item {
	fitting := 0
	for i, item := range items {
		room -= itemHeight
		if item.Separator {
			room -= ruleHeight
		}
		if room < 0 && fitting > 0 {
			return append(items[:fitting:fitting], Item{Label: "More", Items: items[fitting:]})
		}
		fitting = i
	}
	return items
}

// IsOpen reports whether the menu is showing.
func (m *Menu) IsOpen() bool { return m.pane.IsOpen() }

// Close dismisses the menu.
func (m *Menu) Close() { m.pane.Close() }

func (m *Menu) choose(i int) {
	if m.IsOpen() && i >= 0 && !m.enter(i) {
		run := m.lines[i].item.Run
		m.Close()
		run()
	}
}

// enter reports whether a line leads to another menu, and shows that.
func (m *Menu) enter(i int) bool {
	if i < 0 || m.lines[i].item.Items == nil {
		return false
	}
	m.show(append(m.path, m.lines[i].item.Items))
	m.highlight(0)
	return true
}

func (m *Menu) highlight(current int) {
	m.current = current
	for i, line := range m.lines {
		fill := kit.Clear
		if i == current {
			fill = kit.Selected
		}
		line.back.SetFill(fill)
	}
}

func (m *Menu) typedKey(e *fyne.KeyEvent) {
	n := len(m.lines)
	if n == 0 || !m.IsOpen() {
		return
	}
	switch e.Name {
	case fyne.KeyDown:
		m.highlight((m.current + 1) % n)
	case fyne.KeyUp:
		m.highlight((max(m.current, 0) + n - 1) % n)
	case fyne.KeyHome:
		m.highlight(0)
	case fyne.KeyEnd:
		m.highlight(n - 1)
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		m.choose(m.current)
	case fyne.KeyRight:
		m.enter(m.current)
	case fyne.KeyLeft:
		if len(m.path) > 1 {
			m.show(m.path[:len(m.path)-1])
		}
	case fyne.KeyEscape:
		m.Close()
	}
}

type menuLine struct {
	widget.BaseWidget
	kit.Hover
	item Item
	back *kit.Box
	tap  func()
}

func newMenuLine(item Item, tap func()) *menuLine {
	l := &menuLine{item: item, back: kit.NewBox(kit.Clear, 5), tap: tap}
	l.ExtendBaseWidget(l)
	return l
}

func (l *menuLine) Tapped(*fyne.PointEvent) { l.tap() }

func (l *menuLine) CreateRenderer() fyne.WidgetRenderer {
	check := kit.NewIcon(glyph.None, kit.Ink)
	if l.item.Checked {
		check.Set(glyph.Tick, kit.Ink)
	}
	label := kit.NewText(l.item.Label, kit.Font{Size: kit.NameSize}, kit.Ink)
	keys := kit.NewText(l.item.Keys, kit.Font{Size: kit.ChipSize}, kit.Muted)
	arrow := kit.NewIcon(glyph.Right, kit.Muted)
	arrow.Hidden = l.item.Items == nil
	return &kit.Parts{Of: []fyne.CanvasObject{l.back, check, label, keys, arrow}, Place: func(size fyne.Size) {
		l.back.Resize(size)
		keysX := size.Width - 8 - keys.Width()
		if arrow.Visible() {
			keysX -= 12
			kit.Put(arrow, keysX, (size.Height-12)/2, 12, 12)
		}
		kit.Put(check, 6, (size.Height-12)/2, 12, 12)
		kit.Put(label, 24, 0, keysX-28, size.Height)
		kit.Put(keys, keysX, 0, keys.Width(), size.Height)
	}}
}
