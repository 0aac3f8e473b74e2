package issues

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/forge"
	"perch/internal/plain"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/markdown"
	"perch/ui/present"
)

// settle keeps an arrow key that is held down from asking GitHub for every issue that it passes.
const settle = 120 * time.Millisecond

// reader shows one issue with its text, which it reads again whenever the issue has changed.
type reader struct {
	*fyne.Container
	screen *Screen
	issue  forge.Issue
	// drawn is all that the head shows, to tell when it must be drawn again.
	drawn  string
	wait   kit.Timer
	cancel func()

	back    *kit.Box
	head    *fyne.Container
	shut    *kit.IconButton
	text    *markdown.View
	placard *kit.Placard
}

func newReader(s *Screen) *reader {
	r := &reader{
		screen: s, cancel: func() {}, back: kit.NewBox(kit.Tile, 6), head: &fyne.Container{}, text: markdown.NewView(s.OpenLink),
		shut: kit.NewIconButton(glyph.Close, func() { s.setReading(false) }), placard: kit.NewPlacard(),
	}
	r.Container = kit.Panel(r.place, r.back, r.head, r.shut, r.text, r.placard.Container)
	return r
}

func (r *reader) show(issue forge.Issue) {
	before := r.issue
	if r.issue = issue; issue.ID() != before.ID() {
		r.say("", "Reading…")
	}
	if issue.ID() != before.ID() || !issue.Updated.Equal(before.Updated) {
		r.cancel()
		r.wait.Start(settle, r.read)
	}
	r.place(r.Size())
}

func (r *reader) read() {
	s, id, number := r.screen, r.screen.workspace, r.issue.Number
	ctx, cancel := context.WithCancel(s.ctx)
	r.cancel = cancel
	s.Aside(func() func() {
		detail, err := s.Source.ReadIssue(ctx, id, number)
		return func() {
			defer cancel()
			switch fault := forge.FaultOf(err); {
			case ctx.Err() != nil:
			case fault != nil:
				r.say(present.FaultHeading(fault), present.FaultAdvice(fault), kit.Command{Label: "Try again", Run: s.refresh})
			case strings.TrimSpace(detail.Body) == "":
				r.say("", "It has no description.")
			default:
				r.text.SetText(detail.Body)
				kit.Reveal(r.Container, r.placard.Container, false)
			}
		}
	})
}

// forget has the issue read again when it is next shown.
func (r *reader) forget() { r.issue = forge.Issue{} }

func (r *reader) say(heading, advice string, steps ...kit.Command) {
	r.text.SetText("")
	r.placard.Set(glyph.None, heading, advice, steps...)
	kit.Reveal(r.Container, r.placard.Container, true)
}

func (r *reader) facts() string {
	i, comments := r.issue, ""
	if i.Comments == 1 {
		comments = "1 comment on GitHub"
	} else if i.Comments > 1 {
		comments = fmt.Sprint(i.Comments, " comments on GitHub")
	}
	return plain.Join(cmp.Or(r.screen.busy[i.ID()], i.State()), "by "+i.Author, strings.Join(i.Labels, ", "), comments)
}

func (r *reader) place(size fyne.Size) {
	const margin = 14
	if size.IsZero() || r.issue.Number == 0 {
		return
	}
	title, facts, commands := fmt.Sprintf("#%d %s", r.issue.Number, r.issue.Title), r.facts(), r.screen.issueCommands(r.issue)
	labels := make([]string, len(commands))
	for i, c := range commands {
		labels[i] = c.Label
	}
	if drawn := fmt.Sprint(r.issue.ID(), title, facts, labels, size.Width); drawn != r.drawn {
		r.drawn = drawn
		var buttons []*kit.Button
		for _, c := range commands {
			buttons = append(buttons, kit.NewButton(c.Label, c.Run))
		}
		buttons[0].SetPrimary(true)
		column := kit.Column{X: margin, Y: margin - 2, Width: size.Width - 2*margin - kit.ButtonHeight}
		column.Add(title, kit.Font{Size: 15, Bold: true}, kit.Ink, 4)
		column.Width += kit.ButtonHeight
		column.Add(facts, kit.Font{Size: kit.TailSize}, kit.Muted, gap)
		column.AddButtons(gap, buttons...)
		column.Put(kit.NewBox(kit.Line, 0), 1, gap)
		r.head.Objects = column.Objects
		r.head.Resize(fyne.NewSize(size.Width, column.Y))
		r.head.Refresh()
	}
	top := r.head.Size().Height
	r.back.Resize(size)
	kit.Put(r.shut, size.Width-kit.ButtonHeight-6, 8, kit.ButtonHeight, kit.ButtonHeight)
	kit.Put(r.text, margin, top, size.Width-margin-4, max(size.Height-top-gap, 0))
	kit.Put(r.placard.Container, 0, top, size.Width, max(size.Height-top, 0))
}
