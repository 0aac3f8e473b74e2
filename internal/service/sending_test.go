package service

import (
	"context"
	"strings"
	"testing"

	"perch/internal/base/latest"
	"perch/internal/feature/github/pullowner"
	"perch/sessions"
	"perch/sessions/agent"
)

func TestAHeldPromptWithImagesStaysWhereItIs(t *testing.T) {
	s := newServices(t, nil, nil)
	s.State.Sessions = latest.Of([]sessions.Session{{ID: "here"}, {ID: "there"}})
	held := pullowner.HeldPrompt{Session: "here", Owner: "there", Prompt: "[Image #1] is what #418 does", Typed: true}
	s.Sending.owners.Hold(held)
	for _, send := range []func(context.Context, pullowner.HeldPrompt) (agent.Delivery, error){s.Sending.SendThere, s.Sending.SendHere} {
		_, err := send(t.Context(), held)
		if _, still := s.State.PullOwners.Get().HeldIn("here"); !still || err == nil || !strings.Contains(err.Error(), "images") {
			t.Errorf("still held: %t; %v", still, err)
		}
	}
}
