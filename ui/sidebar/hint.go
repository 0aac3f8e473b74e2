package sidebar

import (
	"time"

	"fyne.io/fyne/v2"

	"perch/ui/popup"
)

const (
	hintDelay = 450 * time.Millisecond
	// reachDelay is how long a card with links waits for the pointer to cross over to it.
	reachDelay = 350 * time.Millisecond
	// ageStep is how often the ages on a card are brought up to date.
	ageStep = 10 * time.Second
)

// hint is the card for one part of the sidebar.
type hint struct {
	about fyne.CanvasObject
	note  func() popup.Note
	due   bool
	shown popup.Note
	// entered says that the pointer is in the card, and used that it has clicked there.
	entered, used bool
	// memory is that of a tile's session, once it has been measured.
	memory uint64
}

// hintFor returns the function that tells when the pointer comes to an object and leaves it.
func (s *Sidebar) hintFor(about fyne.CanvasObject, note func() popup.Note) func(show bool) {
	return func(show bool) {
		reachable := s.hinted.shown.Links.Any()
		switch {
		case reachable && show && s.hinted.about == about:
			s.hintLeaving.Stop()
		case reachable && show: // it may only be on its way to the card
			s.hintLeaving.Start(reachDelay, func() { s.showHint(about, note) })
		case reachable && !s.hinted.entered:
			s.hintLeaving.Start(reachDelay, s.hideHint)
		case show:
			s.showHint(about, note)
		case !reachable && s.hinted.about == about:
			s.hideHint()
		}
	}
}

// cardCrossed counts a card with links as part of the sidebar, so that its tile stays beside it.
func (s *Sidebar) cardCrossed(inside bool) {
	if !s.hinted.shown.Links.Any() {
		return
	}
	s.hintLeaving.Stop()
	if inside {
		s.hinted.entered = true
		return
	}
	s.leaveCard()
	s.hintLeaving.Start(reachDelay, s.hideHint)
}

// leaveCard holds the tiles for a moment longer, as the pointer may be on its way back to them.
func (s *Sidebar) leaveCard() {
	if s.hinted.entered {
		s.hinted.entered, s.hinted.used, s.hasPointer = false, false, true
		s.pointerCrossed(false)
	}
}

func (s *Sidebar) showHint(about fyne.CanvasObject, note func() popup.Note) {
	s.hideHint()
	s.hinted = hint{about: about, note: note}
	s.hintPending.Start(hintDelay, func() {
		s.hinted.due = true
		s.refreshHint()
	})
	if t, isTile := about.(*tile); isTile && t.IsSession() {
		s.commands.Memory(t.ID, func(bytes uint64, _ error) { // without it, the card has one line less
			if s.hinted.about == about {
				s.hinted.memory = bytes
				s.refreshHint()
			}
		})
	}
}

func (s *Sidebar) hideHint() {
	s.hintPending.Stop()
	s.hintLeaving.Stop()
	s.leaveCard()
	s.hinted = hint{}
	s.card.Hide()
}

// refreshHint keeps the card in step with what it is about.
func (s *Sidebar) refreshHint() {
	if !s.hinted.due {
		return
	}
	if s.list.hasDropped(s.hinted.about) || s.menu.IsOpen() || s.editor.id != "" || s.list.dragged != nil || s.dragging != nil {
		s.hideHint()
		return
	}
	note := s.hinted.note()
	if len(note.Lists) > 0 {
		s.hintPending.Start(ageStep, s.refreshHint)
	}
	if s.hinted.entered { // under the pointer, only what the user has clicked may change
		links := note.Links
		note = s.hinted.shown
		if s.hinted.used {
			note.Links = links
		}
	}
	switch {
	case note.Equal(s.hinted.shown):
	case note.IsEmpty(), s.hinted.entered && !note.Links.Any():
		note = popup.Note{}
		s.leaveCard()
		s.card.Hide()
	default:
		s.card.Show(note, s.onScreen(s.hinted.about))
	}
	s.hinted.shown = note
}
