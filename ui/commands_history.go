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
		ref := service.ConversationRef{Session: id, Conversation: s.Status.Conversation}
		c.views.transcripts.Show(c.ctx, s.Name, service.Resuming{ConversationRef: ref, Dir: s.Dir})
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

// resumeConversation asks who runs it in another terminal now, as the sidebar's list may be behind, or hidden.
func (c *commands) resumeConversation(what service.Resuming, done func(resumed bool)) {
	var running []service.OutsideSession
	list := func() (err error) {
		running, err = api.Outside.Call(c.ctx, c.machine)
		return err
	}
	c.run("", c.thenDone(list, func(error) { // resuming checks again
		for _, outside := range running {
			if what.Conversation != "" && outside.Conversation == what.Conversation {
				done(false)
				c.takeOver(outside, func() { done(true) })
				return
			}
		}
		c.resumeHere(what, done)
	}))
}

func (c *commands) resumeHere(what service.Resuming, done func(resumed bool)) {
	c.run("", fetching(c, api.ResumeConversation, what, func(s sessions.Session, err error) {
		done(err == nil)
		if err != nil {
			c.showFailure("The conversation could not be resumed", err)
		} else {
			c.offerReplacement(s)
		}
	}))
}
