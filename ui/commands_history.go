package ui

import (
	"perch/internal/api"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/search"
)

// ShowHistory wakes nothing. The session may be a closed one.
func (c *commands) ShowHistory(id sessions.ID) {
	if s, closed := sessions.ByID(c.machine.Closed.Get(), id); closed {
		c.views.transcripts.Show(c.ctx, s.Name, service.Resuming{ConversationRef: service.ConversationRef{Session: id}, Dir: s.Dir})
	} else if view := c.showSession(id); view != nil {
		view.ShowHistory()
	}
}

func (c *commands) findInHistory(id sessions.ID) {
	if view := c.showSession(id); view != nil {
		view.FindInHistory()
	}
}

// ShowHit shows its place in the view of the session that has its conversation, or else in a window.
func (c *commands) ShowHit(hit search.Hit) {
	if hit.Session != "" {
		if view := c.showSession(sessions.ID(hit.Session)); view != nil {
			view.ShowHistory().ShowHit(hit)
		}
		return
	}
	ref := service.ConversationRef{Conversation: hit.Conversation, Transcript: hit.Transcript}
	c.views.transcripts.Show(c.ctx, hit.Title, service.Resuming{ConversationRef: ref, Dir: hit.Dir}).ShowHit(hit)
}

func (c *commands) resumeConversation(what service.Resuming, done func(resumed bool)) {
	for _, outside := range c.machine.Outside.Get() {
		if what.Conversation != "" && outside.Conversation == what.Conversation {
			done(false)
			c.TakeOver(outside)
			return
		}
	}
	c.run("", fetching(c, api.ResumeConversation, what, func(s sessions.Session, err error) {
		done(err == nil)
		if err != nil {
			c.showFailure("The conversation could not be resumed", err)
		} else {
			c.offerReplacement(s)
		}
	}))
}
