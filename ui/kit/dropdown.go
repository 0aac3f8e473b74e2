package kit

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
)

const dropdownPadding, chevronSize = 10, 10

// Option is a row in the list of a Dropdown.
type Option struct {
	Label, Detail string
	Shape         glyph.Shape
	// Current ticks the option that is in force.
	Current bool
	Choose  func()
}

// Matching returns the options that have text in their label or detail, in any case.
func Matching(options []Option, text string) (found []Option) {
	text = strings.ToLower(strings.TrimSpace(text))
	for _, o := range options {
		if strings.Contains(strings.ToLower(o.Label+" "+o.Detail), text) {
			found = append(found, o)
		}
	}
	return found
}

// Found is what a Dropdown lists for the text in its search field.
type Found struct {
	Options []Option
	// Partial says that more will follow. Enter waits for those if there are none yet.
	Partial bool
	// Note goes under the options, as the reason that there are no more.
	Note string
}

// Dropdown shows a choice, and lists the others at a click, Space or Down.
type Dropdown struct {
	widget.BaseWidget
	Hover
	Click
	// Find calls show on the UI thread, at once or later, and again after a Partial result.
	Find func(text string, show func(Found))
	// Search, if set, gives the list a search field and is its placeholder.
	Search string
	// OnKey is given the keys that do not open the list.
	OnKey func(fyne.KeyName) bool
	// OnClosed, if set, is notified when the list closes, before any option is chosen.
	OnClosed func()

	self    fyne.Widget
	back    *Box
	label   *Text
	list    *dropList
	focused bool
}

// NewDropdown returns a Dropdown with no label. Set Find and OnKey before it shows.
func NewDropdown() *Dropdown {
	d := &Dropdown{}
	d.init(d)
	return d
}

// init is given the widget that is on the canvas, which may embed d.
func (d *Dropdown) init(self fyne.Widget) {
	d.self, d.back, d.label = self, NewBox(Line, 6), NewText("", Font{Size: TailSize}, Ink)
	d.OnHover = func(bool) { d.paint() }
	d.OnClick = func() {
		d.canvas().Focus(self.(fyne.Focusable))
		d.Open()
	}
	d.ExtendBaseWidget(self)
}

func (d *Dropdown) canvas() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(d.self) }

// SetLabel changes what it shows as chosen.
func (d *Dropdown) SetLabel(label string) { d.label.Set(label, Ink) }

// String returns the label.
func (d *Dropdown) String() string { return d.label.String() }

// Width is the room that the whole label needs.
func (d *Dropdown) Width() float32 { return d.label.Width() + 2*dropdownPadding + chevronSize + 4 }

// Open shows the list, which has the keyboard until it closes.
func (d *Dropdown) Open() { d.OpenOn(d.canvas()) }

// OpenOn is Open for a window that may not have been drawn yet, and so cannot be found from its parts.
func (d *Dropdown) OpenOn(c fyne.Canvas) {
	if d.list == nil {
		d.list = newDropList(d, c)
		d.list.open()
	}
}

// Update asks Find again, if the list is open.
func (d *Dropdown) Update() {
	if d.list != nil {
		d.list.find()
	}
}

// FocusGained implements fyne.Focusable.
func (d *Dropdown) FocusGained() {
	d.focused = true
	d.paint()
}

// FocusLost implements fyne.Focusable.
func (d *Dropdown) FocusLost() {
	d.focused = false
	d.paint()
}

func (d *Dropdown) paint() {
	outline := Clear
	if d.focused {
		outline = Muted
	} else if d.Hovered() {
		outline = Idle
	}
	d.back.SetOutline(outline)
}

// TypedRune implements fyne.Focusable. A letter begins a search.
func (d *Dropdown) TypedRune(r rune) {
	switch {
	case r == ' ': // taken here and not as a key, or the list would get it too
		d.Open()
	case d.Search != "":
		d.Open()
		d.list.field.TypedRune(r)
	}
}

// TypedKey implements fyne.Focusable.
func (d *Dropdown) TypedKey(e *fyne.KeyEvent) {
	if e.Name == fyne.KeyDown {
		d.Open()
	} else {
		d.OnKey(e.Name)
	}
}

// CreateRenderer implements fyne.Widget.
func (d *Dropdown) CreateRenderer() fyne.WidgetRenderer {
	chevron := NewIcon(glyph.Down, Muted)
	return &Parts{Of: []fyne.CanvasObject{d.back, d.label, chevron}, Place: func(size fyne.Size) {
		right := size.Width - dropdownPadding - chevronSize
		d.back.Resize(size)
		Put(d.label, dropdownPadding, 0, right-dropdownPadding-4, size.Height)
		Put(chevron, right, (size.Height-chevronSize)/2, chevronSize, chevronSize)
	}}
}
