package prompts

import (
	"fyne.io/fyne/v2"

	"perch/internal/plain"
	"perch/ui/kit"
	"perch/ui/native"
)

const (
	formWidth, margin     = 620, 18
	labelWidth            = 128
	fieldHeight, fieldGap = 32, 8
	tallestFields         = 460
	messageLines          = 3
)

// form is a window of labelled fields, over a message and two buttons. It stays
// open until what it submits has been taken, so that a refusal loses nothing.
type form struct {
	window  fyne.Window
	fields  *kit.Scroller
	bottom  float32 // of the fields
	first   fyne.Focusable
	tops    map[fyne.Focusable]float32
	message *fyne.Container
	submit  func(done func(error))
	refusal string
	busy    bool
	closed  bool
}

// newForm returns nil, having raised it, if a form with that title is open.
func (d *Desk) newForm(title string) *form {
	if earlier := d.forms[title]; earlier != nil {
		native.Raise(earlier.window)
		return nil
	}
	f := &form{window: d.App.NewWindow(title), fields: kit.NewScroller(), tops: map[fyne.Focusable]float32{}, message: kit.Panel(func(fyne.Size) {})}
	if d.forms == nil {
		d.forms = map[string]*form{}
	}
	d.forms[title] = f
	native.OnClosed(f.window, func() {
		delete(d.forms, title)
		f.closed = true
	})
	return f
}

// input is what a row of a form holds.
type input interface {
	fyne.CanvasObject
	fyne.Focusable
}

func (f *form) add(label string, in input, height float32) {
	caption := kit.NewText(label, kit.Font{Size: kit.NameSize}, kit.Muted)
	kit.Put(caption, margin, f.bottom, labelWidth-fieldGap, fieldHeight)
	kit.Put(in, margin+labelWidth, f.bottom, formWidth-2*margin-labelWidth, height)
	f.fields.Area.Objects = append(f.fields.Area.Objects, caption, in)
	f.tops[in], f.bottom = f.bottom, f.bottom+height+fieldGap
	if f.first == nil {
		f.first = in
	}
}

func (f *form) newField(placeholder string) *kit.Field {
	field := kit.NewField(placeholder)
	field.OnKey, field.PassesTab, field.OnBlur = f.typedKey, true, f.followFocus
	field.OnChord = func(key fyne.KeyName) {
		if key == fyne.KeyS {
			f.agree()
		}
	}
	return field
}

// followFocus scrolls to the field that has the keyboard, once Fyne has moved it.
func (f *form) followFocus() {
	kit.Do(func() {
		if top, ours := f.tops[f.window.Canvas().Focused()]; ours && !f.closed {
			kit.ScrollTo(f.fields.Scroll, top, fieldHeight)
		}
	})
}

func (f *form) field(label, text, placeholder string) *kit.Field {
	field := f.newField(placeholder)
	field.Replace(text)
	f.add(label, field, fieldHeight)
	return field
}

// paragraph is a field in which Enter begins a new line.
func (f *form) paragraph(label, placeholder string) *kit.Field {
	field := f.newField(placeholder)
	field.MultiLine, field.Wrapping = true, fyne.TextWrapWord
	field.OnKey = func(key fyne.KeyName) bool { return !kit.IsEnter(key) && f.typedKey(key) }
	f.add(label, field, 150)
	return field
}

func (f *form) choice(label string, options []string, chosen int) *kit.Stepper {
	s := kit.NewStepper(options, chosen, f.typedKey)
	f.add(label, s, fieldHeight)
	return s
}

// show opens the window, with a button labelled verb that submits it.
func (f *form) show(verb, keys string) {
	const headingHeight = 32
	heading := kit.NewText(f.window.Title(), kit.Font{Size: 15, Bold: true}, kit.Ink)
	hint := kit.NewText(keys, kit.Font{Size: kit.ChipSize}, kit.Muted)
	cancel, agree := kit.NewButton("Cancel", f.window.Close), kit.NewButton(verb, f.agree)
	agree.SetPrimary(true)

	column := kit.Column{X: margin, Y: margin - 8, Width: formWidth - 2*margin}
	column.Put(heading, headingHeight, fieldGap)
	column.Put(f.fields.Scroll, min(f.bottom, tallestFields), 2)
	kit.Put(f.fields.Scroll, 0, f.fields.Position().Y, formWidth, f.fields.Size().Height)
	f.fields.SetHeight(f.bottom)
	column.Put(f.message, messageLines*messageFont().LineHeight(), fieldGap)
	const buttonWidth = 72
	right := float32(formWidth - margin - buttonWidth)
	kit.Put(agree, right, column.Y, buttonWidth, kit.ButtonHeight)
	kit.Put(cancel, right-buttonWidth-fieldGap, column.Y, buttonWidth, kit.ButtonHeight)
	kit.Put(hint, margin, column.Y, cancel.Position().X-margin, kit.ButtonHeight)

	w := f.window
	w.Canvas().SetOnTypedKey(func(e *fyne.KeyEvent) { f.typedKey(e.Name) })
	w.SetPadded(false)
	w.SetFixedSize(true)
	w.SetContent(kit.Panel(func(fyne.Size) {}, append(column.Objects, hint, cancel, agree)...))
	w.Resize(fyne.NewSize(formWidth, column.Y+kit.ButtonHeight+margin))
	w.CenterOnScreen()
	native.Raise(w)
	w.Canvas().Focus(f.first)
}

func messageFont() kit.Font { return kit.Font{Size: kit.TailSize} }

func (f *form) say(text string, ink kit.Token) {
	column := kit.Column{Width: formWidth - 2*margin}
	column.Add(plain.Line(text, 260), messageFont(), ink, 0)
	f.message.Objects = column.Objects[:min(len(column.Objects), messageLines)]
	f.message.Refresh()
}

func (f *form) typedKey(key fyne.KeyName) bool {
	switch {
	case kit.IsEnter(key):
		f.agree()
	case key == fyne.KeyEscape:
		f.window.Close()
	default:
		return false
	}
	return true
}

func (f *form) agree() {
	if f.busy {
		return
	}
	f.busy = true
	f.submit(func(err error) {
		switch f.busy = false; {
		case f.closed:
		case err != nil:
			f.say(f.refusal+": "+err.Error(), kit.Failed)
		default:
			f.window.Close()
		}
	})
}
