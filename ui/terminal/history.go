package terminal

import (
	"perch/internal/service"
	"perch/sessions/status"
	"perch/ui/kit"
	"perch/ui/transcript"
)

// ShowHistory opens the side panel on the conversation, and gives it the keyboard.
func (v *View) ShowHistory() *transcript.Panel {
	if v.side.history == nil {
		host := v.windows.host
		v.side.history = transcript.New(v.agent.ctx, transcript.Config{
			Machine: host.Machine, Conversation: service.ConversationRef{Session: v.id}, Canvas: v.owner.Canvas(), Clipboard: host.clipboard, Do: kit.Do,
			Table: v.owner.Table, OpenLink: v.agent.openLink, Resume: v.resume, Leave: func() { v.goTo(nil) },
			Focused: func() { v.side.preferred = true }, FindEnded: v.findEnded, FindOnScreen: v.findOnScreen,
		})
	}
	v.showSide(v.side.history)
	return v.side.history
}

// FindInHistory is Find for a session whose terminal holds only the end of what was said.
func (v *View) FindInHistory() {
	wasClosed := v.side.shown == nil || v.side.openedToFind
	v.ShowHistory().Find()
	v.side.openedToFind = wasClosed
}

// findEnded puts the view back as it was before Find.
func (v *View) findEnded() {
	if v.side.openedToFind {
		v.hideSide()
	}
}

func (v *View) findOnScreen(phrase string) int {
	v.agent.onOutput = nil
	if v.agent.header.find.Visible() { // which has a search of its own
		return 0
	}
	if phrase != "" && v.agent.grid.mirror.modes().AltScreen { // a scrollback is too long to search at every frame
		v.agent.onOutput = v.side.history.Recount
	}
	v.agent.grid.find(phrase)
	return len(v.agent.grid.search.matches)
}

func (v *View) resumeNote() string {
	s, _ := v.windows.session(v.id)
	switch now := s.Status; {
	case now.State == status.Asleep:
		return "Enter wakes the session"
	case now.Ended:
		return "Enter resumes the session"
	}
	return ""
}

func (v *View) resume() {
	if now := v.agent.session.Status; now.State == status.Asleep {
		v.agent.wake()
	} else if now.Ended {
		v.agent.restart()
	}
	v.goTo(nil)
}

// find searches the scrollback, unless the agent draws on the whole screen and so leaves none, or has gone.
func (p *pane) find() {
	if service.HasHistory(p.session) && (p.grid.mirror.modes().AltScreen || p.session.Status.Ended) {
		p.host.FindInHistory(p.session.ID)
	} else {
		p.setFinding(true)
	}
}
