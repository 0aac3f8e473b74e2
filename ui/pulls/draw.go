package pulls

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/forge"
	"perch/internal/plain"
	"perch/internal/pulls"
	"perch/ui/cardlist"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	gap, footHeight float32 = 10, 30
	// leastForBoth is the width at which the pane fits beside the list.
	leastForBoth float32 = 800
)

func (s *Screen) sideBySide() bool { return s.panel.Size().Width >= leastForBoth }

// draw costs only as much as there are pull requests on view.
func (s *Screen) draw() {
	if !s.inSight {
		return
	}
	l, now := s.listing, s.Now()
	s.list.SetCards(len(l.Items), func(row int) cardlist.Card { return s.card(l.Items[row], now) })
	s.list.Select(s.listed())
	footer, changes := present.Updated(l.Read, now, l.Loading)
	if l.More() {
		footer = plain.Join(fmt.Sprintf("%d of %d", len(l.Items), l.Total), footer)
	}
	s.list.SetFooter(footer, kit.Muted)
	if s.tick.Stop(); !changes.IsZero() {
		s.tick.Start(changes.Sub(now), s.draw)
	}
	empty := len(l.Items) == 0
	if empty {
		s.wordPlacard(footer)
	} else if l.Fault != nil {
		s.warning.Set("Not up to date. "+present.FaultAdvice(l.Fault), kit.Failed)
	}
	s.hints.Set(s.keyHints(), kit.Muted)
	kit.Reveal(s.panel, s.placard.Container, empty)
	kit.Reveal(s.panel, s.list, !empty && (s.sideBySide() || !s.reading))
	kit.Reveal(s.panel, s.pane.Container, !empty && (s.sideBySide() || s.reading))
	kit.Reveal(s.panel, s.warning, !empty && l.Fault != nil)
	kit.Reveal(s.panel, s.hints, !empty && l.Fault == nil)
	s.place(s.panel.Size())
	s.pane.draw()
}

func (s *Screen) place(size fyne.Size) {
	listWidth, left, foot := size.Width-gap, gap, size.Height-footHeight
	if s.sideBySide() {
		listWidth = float32(int(min(max(size.Width*0.28, 300), 400)))
		left += listWidth
	}
	s.placard.Resize(size)
	kit.Put(s.list, gap, gap, listWidth, foot-gap)
	kit.Put(s.pane.Container, left, gap, size.Width-left-gap, foot-gap)
	kit.Put(s.warning, gap+2, foot, size.Width-2*gap, footHeight)
	kit.Put(s.hints, gap+2, foot, size.Width-2*gap, footHeight)
}

// card has its session's mark. Its bar is red while checks fail, unless that session waits for the user.
func (s *Screen) card(p forge.Pull, now time.Time) cardlist.Card {
	age, _ := present.Age(p.Created, now)
	card := cardlist.Card{Title: title(p), Detail: plain.Join(verdicts(p), age), Bar: kit.Idle, Play: true}
	session, has := s.Source.PullSession(s.workspace, p)
	if has {
		card = card.InTone(present.ToneOf(session.Status.State))
		card.Play, card.MarkPlays, card.Detail = false, true, plain.Join(card.Detail, present.Label(session.Status.State))
		if session.Name != card.Title {
			card.Detail += ": " + present.ShortName(session)
		}
	} else if s.starting[p.ID()] {
		card.Detail = "starting a session…"
	}
	if p.Checks == pulls.Failing && !session.Status.State.Waiting() {
		card.Bar = kit.Failed
	}
	return card
}

func title(p forge.Pull) string { return fmt.Sprintf("#%d %s", p.Number, p.Title) }

func verdicts(p forge.Pull) string {
	standing := pulls.Standing{Checks: p.Checks, Review: p.Review}
	if p.Draft {
		standing.State = pulls.Draft
	}
	return present.Standing(standing)
}

func (s *Screen) wordPlacard(updated string) {
	spaces, l := s.Source.Workspaces().Get(), s.listing
	again := kit.Command{Label: "Try again", Run: s.refresh}
	switch {
	case len(spaces) == 0:
		s.placard.Set(glyph.Pull, "Pull requests belong to a workspace", "Add your project’s folder as one, to read and merge them here.",
			kit.Command{Label: "Add workspace…", Run: s.AddWorkspace})
	case s.workspace == "":
		var choices kit.Commands
		for _, w := range spaces {
			choices = append(choices, kit.Command{Label: plain.Line(w.Name, 30), Run: func() { s.Host.SwitchTo(w.ID) }})
		}
		s.placard.Set(glyph.Pull, "Whose pull requests?", "Each workspace has its own.", choices...)
	case l.Loading && l.Fault != nil, l.Read.IsZero() && l.Fault == nil:
		s.placard.Set(glyph.None, "", "Reading the pull requests…")
	case l.Fault != nil:
		accountMatters := l.Fault.Kind == forge.NoAccount || l.Fault.Kind == forge.NotFound
		edit := kit.Command{Label: "Edit this workspace…", Off: !accountMatters, Run: func() { s.EditWorkspace(s.workspace) }}
		s.placard.Set(glyph.Warning, present.FaultHeading(l.Fault), present.FaultAdvice(l.Fault), kit.Commands{again, edit}.Offered()...)
	default:
		again.Label = "Refresh"
		s.placard.Set(glyph.Pull, "No open pull requests", "One that is opened in "+l.Repo.String()+" shows here.\n"+updated, again)
	}
}
