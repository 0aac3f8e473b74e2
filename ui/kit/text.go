package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// Text is one line, centred vertically, that ends in an ellipsis when it is too long.
type Text struct {
	widget.BaseWidget
	font Font
	ink  Token
	text string
}

// NewText returns a line of text.
func NewText(text string, font Font, ink Token) *Text {
	t := &Text{font: font, ink: ink, text: text}
	t.ExtendBaseWidget(t)
	return t
}

// Set changes the text and its colour. It costs nothing when neither differs.
func (t *Text) Set(text string, ink Token) {
	if t.text != text || t.ink != ink {
		t.text, t.ink = text, ink
		t.Refresh()
	}
}

// String returns the whole text.
func (t *Text) String() string { return t.text }

// Width is the room that the whole text needs.
func (t *Text) Width() float32 { return t.font.Width(t.text) }

// Truncated reports whether some of the text is out of sight.
func (t *Text) Truncated() bool { return t.shown() != t.text }

func (t *Text) shown() string { return t.font.Shorten(t.text, t.Size().Width) }

// Resize implements fyne.Widget.
func (t *Text) Resize(size fyne.Size) {
	if size != t.Size() {
		t.BaseWidget.Resize(size)
		t.Refresh()
	}
}

// MinSize implements fyne.Widget. Text takes the width that it is given.
func (t *Text) MinSize() fyne.Size { return fyne.NewSize(0, t.font.LineHeight()) }

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	line := &canvas.Text{TextSize: t.font.Size, TextStyle: t.font.style()}
	return newLeaf(line, func() { line.Text, line.Color = t.shown(), Color(t.ink) })
}
