package service

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"perch/sessions"
	"perch/sessions/agent/agents"
	"perch/sessions/search"
)

const pruneInterval = 24 * time.Hour

// start keeps the index from outliving what the agents delete, even if there is never another search.
func (c *Conversations) start(ctx context.Context, group *sync.WaitGroup) {
	group.Go(func() {
		for {
			if c.index.Exists() {
				sources, _ := c.sources() // what cannot be read now is indexed again when it can
				c.problems.report("search index", c.index.Prune(sources), "Delete that folder. The next search builds it again.")
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(pruneInterval):
			}
		}
	})
}

// Search yields the hits in every conversation: once if the index is up to date, and else as it is built.
func (c *Conversations) Search(ctx context.Context, q search.Query) iter.Seq[search.Results] {
	return func(yield func(search.Results) bool) {
		sources, err := c.sources()
		for results := range c.index.Search(ctx, sources, q) {
			if err != nil {
				results.Warning = err.Error()
			}
			c.placeInSessions(results.Hits)
			if !yield(results) {
				return
			}
		}
	}
}

// placeInSessions gives each hit the open session that has its conversation, and its position in that session's History.
func (c *Conversations) placeInSessions(hits []search.Hit) {
	open, starts := c.state.Sessions.Get(), map[sessions.ID]int64{}
	for i, hit := range hits {
		s, _ := InConversation(open, hit.Conversation)
		if _, known := starts[s.ID]; !known && len(s.Earlier) > 0 {
			if file, err := c.open(ConversationRef{Session: s.ID}); err == nil { // else its History says why
				starts[s.ID] = file.LastStart()
				file.Close()
			}
		}
		hits[i].Session = string(s.ID)
		hits[i].Position.Offset += starts[s.ID]
	}
}

// InConversation returns the session of a list that has a conversation, and prefers one that runs.
func InConversation(list []sessions.Session, conversation string) (s sessions.Session, found bool) {
	for _, other := range list {
		if conversation != "" && other.Status.Conversation == conversation && (!found || alive(other) && !alive(s)) {
			s, found = other, true
		}
	}
	return s, found
}

// Resuming says which conversation to carry on with, and where if no session has it.
type Resuming struct {
	ConversationRef
	Dir string `json:"dir,omitempty"`
}

// Resume focuses the session that has a conversation, after waking, restarting or reopening it. With none, it starts one.
func (c *Conversations) Resume(ctx context.Context, r Resuming) (sessions.Session, error) {
	s, err := c.resume(ctx, r)
	if err != nil {
		return s, err
	}
	return s, c.terminals.Focus(ctx, string(s.ID))
}

func (c *Conversations) resume(ctx context.Context, r Resuming) (sessions.Session, error) {
	open, closed := c.state.Sessions.Get(), c.state.Closed.Get()
	owner, _ := InConversation(slices.Concat(open, closed), r.Conversation)
	id := cmp.Or(r.Session, owner.ID)
	s, listed := sessions.ByID(open, id)
	switch {
	case listed && !s.Status.Ended:
		return s, nil
	case listed:
		return c.sessions.Restart(ctx, Restarting{Session: id})
	case id != "":
		return c.sessions.Reopen(ctx, id)
	case r.Dir == "":
		return s, errors.New("its transcript does not say which folder it was held in")
	}
	source, err := c.locate(r.ConversationRef)
	if err != nil {
		return s, err
	}
	if err := agents.Of(source.Kind).CheckNotOpen(c.env(), source.Conversation); err != nil {
		return s, err
	}
	return c.sessions.Start(ctx, Start{Spec: sessions.Spec{Dir: r.Dir, Kind: source.Kind, Conversation: source.Conversation, Transcript: source.Path}})
}
