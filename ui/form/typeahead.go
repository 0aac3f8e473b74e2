package form

import (
	"time"

	"fyne.io/fyne/v2"
)

// typeaheadTimeout is long enough for the desktop to give a new window the keyboard.
const typeaheadTimeout = time.Second

// Typeahead forwards keys that are typed while a form is still opening. They would
// otherwise reach the window that opened it, where P starts a session.
type Typeahead struct {
	form  *Form
	began time.Time
}

// Begin is for a form that has just been shown.
func (h *Typeahead) Begin(f *Form, now time.Time) { h.form, h.began = f, now }

// Field returns the field that keys are meant for, or nil if they are the window's own.
func (h *Typeahead) Field(now time.Time) fyne.Focusable {
	if h.form == nil || h.form.Closed() || now.Sub(h.began) > typeaheadTimeout {
		h.form = nil
		return nil
	}
	return h.form.Window.Canvas().Focused()
}
