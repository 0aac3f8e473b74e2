package dialog

import (
	"fyne.io/fyne/v2"

	"perch/ui/glyph"
	"perch/ui/kit"
)

// preview is what a start would do, or why it cannot.
type preview struct {
	// lead, subject and rest make one line, in which the subject stands out.
	lead, subject, rest string
	warning             string
	// noSetup says that a new worktree would have no setup command.
	noSetup bool
	// failure takes the place of all the rest.
	failure string
}

// summary shows a preview in two lines, or as many as a failure needs.
type summary struct {
	lead, subject, rest, warning *kit.Text
	sign                         *kit.Icon
	setUp                        *kit.Segment
	failure                      *message
}

func newSummary(setUp func()) *summary {
	text := func() *kit.Text { return kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted) }
	return &summary{
		lead: text(), subject: text(), rest: text(), warning: text(), sign: kit.NewIcon(glyph.Warning, kit.Ink),
		setUp: kit.NewSegment("Add a setup command…", setUp), failure: newMessage(),
	}
}

func (s *summary) parts() []fyne.CanvasObject {
	return []fyne.CanvasObject{s.lead, s.subject, s.rest, s.sign, s.warning, s.setUp, s.failure.panel}
}

func (s *summary) set(p preview) {
	s.lead.Set(p.lead, kit.Muted)
	s.subject.Set(p.subject, kit.Ink)
	s.rest.Set(p.rest, kit.Muted)
	s.warning.Set(p.warning, kit.Ink)
	s.failure.set(p.failure, kit.Failed)
	s.sign.Hidden, s.setUp.Hidden = p.warning == "", !p.noSetup
}

// placeAbove puts the summary so that it ends at bottom, and returns where it begins.
func (s *summary) placeAbove(bottom, width float32) (top float32) {
	const line, sign = 19, 14
	top = bottom - 2*line
	if s.failure.text != "" {
		failureTop := s.failure.placeAbove(bottom, width)
		top = min(top, failureTop)
		s.failure.panel.Move(fyne.NewPos(margin, top))
		return top
	}
	s.failure.placeAbove(bottom, width)
	x, right := float32(margin), margin+width
	if s.setUp.Visible() {
		right -= s.setUp.Width()
		kit.Put(s.setUp, right, top-3, s.setUp.Width(), line+6)
	}
	for _, part := range []*kit.Text{s.lead, s.subject, s.rest} {
		kit.Put(part, x, top, min(part.Width(), right-x), line)
		x += part.Size().Width
	}
	kit.Put(s.sign, margin, top+line+2, sign, sign)
	kit.Put(s.warning, margin+sign+6, top+line, width-sign-6, line)
	return top
}
