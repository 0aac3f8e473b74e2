package kit

import (
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// Field is a one-line entry whose owner sees each key first.
type Field struct {
	widget.Entry
	// OnKey reports whether it has dealt with the key.
	OnKey func(fyne.KeyName) bool
	// OnBlur, if set, is notified when the field loses the keyboard.
	OnBlur func()
	// OnPress, if set, is notified of a click, for a window that must ask for the keyboard.
	OnPress func()
	// OnChord, if set, is notified of Perch's own shortcuts, which a field otherwise keeps from its window.
	OnChord func(fyne.KeyName)
	// PassesTab lets Tab move to the next field, as in a form.
	PassesTab bool

	input InputQueue
	// notice covers the field for a while after a paste has failed.
	notice      *fyne.Container
	noticeTimer Timer
}

// NewField returns an empty field.
func NewField(placeholder string) *Field {
	f := &Field{}
	f.PlaceHolder, f.Wrapping = placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	f.ExtendBaseWidget(f)
	return f
}

// Replace sets the text and puts the cursor at its end.
func (f *Field) Replace(text string) {
	f.SetText(text)
	f.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyPageDown}) // End would stop at the end of the first row
}

// AcceptsTab implements fyne.Tabbable.
func (f *Field) AcceptsTab() bool { return !f.PassesTab }

// TypedKey implements fyne.Focusable.
func (f *Field) TypedKey(e *fyne.KeyEvent) {
	f.hideNotice()
	if e.Name == fyne.KeyEscape {
		f.input.Clear()
	}
	f.input.Add(func() {
		switch taken := f.OnKey(e.Name); {
		case taken && (e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter):
			f.input.Clear() // the field may be gone, and a second Enter would submit it again
		case !taken && e.Name != fyne.KeyTab:
			f.Entry.TypedKey(e)
		}
	})
}

// TypedRune implements fyne.Focusable.
func (f *Field) TypedRune(r rune) { f.input.Add(func() { f.Entry.TypedRune(r) }) }

// TypedShortcut implements fyne.Shortcutable. The field's menu pastes through it too.
func (f *Field) TypedShortcut(s fyne.Shortcut) {
	if _, pasting := s.(*fyne.ShortcutPaste); pasting {
		f.paste()
	} else {
		f.input.Add(func() { f.runShortcut(s) })
	}
}

func (f *Field) runShortcut(s fyne.Shortcut) {
	if typed, ok := s.(*desktop.CustomShortcut); ok && f.OnChord != nil && *typed == *Chord(typed.KeyName) {
		f.OnChord(typed.KeyName)
	}
	f.Entry.TypedShortcut(s)
}

// MouseDown implements desktop.Mouseable.
func (f *Field) MouseDown(e *desktop.MouseEvent) {
	if f.OnPress != nil {
		f.OnPress()
	}
	f.Entry.MouseDown(e)
}

// FocusLost implements fyne.Focusable.
func (f *Field) FocusLost() {
	f.Entry.FocusLost()
	if f.OnBlur != nil {
		f.OnBlur()
	}
}

// Chord is Perch's shortcut on a key: Ctrl+Shift, or Cmd on macOS, so that plain Ctrl keys stay Claude's.
func Chord(key fyne.KeyName) *desktop.CustomShortcut {
	if runtime.GOOS == "darwin" {
		return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierSuper}
	}
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierControl | fyne.KeyModifierShift}
}

// ChordLabel writes Chord for a menu.
func ChordLabel(key fyne.KeyName) string {
	switch key { // Fyne calls these two Prior and Next
	case fyne.KeyPageUp:
		key = "PageUp"
	case fyne.KeyPageDown:
		key = "PageDown"
	}
	if Chord(key).Modifier == fyne.KeyModifierSuper {
		return "Cmd+" + string(key)
	}
	return "Ctrl+Shift+" + string(key)
}
