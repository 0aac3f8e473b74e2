package service

import (
	"context"
	"fmt"
	"strings"

	"perch/internal/feature/github"
	"perch/sessions"
	"perch/sessions/agent"
)

// PullFeedback reads the failing checks of that version of a pull request, and its unresolved review comments.
func (g *GitHub) PullFeedback(ctx context.Context, r PullVersion) (github.Feedback, error) {
	repo, err := g.repository(ctx, r.Workspace)
	if err != nil {
		return github.Feedback{}, err
	}
	return repo.Feedback(ctx, r.Pull)
}

// SentFix is where a pull request's feedback went.
type SentFix struct {
	Session  sessions.ID    `json:"session"`
	Delivery agent.Delivery `json:"delivery"`
	// Missing has a sentence for each part that could not be read, and so was not sent.
	Missing []string `json:"missing,omitempty"`
}

// FixPull sends a pull request's failing checks and unresolved review comments to its session, as one prompt.
func (g *GitHub) FixPull(ctx context.Context, r Numbered) (SentFix, error) {
	repo, err := g.repository(ctx, r.Workspace)
	if err != nil {
		return SentFix{}, err
	}
	p, err := repo.Pull(ctx, r.Number)
	if err != nil {
		return SentFix{}, err
	}
	owner, found := g.state.PullSession(r.Workspace, p.Pull)
	switch {
	case p.State != "open":
		return SentFix{}, fmt.Errorf("#%d is %s", p.Number, p.State)
	case !found:
		return SentFix{}, fmt.Errorf("#%d has no session; start one on it first, as with perch pr start %[1]d", p.Number)
	}
	feedback, err := repo.Feedback(ctx, p.Pull)
	switch {
	case err != nil:
		return SentFix{}, err
	case feedback.Empty() && len(feedback.Missing) > 0:
		return SentFix{}, fmt.Errorf("nothing was sent. %s", strings.Join(feedback.Missing, " "))
	case feedback.Empty():
		return SentFix{}, fmt.Errorf("#%d has no failing check and no unresolved review comment", p.Number)
	}
	delivery, err := g.sending.deliver(ctx, Message{owner.ID, feedback.Prompt(p.Pull)}, false)
	return SentFix{owner.ID, delivery, feedback.Missing}, err
}
