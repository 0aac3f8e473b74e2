package sidebar

import (
	"time"

	"fyne.io/fyne/v2"

	"perch/ui/popup"
)

const (
	hintDelay = 450 * time.Millisecond
	// ageStep is how often the ages on a card are brought up to date.
	ageStep = 10 * time.Second
)

// hint is the card for one part of the sidebar.
type hint struct {
	about fyne.CanvasObject
	note  func() popup.Note
	due   bool
	shown popup.Note
}

// hintFor returns the function that tells when the pointer comes to an object and leaves it.
func (s *Sidebar) hintFor(about fyne.CanvasObject, note func() popup.Note) func(show bool) {
	return func(show bool) {
		if show {
			s.showHint(about, note)
		} else if s.hinted.about == about {
			s.hideHint()
		}
	}
}

func (s *Sidebar) showHint(about fyne.CanvasObject, note func() popup.Note) {
	s.hideHint()
	s.hinted = hint{about: about, note: note}
	s.hintPending.Start(hintDelay, func() {
		s.hinted.due = true
		s.refreshHint()
	})
}

func (s *Sidebar) hideHint() {
	s.hintPending.Stop()
	s.hinted = hint{}
	s.card.Hide()
}

// refreshHint keeps the card in step with what it is about.
func (s *Sidebar) refreshHint() {
	if !s.hinted.due {
		return
	}
	t, isTile := s.hinted.about.(*tile)
	if isTile && s.list.tiles[t.ID] != t || s.menu.IsOpen() || s.editor.id != "" || s.list.dragged != nil || s.grip != nil {
		s.hideHint()
		return
	}
	note := s.hinted.note()
	if len(note.Lists) > 0 {
		s.hintPending.Start(ageStep, s.refreshHint)
	}
	switch {
	case note.Equal(s.hinted.shown):
	case note.Equal(popup.Note{}):
		s.card.Hide()
	default:
		s.card.Show(note, s.onScreen(s.hinted.about))
	}
	s.hinted.shown = note
}
