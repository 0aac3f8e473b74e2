package app

import (
	"context"
	"sync"

	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/keeper"
)

// openBoards comes after the sessions and workspaces are loaded.
func (p parts) openBoards(ctx context.Context, background *sync.WaitGroup, a *service.Actions) {
	p.boards.Open()
	background.Go(func() { a.KeepCards(ctx) })
	a.Report("drafts", a.Drafts().Load(), "Half-written text may be missing.")
	background.Go(func() { a.KeepDrafts(ctx) })
}

// adviser hands each of a keeper's questions to the feature that has an opinion on it.
func adviser(a *service.Actions) sessions.Adviser {
	return func(ctx context.Context, id sessions.ID, q keeper.Question) string {
		switch q.About {
		case keeper.AboutPrompt:
			return a.GuardTyped(ctx, id, q.Text)
		case keeper.AboutStart:
			return a.BriefSession(id)
		case keeper.AboutStop:
			return a.GuardStop(ctx, id)
		}
		return ""
	}
}
