package form

import (
	"time"

	"fyne.io/fyne/v2"
)

// longestHandover is ample for the desktop to give a new window the keyboard.
const longestHandover = time.Second

// Handover passes on what is typed while a form is still coming up. The start of a
// title reaches the window that opened it, where a P would start a session.
type Handover struct {
	form  *Form
	began time.Time
}

// Begin is for a form that has just been shown.
func (h *Handover) Begin(f *Form, now time.Time) { h.form, h.began = f, now }

// Field returns the field that keys are meant for, or nil if they are the window's own.
func (h *Handover) Field(now time.Time) fyne.Focusable {
	if h.form == nil || h.form.Closed() || now.Sub(h.began) > longestHandover {
		h.form = nil
		return nil
	}
	return h.form.Window.Canvas().Focused()
}
