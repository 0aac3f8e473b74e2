package preferences

import (
	"errors"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/internal/base/plain"
	"perch/internal/feature/settings"
	"perch/ui/kit"
)

const (
	inset          = 14
	maxErrorLength = 300
)

// A row is one setting: its name and help on the left, and its control on the right.
type row struct {
	widget.BaseWidget
	form *form
	help string
	// keyboard takes the keys: the row itself, or its field.
	keyboard fyne.Focusable
	// update shows the value in force, press is for Space, and nudge for Left and Right.
	update, press func()
	nudge         func(by int)
	// clickPresses says that the whole row, and not just its control, takes clicks.
	clickPresses bool

	err error
	// currentErr, if set, is what is wrong with the value in force.
	currentErr func() error

	ring        *kit.Box
	label       *kit.Text
	control     fyne.CanvasObject
	controlSize fyne.Size
	notes       *fyne.Container
	noted       note
	advice      adviceView
}

// note is the text under a row's name, as it was last wrapped.
type note struct {
	text  string
	ink   kit.Token
	width float32
}

func (f *form) newRow(label, help string, control fyne.CanvasObject, size fyne.Size) *row {
	r := &row{
		form: f, help: help, control: control, controlSize: size, update: func() {}, press: func() {}, nudge: func(int) {},
		ring: kit.NewBox(kit.Clear, 8), label: kit.NewText(label, kit.Font{Size: kit.NameSize}, kit.Ink), notes: &fyne.Container{},
		advice: adviceView{panel: &fyne.Container{}},
	}
	r.keyboard = r
	r.ExtendBaseWidget(r)
	return r
}

func (r *row) save(change func(*settings.Settings)) {
	r.form.Commands.ChangeSettings(change, r.setError)
}

func (r *row) setError(err error) {
	r.err = err
	r.form.update()
}

// note is the error if there is one, and else the help.
func (r *row) note(width float32) note {
	if r.err != nil {
		return note{"Not changed: " + plain.Line(r.err.Error(), maxErrorLength) + ".", kit.Failed, width}
	}
	var err error
	if r.currentErr != nil {
		err = r.currentErr()
	}
	if _, isAdvice := errors.AsType[Advice](err); err != nil && !isAdvice {
		return note{"Saved, but " + plain.Line(err.Error(), maxErrorLength) + ".", kit.Failed, width}
	}
	return note{r.help, kit.Muted, width}
}

// arrange lays the row out for a width, and returns its height.
func (r *row) arrange(width float32) float32 {
	const pad, line = 9, 20
	font, textWidth := kit.Font{Size: kit.TailSize}, max(width-3*inset-r.controlSize.Width, 100)
	if next := r.note(textWidth); next != r.noted {
		column := kit.Column{X: inset, Y: pad + line, Width: textWidth}
		column.Add(next.text, font, next.ink, 0)
		r.noted, r.notes.Objects = next, column.Objects
		r.Refresh()
	}
	height := 2*pad + line + float32(len(r.notes.Objects))*font.LineHeight()
	kit.Put(r.notes, 0, 0, width, height)
	kit.Put(r.label, inset, pad, textWidth, line)
	kit.Put(r.control, width-inset-r.controlSize.Width, float32(int(height-r.controlSize.Height)/2), r.controlSize.Width, r.controlSize.Height)
	if r.currentErr != nil {
		advice, _ := errors.AsType[Advice](r.currentErr())
		if r.advice.set(advice, width) {
			r.Refresh()
		}
		kit.Put(r.advice.panel, 0, height, width, r.advice.height)
		height += r.advice.height
	}
	kit.Put(r.ring, 0, 0, width, height)
	return height
}

func (r *row) takeKeyboard() { r.form.focus(slices.Index(r.form.rows, r)) }

func (r *row) Tapped(*fyne.PointEvent) {
	r.takeKeyboard()
	if r.clickPresses {
		r.press()
	}
}

func (r *row) FocusGained() {
	r.form.focused(r)
	r.ring.SetOutline(kit.Muted)
}

func (r *row) FocusLost()     { r.ring.SetOutline(kit.Clear) }
func (*row) TypedRune(rune)   {}
func (*row) AcceptsTab() bool { return true }

func (r *row) TypedKey(e *fyne.KeyEvent) {
	switch {
	case r.form.typedKey(e.Name):
	case e.Name == fyne.KeySpace, kit.IsEnter(e.Name):
		r.press()
	case e.Name == fyne.KeyLeft:
		r.nudge(-1)
	case e.Name == fyne.KeyRight:
		r.nudge(1)
	}
}

func (r *row) TypedShortcut(s fyne.Shortcut) {
	if chord, ok := s.(*desktop.CustomShortcut); ok && *chord == *kit.Chord(fyne.KeyW) {
		r.form.close()
	}
}

func (r *row) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{r.ring, r.label, r.notes, r.control, r.advice.panel}, Place: func(fyne.Size) {}}
}
