package form

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"perch/internal/base/plain"
	"perch/ui/kit"
	"perch/ui/native"
)

const headingHeight, fieldsTop, leastButton = 32, margin + 32, 72

var messageFont = kit.Font{Size: kit.TailSize}

type row struct {
	top, height float32
	cells       []Cell
}

func (r row) place(width float32) {
	var x, rest float32 = margin + labelWidth, width - 2*margin - labelWidth + Gap
	for _, cell := range r.cells {
		rest -= cell.Width + Gap
	}
	for _, cell := range r.cells {
		if cell.Width == 0 {
			cell.Width = rest
		}
		kit.Put(cell.Object, x, r.top, cell.Width, r.height)
		x += cell.Width + Gap
	}
}

// Show opens the window, with a button labelled verb that submits it. On a small
// screen the rows give way, so that the message and the buttons stay on view.
func (f *Form) Show(verb, keys string) {
	title := f.Window.Title()
	if f.draft != nil && f.draft.Current().Changed() {
		title += " · your unsaved draft"
	}
	heading := kit.NewText(title, kit.Font{Size: 15, Bold: true}, kit.Ink)
	hint := kit.NewText(keys, kit.Font{Size: kit.ChipSize}, kit.Muted)
	buttons := []*kit.Button{kit.NewButton(verb, f.Confirm), kit.NewButton(f.Cancel, f.Window.Close)}
	buttons[0].SetPrimary(true)
	if f.ExtraButton != nil {
		buttons = append(buttons, f.ExtraButton)
	}
	parts := []fyne.CanvasObject{heading, f.fields.Scroll, f.Message}
	for _, b := range buttons {
		parts = append(parts, b)
	}
	message := messageLines * messageFont.LineHeight()
	around := fieldsTop + 2 + message + Gap + kit.ButtonHeight + margin // all but the rows
	content := kit.Panel(func(size fyne.Size) {
		rows, foot, right := max(size.Height-around, 0), size.Height-margin-kit.ButtonHeight, size.Width-margin
		kit.Put(heading, margin, fieldsTop-Gap-headingHeight, right-margin, headingHeight)
		kit.Put(f.fields.Scroll, 0, fieldsTop, size.Width, rows)
		for _, r := range f.rows {
			r.place(size.Width)
		}
		kit.Put(f.Message, margin, foot-Gap-message, right-margin, message)
		for _, b := range buttons {
			side := max(b.MinSize().Width, leastButton)
			kit.Put(b, right-side, foot, side, kit.ButtonHeight)
			right -= side + Gap
		}
		kit.Put(hint, margin, foot, right-margin, kit.ButtonHeight)
	}, append(parts, hint)...)

	w, size := f.Window, fyne.NewSize(width, around+min(max(f.bottom, f.MinHeight), tallestFields))
	w.Canvas().SetOnTypedKey(func(e *fyne.KeyEvent) { f.typedKey(e.Name) })
	w.SetPadded(false)
	w.SetFixedSize(true)
	w.SetContent(kit.WithHints(content))
	w.Resize(size)
	w.CenterOnScreen()
	native.Raise(w)
	native.Fit(w, size)
	f.Focus(f.first)
}

// SetMessage replaces the message.
func (f *Form) SetMessage(text string, ink kit.Token) {
	f.message, f.messageInk = text, ink
	column := kit.Column{Width: f.Message.Size().Width}
	column.Add(plain.Line(text, 260), messageFont, ink, 0)
	f.Message.Objects = column.Objects[:min(len(column.Objects), messageLines)]
	canvas.Refresh(f.Message)
}
