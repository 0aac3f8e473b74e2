package service

import (
	"context"

	"perch/sessions"
	"perch/sessions/decision"
)

// Requests shows and answers what agents ask permission for.
type Requests struct {
	state   *State
	manager *sessions.Manager
}

// Item is one of a session's requests or queued prompts.
type Item struct {
	Session sessions.ID `json:"session"`
	ID      string      `json:"id"`
}

// Show returns all that there is to see of a request.
func (r *Requests) Show(ctx context.Context, request Item) (decision.Request, error) {
	s, err := r.state.Session(request.Session)
	if err != nil {
		return decision.Request{}, err
	}
	asked, err := r.manager.Address(s.ID).Asked(ctx, request.ID)
	if err != nil {
		return decision.Request{}, err
	}
	return s.Agent().Describe(asked), nil
}

// RequestAnswer is an answer to one request.
type RequestAnswer struct {
	Request Item            `json:"request"`
	Answer  decision.Answer `json:"answer"`
}

// Answer settles a request. It fails if that one is settled already, whatever has taken its place.
func (r *Requests) Answer(ctx context.Context, a RequestAnswer) error {
	return r.manager.Address(a.Request.Session).Answer(ctx, a.Request.ID, a.Answer)
}
