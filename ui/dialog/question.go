// Package dialog has the small ordinary windows that ask the user something.
// It is for the UI thread only.
package dialog

import (
	"slices"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
	"perch/ui/native"
)

const (
	questionWidth = 400
	margin        = 18
)

// Question is something to agree to. Without Agree it is only a message.
type Question struct {
	// Title names the window, and Heading is the question itself.
	Title, Heading, Detail string
	Agree                  string
	Agreed                 func()
	// Risky marks Cancel at first, so that a stray Enter loses nothing.
	Risky bool
	// Answered, if set, is called either way as the window closes.
	Answered func()
	// Declined, if set, is called as it closes unless Agreed is about to be.
	Declined func()
}

// Asker shows questions, each in a window of its own.
type Asker struct {
	app  fyne.App
	open map[string]fyne.Window // by heading, so that asking twice leaves one window
}

// NewAsker returns an asker with no window open.
func NewAsker(app fyne.App) *Asker { return &Asker{app, map[string]fyne.Window{}} }

// Ask shows a question. Enter presses the marked button, the arrows mark the other, and Esc declines.
func (a *Asker) Ask(q Question) {
	if earlier := a.open[q.Heading]; earlier != nil {
		earlier.Close()
	}
	w := a.app.NewWindow(q.Title)
	a.open[q.Heading] = w
	agreed := false
	native.OnClosed(w, func() {
		delete(a.open, q.Heading)
		if q.Answered != nil {
			q.Answered()
		}
		if q.Declined != nil && !agreed {
			q.Declined()
		}
	})

	presses := []func(){w.Close}
	buttons := []*kit.Button{kit.NewButton("OK", w.Close)}
	if q.Agree != "" {
		presses = append(presses, func() {
			agreed = true
			w.Close()
			q.Agreed()
		})
		buttons = []*kit.Button{kit.NewButton("Cancel", w.Close), kit.NewButton(q.Agree, presses[1])}
	}
	marked := len(buttons) - 1
	if q.Risky {
		marked = 0
	}
	buttons[marked].SetPrimary(true)
	w.Canvas().SetOnTypedKey(func(e *fyne.KeyEvent) {
		switch e.Name {
		case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
			presses[marked]()
		case fyne.KeyEscape:
			w.Close()
		case fyne.KeyLeft, fyne.KeyRight:
			buttons[marked].SetPrimary(false)
			marked = (marked + 1) % len(buttons)
			buttons[marked].SetPrimary(true)
		}
	})

	text := kit.Column{X: margin, Y: margin, Width: questionWidth - 2*margin}
	text.Add(q.Heading, kit.Font{Size: 15, Bold: true}, kit.Ink, 8)
	text.Add(q.Detail, kit.Font{Size: kit.NameSize}, kit.Muted, 0)
	for _, b := range buttons {
		text.Objects = append(text.Objects, b)
	}
	content := kit.Panel(func(size fyne.Size) { placeButtons(size, buttons...) }, text.Objects...)
	w.SetFixedSize(true)
	show(w, content, fyne.NewSize(questionWidth, text.Y+2*margin+kit.ButtonHeight))
}

// Withdraw closes the question with a heading, as Esc would.
func (a *Asker) Withdraw(heading string) {
	if w := a.open[heading]; w != nil {
		w.Close()
	}
}

func show(w fyne.Window, content fyne.CanvasObject, size fyne.Size) {
	w.SetPadded(false)
	w.SetContent(content)
	w.Resize(size)
	w.CenterOnScreen()
	native.Raise(w)
}

// placeButtons lines buttons up in the bottom right corner, and returns where they begin.
func placeButtons(size fyne.Size, buttons ...*kit.Button) (left float32) {
	left = size.Width - margin + 8
	for _, b := range slices.Backward(buttons) {
		width := max(b.MinSize().Width, 72)
		left -= width + 8
		kit.Put(b, left, size.Height-margin-kit.ButtonHeight, width, kit.ButtonHeight)
	}
	return left
}
