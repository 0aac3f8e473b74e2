package review

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/internal/base/plain"
	"perch/internal/feature/comments"
	"perch/ui/kit"
)

const (
	padding, headHeight = 10, 28
	fieldHeight         = 76
	// shownQuote is how many of its lines a comment repeats when the diff lacks them.
	shownQuote = 3
)

// A card shows a comment under its lines, or the field in which it is written.
type card struct {
	widget.BaseWidget
	comment comments.Comment
	// apart says that the diff does not show its lines.
	apart bool
	// field is nil unless the comment is being written.
	field *kit.Field

	parts   *fyne.Container
	back    *kit.Box
	actions []*kit.Segment

	width, height float32
}

func newCard(comment comments.Comment, apart bool, actions ...kit.Command) *card {
	c := &card{comment: comment, apart: apart, back: kit.NewBox(kit.Selected, 6)}
	for _, action := range actions {
		c.actions = append(c.actions, kit.NewSegment(action.Label, action.Run))
	}
	c.parts = kit.Panel(c.back.Resize)
	c.ExtendBaseWidget(c)
	return c
}

func (c *card) heading() string {
	l := c.comment.Lines
	heading := fmt.Sprintf("Lines %d–%d", l.First, l.Last)
	if l.First == l.Last {
		heading = fmt.Sprintf("Line %d", l.First)
	}
	if c.apart || len(c.comment.More) > 0 {
		heading = plain.Visible(c.comment.Places())
	}
	switch {
	case c.comment.AnyOutdated():
		return "Out of date · " + heading
	case len(l.Quote)+len(c.comment.More) == 0:
		return heading + ", removed"
	}
	return heading
}

// Fit implements diffview.Content.
func (c *card) Fit(width float32) float32 {
	if width == c.width {
		return c.height
	}
	column, right := kit.Column{X: padding, Y: headHeight, Width: width - 2*padding, Objects: []fyne.CanvasObject{c.back}}, width-2
	for i := range c.actions {
		action := c.actions[len(c.actions)-1-i]
		right -= action.Width()
		kit.Put(action, right, 3, action.Width(), headHeight-6)
		column.Objects = append(column.Objects, action)
	}
	heading := kit.NewText(c.heading(), kit.Font{Size: kit.ChipSize, Bold: c.comment.AnyOutdated()}, kit.Muted)
	kit.Put(heading, padding, 0, right-padding, headHeight)
	column.Objects = append(column.Objects, heading)

	if quote := c.comment.Quote; c.apart {
		font := kit.Font{Size: kit.ChipSize, Mono: true}
		for _, line := range quote[:min(len(quote), shownQuote)] {
			column.Put(kit.NewText(plain.Line(line, 200), font, kit.Muted), font.LineHeight(), 2)
		}
	}
	if c.field != nil {
		column.Put(c.field, fieldHeight, 0)
	} else {
		for line := range strings.SplitSeq(c.comment.Text, "\n") {
			column.Add(plain.Visible(strings.ReplaceAll(line, "\t", "    ")), kit.Font{Size: kit.NameSize}, kit.Ink, 0)
		}
	}
	c.width, c.height, c.parts.Objects = width, column.Y+padding, column.Objects
	return c.height
}

func (c *card) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{c.parts}, Place: c.parts.Resize}
}
