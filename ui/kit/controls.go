package kit

import "fyne.io/fyne/v2"

// Control is something to press that the keyboard can reach.
type Control interface {
	fyne.CanvasObject
	fyne.Tappable
	// SetMarked shows whether Enter would press it.
	SetMarked(bool)
}

// Controls lets Left and Right mark one of several controls, and Enter press it.
// None is marked at first, so a key that is held down presses nothing new.
type Controls struct {
	all    []Control
	marked Control
	at     int
}

// Add appends a control.
func (c *Controls) Add(control Control) { c.all = append(c.all, control) }

// Marked returns the control that Enter would press, or nil.
func (c *Controls) Marked() Control { return c.marked }

// Unmark takes the mark away.
func (c *Controls) Unmark() {
	if c.marked != nil {
		c.marked.SetMarked(false)
		c.marked = nil
	}
}

// TypedKey reports whether the key was for the controls.
func (c *Controls) TypedKey(key fyne.KeyName) bool {
	switch {
	case len(c.all) == 0:
		return false
	case key == fyne.KeyRight:
		c.step(1, 0)
	case key == fyne.KeyLeft:
		c.step(-1, len(c.all)-1)
	case c.marked != nil && (IsEnter(key) || key == fyne.KeySpace):
		c.marked.Tapped(nil)
	default:
		return false
	}
	return true
}

func (c *Controls) step(by, first int) {
	c.at = (c.at + by + len(c.all)) % len(c.all)
	if c.marked == nil {
		c.at = first
	}
	c.Unmark()
	c.marked = c.all[c.at]
	c.marked.SetMarked(true)
}

// IsEnter reports whether key is either of the two Enter keys.
func IsEnter(key fyne.KeyName) bool { return key == fyne.KeyReturn || key == fyne.KeyEnter }

// InkIf is the outline of something that may have the keyboard's mark.
func InkIf(marked bool) Token {
	if marked {
		return Ink
	}
	return Clear
}
