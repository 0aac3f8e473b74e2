package worktree

import (
	"errors"
	"maps"

	"perch/internal/tool/git"
)

// pending is a Request that a session waits for, with the fields that a Request leaves out of its JSON.
type pending struct {
	Request   Request      `json:"request"`
	Follow    git.Upstream `json:"follow,omitzero"`
	Foreign   bool         `json:"foreign,omitempty"`
	Workspace string       `json:"workspace,omitempty"`
}

// SaveRequest keeps what r.Session asks for, so that its start outlasts the app. It forgets the sessions that are not known.
func (s *Store) SaveRequest(r Request, known func(session string) bool) error {
	return s.file.Change(func(content *saved) error {
		maps.DeleteFunc(content.Pending, func(session string, _ pending) bool { return !known(session) })
		if content.Pending == nil {
			content.Pending = map[string]pending{}
		}
		content.Pending[r.Session] = pending{Request: r, Follow: r.Follow, Foreign: r.Foreign, Workspace: r.Workspace}
		return nil
	})
}

// SavedRequest returns what a session asked for.
func (s *Store) SavedRequest(session string) (Request, error) {
	if err := s.file.Reread(); err != nil {
		return Request{}, err
	}
	p, found := s.file.Current().Get().Pending[session]
	if !found {
		return Request{}, errors.New("it is not known which branch it was to have; start a new session")
	}
	r := p.Request
	r.Session, r.Follow, r.Foreign, r.Workspace = session, p.Follow, p.Foreign, p.Workspace
	return r, nil
}
