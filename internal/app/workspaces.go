package app

import (
	"context"
	"slices"
	"sync"

	"perch/internal/service"
	"perch/sessions"
)

// openWorkspaces comes after the sessions are loaded, and before any is launched.
func (p parts) openWorkspaces(ctx context.Context, background *sync.WaitGroup, a *service.Actions) {
	folders := map[string]string{}
	for _, s := range slices.Concat(a.Sessions().Get(), a.Closed().Get()) {
		folders[string(s.ID)] = s.Dir
	}
	p.workspaces.Load(folders, p.knows)
	a.OpenWorktrees()
	background.Go(func() { a.KeepNotes(ctx) })
	background.Go(func() { a.KeepOffers(ctx) })
}

func (p parts) restore(ctx context.Context) {
	// An app that is ending may still launch one, which must not go without its account for that.
	forget := p.identities.ReadAhead(context.WithoutCancel(ctx), p.sessions.List().Get(), p.env)
	defer forget()
	p.sessions.Restore(ctx)
}

// knows is the one rule by which anything kept for a session is pruned.
func (p parts) knows(session string) bool { return p.sessions.Knows(sessions.ID(session)) }
