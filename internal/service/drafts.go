package service

import (
	"context"

	"perch/internal/feature/drafts"
	"perch/sessions"
)

// Drafts is what the user has typed and not yet saved or sent. It does no I/O.
func (a *Actions) Drafts() *drafts.Store { return a.config.Drafts }

// KeepDrafts saves the drafts, which have been loaded, until ctx ends.
func (a *Actions) KeepDrafts(ctx context.Context) {
	a.Drafts().Prune(func(session string) bool { return a.sessions.Knows(sessions.ID(session)) })
	a.Drafts().Save(ctx, func(err error) {
		a.Report("drafts", err, "Until this is mended, half-written text is lost when Perch quits.")
	})
}
