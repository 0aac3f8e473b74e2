// Package form is a window of labelled fields, over a message and two buttons. It
// stays open until its input has been accepted, so that an error loses nothing. It is
// for the UI thread only.
package form

import (
	"cmp"

	"fyne.io/fyne/v2"

	"perch/internal/feature/drafts"
	"perch/ui/kit"
	"perch/ui/native"
)

const (
	// MaxText is the most to put in a Paragraph, as Fyne's entry lays all of it out at each key.
	MaxText = 20_000
	// RowHeight is that of a one-line field.
	RowHeight = 32
	// Gap is the space between fields.
	Gap = 8

	width, margin = 620, 18
	labelWidth    = 128
	tallestFields = 480
	messageLines  = 3
)

// Set has the forms that are open, by key, so that asking twice leaves one window.
type Set map[string]*Form

// Form is one window. Add its rows and set Submit, then Show it.
type Form struct {
	Window  fyne.Window
	Message *fyne.Container
	// Submit tells done why what was filled in is refused, or nil, which closes the window.
	Submit func(done func(error))
	// ErrorPrefix goes before the reason, as in "Not saved".
	ErrorPrefix string
	// Cancel labels the button that closes the window, as Esc does. ExtraButton, if set,
	// is one more beside it.
	Cancel      string
	ExtraButton *kit.Button
	// OnClosed, if set, is notified when the window closes, for whatever reason.
	OnClosed func()
	// MinHeight is the least height for the rows, in a form that gains some while it shows.
	MinHeight float32

	fields     *kit.Scroller
	rows       []row
	inputs     []input
	draft      *Draft
	bottom     float32 // of the fields
	first      fyne.Focusable
	tops       map[fyne.Focusable]float32
	chords     kit.Commands
	message    string
	messageInk kit.Token
	busy       bool
	closed     bool
}

// New returns nil, having raised it, if a form with that key is open.
func (s *Set) New(app fyne.App, key, title string) *Form {
	if earlier := (*s)[key]; earlier != nil {
		native.Raise(earlier.Window)
		return nil
	}
	f := &Form{Window: app.NewWindow(title), Cancel: "Cancel", fields: kit.NewScroller()}
	f.Message = kit.Panel(func(fyne.Size) { f.SetMessage(f.message, f.messageInk) })
	f.Message.Resize(fyne.NewSize(width-2*margin, 0))
	f.fields.Resize(fyne.NewSize(width, 0))
	f.Clear()
	f.Bind(fyne.KeyS, f.Confirm)
	if *s == nil {
		*s = Set{}
	}
	(*s)[key] = f
	native.OnClosed(f.Window, func() {
		delete(*s, key)
		f.closed = true
		if f.OnClosed != nil {
			f.OnClosed()
		}
	})
	return f
}

// Closed reports whether the window has gone.
func (f *Form) Closed() bool { return f.closed }

// Bind gives the form Perch's shortcut on a key.
func (f *Form) Bind(key fyne.KeyName, run func()) {
	f.chords = append(f.chords, kit.Command{Chords: kit.On(key), Run: run})
	f.Window.Canvas().AddShortcut(kit.Chord(key), func(fyne.Shortcut) { run() })
}

// Clear takes the rows away, for others to be added.
func (f *Form) Clear() {
	f.inputs = nil
	f.fields.Area.Objects, f.rows, f.bottom, f.first, f.tops = nil, nil, 0, nil, map[fyne.Focusable]float32{}
}

// A Cell is one of the things side by side in a row.
type Cell struct {
	Object fyne.CanvasObject
	// Width is zero for the one cell that takes what the others leave.
	Width float32
	// Focus is the part of Object that takes the keyboard, unless Object does so itself.
	Focus fyne.Focusable
}

