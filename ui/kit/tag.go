package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
)

// TagHeight is the height of a Tag, and its width without words.
const TagHeight = 24

// A Tag lies over one end of something that scrolls, and points at what waits out of sight beyond it.
type Tag struct {
	widget.BaseWidget
	Click
	arrow *Icon
	label *Text
}

// NewTag returns a hidden one.
func NewTag(arrow glyph.Shape, tap func()) *Tag {
	t := &Tag{arrow: NewIcon(arrow, PillInk), label: NewText("", Font{Size: TailSize, Bold: true}, PillInk)}
	t.OnClick, t.Hidden = tap, true
	t.ExtendBaseWidget(t)
	return t
}

// String returns its words.
func (t *Tag) String() string { return t.label.String() }

// Place gives it some words, or none, and centres it in a width.
func (t *Tag) Place(words string, room, y float32) {
	t.label.Set(words, PillInk)
	width := float32(TagHeight)
	if words != "" {
		width += t.label.Width() + TagHeight/2
	}
	Put(t, float32(int(room-width)/2), y, width, TagHeight)
}

// CreateRenderer implements fyne.Widget.
func (t *Tag) CreateRenderer() fyne.WidgetRenderer {
	back := NewBox(Pill, TagHeight/2)
	return &Parts{Of: []fyne.CanvasObject{back, t.arrow, t.label}, Place: func(size fyne.Size) {
		back.Resize(size)
		Put(t.arrow, (TagHeight-IconSize)/2, (TagHeight-IconSize)/2, IconSize, IconSize)
		Put(t.label, TagHeight, 0, size.Width-TagHeight, size.Height)
	}}
}
