package app

import (
	"context"
	"sync"

	"perch/internal/service"
)

// openPrompts comes after the sessions and workspaces are loaded. Nothing runs until the scheduler is served.
func (p parts) openPrompts(ctx context.Context, background *sync.WaitGroup, a *service.Actions) {
	_ = p.prompts.Reread() // the files' Faults are watched
	_ = a.OpenSchedules()
	background.Go(func() { a.FollowPrompts(ctx) })
	background.Go(func() {
		for range a.Sessions().Watch(ctx) {
			p.scheduler.Observe()
		}
	})
}
