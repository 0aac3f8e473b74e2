package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"perch/internal/base/match"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/history"
	"perch/sessions/launch"
	"perch/sessions/search"
)

// Conversations reads, searches and resumes what was said in any session on the machine, in Perch or not. Reading wakes none.
type Conversations struct {
	state     *State
	manager   *sessions.Manager
	sessions  *Sessions
	terminals *Terminals
	problems  *Problems
	env       func() launch.Env
	index     *search.Index
}

// ConversationRef names all that was said in a session, open or closed, or else any one conversation by its id.
type ConversationRef struct {
	Session      sessions.ID `json:"session,omitempty"`
	Conversation string      `json:"conversation,omitempty"`
	// Transcript chooses between copies of a conversation.
	Transcript string `json:"transcript,omitempty"`
}

// errNothingSaid is for a session whose agent has yet to write a transcript.
var errNothingSaid = errors.New("nothing has been said in it yet")

// HasHistory reports whether a session's agent keeps a conversation that can be read.
func HasHistory(s sessions.Session) bool {
	_, has := s.Agent().(agent.Transcripts)
	return has
}

func (c *Conversations) session(id sessions.ID) (sessions.Session, error) {
	if s, closed := c.manager.FindClosed(id); closed {
		return s, nil
	}
	return c.state.Session(id)
}

// sources returns every agent's transcripts. They are good even with an error.
func (c *Conversations) sources() (all []search.Source, failure error) {
	known := slices.Concat(c.state.Sessions.Get(), c.state.Closed.Get())
	for _, a := range agents.All {
		format, has := a.(agent.Transcripts)
		if !has {
			continue
		}
		var paths []string
		for _, s := range known {
			if s.Agent().Kind() == a.Kind() && s.Status.Transcript != "" {
				paths = append(paths, s.Status.Transcript)
			}
		}
		found, err := format.ListTranscripts(c.env(), paths)
		failure = cmp.Or(failure, err)
		for _, t := range found {
			all = append(all, search.Source{Transcript: t, Kind: a.Kind(), Format: format})
		}
	}
	return all, failure
}

// located is where the transcripts of a ConversationRef are. Path is empty if the present conversation has none yet.
type located struct {
	search.Source
	// earlier are the paths of those that a session has left, as far as they still exist.
	earlier []string
}

func (l located) open() (*history.File, error) {
	switch {
	case l.Path != "":
		return history.Open(l.Format, slices.Concat(l.earlier, []string{l.Path})...)
	case len(l.earlier) > 0:
		return history.Open(l.Format, l.earlier...)
	}
	return nil, errNothingSaid
}

func (c *Conversations) locate(ref ConversationRef) (located, error) {
	if ref.Session != "" {
		return c.locateSession(ref.Session)
	}
	all, err := c.sources()
	i := slices.IndexFunc(all, func(s search.Source) bool { return s.Path == ref.Transcript })
	if i < 0 {
		i = slices.IndexFunc(all, func(s search.Source) bool { return s.Conversation == ref.Conversation })
	}
	switch {
	case i >= 0:
		return located{Source: all[i]}, nil
	case ref.Transcript != "":
		return located{}, cmp.Or(err, agent.ErrNoConversation)
	}
	return located{}, cmp.Or(err, fmt.Errorf("there is no session or conversation %q", ref.Conversation))
}

func (c *Conversations) locateSession(id sessions.ID) (l located, _ error) {
	s, err := c.session(id)
	if err != nil {
		return l, err
	}
	a := s.Agent()
	format, has := a.(agent.Transcripts)
	if !has {
		return l, fmt.Errorf("%q runs a program that keeps no conversation; perch screen shows its terminal", s.Name)
	}
	l.Conversation, l.Kind, l.Format = s.Status.Conversation, a.Kind(), format
	if path, found := a.FindTranscript(c.env(), s.Status.Conversation, s.Status.Transcript); found {
		l.Path = path
	} else if s.Said {
		return l, agent.ErrNoConversation
	}
	for _, t := range s.Earlier {
		if path, found := a.FindTranscript(c.env(), t.Conversation, t.Path); found {
			l.earlier = append(l.earlier, path)
		}
	}
	return l, nil
}

func (c *Conversations) open(ref ConversationRef) (*history.File, error) {
	l, err := c.locate(ref)
	if err != nil {
		return nil, err
	}
	return l.open()
}

// Side says which page an offset stands for.
type Side string

// The sides.
const (
	Before Side = "before"
	After  Side = "after"
	Around Side = "around"
)

// HistoryEnd is an offset past the end of any transcript.
const HistoryEnd = 1 << 53

// HistoryQuery asks for a page of a conversation.
type HistoryQuery struct {
	ConversationRef
	Side   Side  `json:"side"`
	Offset int64 `json:"offset"`
}

// Read returns a page, which is empty if nothing has been said.
func (c *Conversations) Read(ctx context.Context, q HistoryQuery) (history.Page, error) {
	file, err := c.open(q.ConversationRef)
	if errors.Is(err, errNothingSaid) {
		return history.Page{Last: true}, nil
	}
	if err != nil {
		return history.Page{}, err
	}
	defer file.Close()
	switch q.Side {
	case After:
		return file.After(ctx, q.Offset)
	case Around:
		return file.Around(ctx, q.Offset)
	}
	return file.Before(ctx, q.Offset)
}

// FindQuery asks where a phrase is in a conversation, from an offset on.
type FindQuery struct {
	ConversationRef
	Phrase string `json:"phrase"`
	From   int64  `json:"from"`
}

// FindResult is a batch of matches, newest first, or else the end of the search.
type FindResult struct {
	Matches []history.Match `json:"matches,omitempty"`
	// Done comes with End, from which to look again once the conversation has grown, or with an Error.
	Done  bool   `json:"done,omitempty"`
	End   int64  `json:"end,omitempty"`
	Error string `json:"error,omitempty"`
}

// Find yields the matches in one conversation, tool calls included.
func (c *Conversations) Find(ctx context.Context, q FindQuery) iter.Seq[FindResult] {
	return func(yield func(FindResult) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		last := FindResult{Done: true}
		file, err := c.open(q.ConversationRef)
		if err == nil {
			defer file.Close()
			last.End, err = file.Find(ctx, match.Phrase(q.Phrase), q.From, func(matches []history.Match) {
				if ctx.Err() == nil && !yield(FindResult{Matches: matches}) {
					cancel()
				}
			})
		}
		if err != nil && !errors.Is(err, errNothingSaid) {
			last.Error = err.Error()
		}
		if ctx.Err() == nil {
			yield(last)
		}
	}
}
