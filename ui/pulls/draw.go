package pulls

import (
	"cmp"
	"fmt"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/base/plain"
	"perch/internal/feature/github"
	"perch/internal/feature/github/pullowner"
	"perch/ui/cardlist"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
	"perch/ui/worklist"
)

const (
	gap = worklist.Gap
	// twoPaneWidth is the width at which the pane fits beside the list.
	twoPaneWidth float32 = 800
)

func (s *Screen) sideBySide() bool { return s.panel.Size().Width >= twoPaneWidth }

// draw costs only as much as there are pull requests on view.
func (s *Screen) draw() {
	if !s.inSight {
		return
	}
	l, now := s.listing, s.Now()
	s.list.SetCards(len(l.Items), func(row int) cardlist.Card { return s.card(l.Items[row], now) })
	s.list.Select(s.listed())
	var footer string
	if l.More() {
		footer = fmt.Sprintf("%d of %d", len(l.Items), l.Total)
	}
	s.list.SetFooter(footer, kit.Muted)
	age, changes := present.Updated(l.Read, now, l.Loading)
	s.age.Set(age, false)
	s.tick.Stop()
	if !changes.IsZero() {
		s.tick.Start(changes.Sub(now), s.draw)
	}
	choosing, empty := s.workspace == "", len(l.Items) == 0
	if choosing {
		s.chooser.ShowWorkspace("")
	} else if empty {
		s.updateEmptyState()
	}
	kit.SetVisible(s.panel, s.chooser.Content(), choosing)
	kit.SetVisible(s.panel, s.emptyState.Container, empty && !choosing)
	kit.SetVisible(s.panel, s.list, !empty && (s.sideBySide() || !s.reading))
	kit.SetVisible(s.panel, s.pane.Container, !empty && (s.sideBySide() || s.reading))
	kit.SetVisible(s.panel, s.age, age != "")
	s.place(s.panel.Size())
	s.pane.draw()
	s.hints.Set(s.keyHints(), kit.Muted) // which follow the pane's buttons
}

func (s *Screen) place(size fyne.Size) {
	listWidth, left := size.Width-gap, gap
	if s.sideBySide() {
		listWidth = float32(int(min(max(size.Width*0.28, 300), 400)))
		left += listWidth
	}
	top := s.banner.ShowError(cmp.Or(s.listing.Err, s.listing.Missing), len(s.listing.Items) == 0, size.Width) + gap
	height := size.Height - worklist.FooterHeight - top
	s.chooser.Content().Resize(size)
	kit.Put(s.emptyState.Container, 0, 0, size.Width, top+height)
	kit.Put(s.list, gap, top, listWidth, height)
	kit.Put(s.pane.Container, left, top, size.Width-left-gap, height)
	worklist.PlaceFooter(size, gap+2, s.hints, s.age)
}

// card has its session's mark. Its bar is red while checks fail, unless that session waits for the user.
func (s *Screen) card(p github.Pull, now time.Time) cardlist.Card {
	age, _ := present.Age(p.Created, now)
	card := cardlist.Card{Title: title(p), Detail: plain.Join(statusText(p), age), Bar: kit.Idle, CanStart: true}
	session, has := s.Machine.PullSession(s.workspace, p)
	if has {
		card = card.InTone(present.ToneOf(session.Status.State))
		card.CanStart, card.MarkStarts, card.Detail = false, true, plain.Join(card.Detail, present.Label(session.Status.State))
		if session.Name != card.Title {
			card.Detail += ": " + present.ShortName(session)
		}
	} else if s.starting[p.ID()] {
		card.Detail = plain.Join("starting", card.Detail)
	}
	if p.Checks == pullowner.Failing && !session.Status.State.Waiting() {
		card.Bar = kit.Failed
	}
	return card
}

func title(p github.Pull) string { return fmt.Sprintf("#%d %s", p.Number, p.Title) }

func statusText(p github.Pull) string {
	standing := pullowner.Summary{Checks: p.Checks, Review: p.Review}
	if p.Draft {
		standing.State = pullowner.Draft
	}
	return present.PullStatus(standing)
}

func (s *Screen) updateEmptyState() {
	switch l := s.listing; {
	case l.Loading && l.Err != nil, l.Read.IsZero() && l.Err == nil:
		s.emptyState.Set(glyph.None, "", "Reading the pull requests…")
	case l.Err != nil:
		worklist.ExplainError(s.emptyState, l.Err, s.refresh, func() { s.EditWorkspace(s.workspace) })
	default:
		s.emptyState.Set(glyph.Pull, "No open pull requests", "One that is opened in "+l.Repo.String()+" shows here.", kit.Command{Label: "Refresh", Run: s.refresh})
	}
}
