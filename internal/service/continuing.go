package service

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"perch/sessions"
	"perch/sessions/status"
)

const continuePrompt = "Your last turn was cut off before it finished. Check how far you got, and continue from there."

// Continue tells a session whose turn was cut off to go on. It starts one that has ended or sleeps.
func (svc *Sending) Continue(ctx context.Context, id sessions.ID) error {
	unlock, err := svc.continuing.Lock(ctx, string(id)) // so that a second click finds the turn taken up
	if err != nil {
		return err
	}
	defer unlock()
	s, err := svc.state.Session(id)
	switch {
	case err != nil:
		return err
	case s.CutOff && !s.Can().Resume:
		return fmt.Errorf("a command cannot be continued; perch restart %s runs it again", s.ID)
	case !s.CutOff:
		return errors.New("its last turn was not cut off")
	case !s.CanContinue():
		return errors.New("a prompt already waits to be sent to it")
	case s.Status.Ended && s.Status.State != status.Asleep:
		if err := svc.sessions.restart(ctx, s.ID); err != nil {
			return err
		}
	}
	if _, err := svc.deliver(ctx, Message{s.ID, continuePrompt}, false); err != nil {
		return err
	}
	return svc.manager.DismissCutOff(s.ID)
}

// ContinueAll is Continue for every session of this machine that can. One failure stops no other.
func (svc *Sending) ContinueAll(ctx context.Context) (Continued, error) {
	list := svc.manager.List().Get()
	failures := make([]error, len(list))
	var sending sync.WaitGroup
	for i, s := range list {
		if s.CanContinue() {
			sending.Go(func() { failures[i] = svc.Continue(ctx, s.ID) })
		}
	}
	sending.Wait()
	var result Continued
	for i, s := range list {
		if failures[i] != nil {
			result.Failures = append(result.Failures, s.Name+": "+failures[i].Error())
		} else if s.CanContinue() {
			result.Sessions = append(result.Sessions, s.ID)
		}
	}
	return result, nil
}

// Continued is what came of a ContinueAll.
type Continued struct {
	Sessions []sessions.ID `json:"sessions"`
	// Failures has a line for each session that could not be continued.
	Failures []string `json:"failures,omitempty"`
}

// Err is the Failures as one error, or nil.
func (c Continued) Err() error {
	var all []error
	for _, failure := range c.Failures {
		all = append(all, errors.New(failure))
	}
	return errors.Join(all...)
}

// DismissCutOff leaves a turn that was cut off as it is, and takes the mark away.
func (svc *Sessions) DismissCutOff(_ context.Context, id sessions.ID) error {
	return svc.manager.DismissCutOff(id)
}

// MarkUnread has a session at rest show as finished, until the user goes to it.
func (svc *Sessions) MarkUnread(_ context.Context, id sessions.ID) error {
	return svc.manager.MarkUnread(id)
}