// Add appends a row.
func (f *Form) Add(label string, height float32, cells ...Cell) {
	area, caption := f.fields.Area, kit.NewText(label, kit.Font{Size: kit.NameSize}, kit.Muted)
	kit.Put(caption, margin, f.bottom, labelWidth-Gap, RowHeight)
	area.Objects = append(area.Objects, caption)
	f.rows = append(f.rows, row{f.bottom, height, cells})
	f.rows[len(f.rows)-1].place(f.fields.Size().Width)
	for _, cell := range cells {
		area.Objects = append(area.Objects, cell.Object)
		own, _ := cell.Object.(fyne.Focusable)
		if in := cmp.Or(cell.Focus, own); in != nil {
			f.tops[in] = f.bottom
			if f.first == nil {
				f.first = in
			}
		}
	}
	f.bottom += height + Gap
}

// NewField returns a field for a Cell.
func (f *Form) NewField(text, placeholder string) *kit.Field {
	field := kit.NewField(placeholder)
	field.OnKey, field.PassesTab, field.OnBlur = f.typedKey, true, f.followFocus
	field.OnChord = func(key fyne.KeyName) { f.chords.PressInField(key) }
	field.Replace(text)
	return field
}

// NewChoice returns a drop-down list for a Cell.
func (f *Form) NewChoice(options []string, chosen int) *kit.Select {
	return kit.NewSelect(options, chosen, f.typedKey)
}

// followFocus scrolls to the field that has the keyboard, once Fyne has moved it.
func (f *Form) followFocus() {
	kit.Do(func() {
		if top, ours := f.tops[f.Window.Canvas().Focused()]; ours && !f.closed {
			kit.ScrollTo(f.fields.Scroll, top, RowHeight)
		}
	})
}

// Focus shows the rows as they now are, and gives one of their fields the keyboard.
func (f *Form) Focus(in fyne.Focusable) {
	f.fields.SetHeight(f.bottom)
	f.fields.Refresh()
	f.Window.Canvas().Focus(in)
	kit.ScrollTo(f.fields.Scroll, f.tops[in], RowHeight)
}

// Field appends a row with one line of text.
func (f *Form) Field(label, text, placeholder string) *kit.Field {
	field := f.NewField(text, placeholder)
	f.Add(label, RowHeight, Cell{Object: field})
	f.inputs = append(f.inputs, fieldInput(label, field))
	return field
}

// Paragraph appends a field in which Enter begins a new line.
func (f *Form) Paragraph(label, placeholder string, height float32) *kit.Field {
	field := f.NewField("", placeholder)
	field.MultiLine, field.Wrapping = true, fyne.TextWrapWord
	field.OnKey = func(key fyne.KeyName) bool { return !kit.IsEnter(key) && f.typedKey(key) }
	f.Add(label, height, Cell{Object: field})
	f.inputs = append(f.inputs, fieldInput(label, field))
	return field
}

// Choice appends a row with a few options.
func (f *Form) Choice(label string, options []string, chosen int) *kit.Select {
	s := f.NewChoice(options, chosen)
	f.Add(label, RowHeight, Cell{Object: s})
	f.inputs = append(f.inputs, choiceInput(label, options, s))
	return s
}

func (f *Form) typedKey(key fyne.KeyName) bool {
	switch {
	case kit.IsEnter(key):
		f.Confirm()
	case key == fyne.KeyEscape:
		f.Window.Close()
	default:
		return false
	}
	return true
}

// Confirm submits the form, unless it awaits the answer to that.
func (f *Form) Confirm() {
	if f.busy {
		return
	}
	f.busy = true
	var sent drafts.Draft
	if f.draft != nil {
		sent = f.draft.Current()
	}
	f.Submit(func(err error) {
		if err == nil && f.draft != nil {
			f.draft.submitted(sent)
		}
		f.busy = false
		switch {
		case f.closed:
		case err != nil:
			f.SetMessage(f.ErrorPrefix+": "+err.Error(), kit.Failed)
		default:
			f.Window.Close()
		}
	})
}
