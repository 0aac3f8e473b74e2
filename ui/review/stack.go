package review

import (
	"fyne.io/fyne/v2"

	"perch/ui/kit"
)

// A stack lists the comments while there is no diff for them to stand in.
type stack struct {
	*kit.Scroller
	cards []*card
}

func (s *stack) show(cards []*card) {
	s.cards, s.Area.Objects = cards, nil
	for _, c := range cards {
		s.Area.Objects = append(s.Area.Objects, c)
	}
	s.Refresh()
}

// fit lays the cards out in a width, and returns the height that they need.
func (s *stack) fit(width float32) (height float32) {
	for _, c := range s.cards {
		own := c.Fit(width - 2*padding)
		kit.Put(c, padding, height, width-2*padding, own)
		height += own + padding
	}
	s.SetHeight(height)
	return height
}

func (v *View) place(size fyne.Size) {
	const stackShare = 0.6
	above := size.Height - footerHeight
	stacked := min(v.stack.fit(size.Width), float32(int(above*stackShare)))
	kit.Put(v.Diff, 0, 0, size.Width, above)
	kit.Put(v.config.NoDiff, 0, 0, size.Width, above-stacked)
	kit.Put(v.stack.Scroll, 0, above-stacked, size.Width, stacked)
	kit.Put(v.footer.Container, 0, above, size.Width, footerHeight)
}

func (v *View) reveal(c *card) {
	if v.Diff.Visible() {
		v.Diff.Reveal(c)
	} else {
		kit.ScrollTo(v.stack.Scroll, c.Position().Y, c.Size().Height)
	}
}
