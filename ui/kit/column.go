package kit

import "fyne.io/fyne/v2"

const (
	// RowHeight is the height of the buttons in a column, and of its fields.
	RowHeight float32 = 26
	buttonGap float32 = 6
)

// Column stacks wrapped paragraphs, rows of buttons and other objects from the top down.
type Column struct {
	// X and Width bound the lines; Y is where the next one goes.
	X, Y, Width float32
	Objects     []fyne.CanvasObject
}

// Add appends a paragraph, wrapped whole, followed by a gap. Empty text adds nothing.
func (c *Column) Add(text string, font Font, ink Token, gap float32) {
	lines := font.Wrap(text, c.Width)
	for _, text := range lines {
		c.Put(NewText(text, font, ink), font.LineHeight(), 0)
	}
	if len(lines) > 0 {
		c.Y += gap
	}
}

// Put appends an object as wide as the column, followed by a gap.
func (c *Column) Put(o fyne.CanvasObject, height, gap float32) {
	Put(o, c.X, c.Y, c.Width, height)
	c.Objects = append(c.Objects, o)
	c.Y += height + gap
}

// AddButtons appends buttons from left to right, in as many rows as they need, followed by a gap.
func (c *Column) AddButtons(gap float32, buttons ...*Button) {
	var x float32
	for _, b := range buttons {
		width := b.MinSize().Width
		if x > 0 && x+width > c.Width {
			x, c.Y = 0, c.Y+RowHeight+buttonGap
		}
		Put(b, c.X+x, c.Y, width, RowHeight)
		c.Objects = append(c.Objects, b)
		x += width + buttonGap
	}
	if len(buttons) > 0 {
		c.Y += RowHeight + gap
	}
}
