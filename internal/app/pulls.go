package app

import (
	"context"
	"maps"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/feature/github/pullowner"
	"perch/internal/service"
	"perch/sessions"
)

// runPulls keeps the standing of sessions' pull requests fresh until ctx ends.
func (p parts) runPulls(ctx context.Context, background *sync.WaitGroup, a *service.Actions) {
	report := func(err error) {
		a.Report("pull requests", err, "Tiles may lack pull requests that their sessions made.")
	}
	report(p.pulls.Load())
	var cues latest.Value[map[string]int]
	background.Go(func() { p.pulls.Save(ctx, report) })
	background.Go(func() { pullowner.NewPoller(p.pulls, asSessions{a}).Run(ctx, &cues) })
	background.Go(func() {
		for list := range a.Sessions().Watch(ctx) {
			steps := map[string]int{}
			for _, s := range list {
				steps[string(s.ID)] = cues.Get()[string(s.ID)]
				if !s.Status.State.Busy() { // a turn's pushes are looked into once, when it is over
					steps[string(s.ID)] = s.Status.Steps
				}
			}
			if !maps.Equal(steps, cues.Get()) {
				cues.Set(steps)
				p.pulls.Keep(p.knows)
			}
		}
	})
}

func (p parts) bindPull(a *service.Actions, id sessions.ID, url string) {
	if ref, owned := p.pulls.Bind(string(id), url); owned {
		_ = a.AddPin(id, url, ref.String()) // Bind takes only web addresses, which is all that it checks
	}
}

// asSessions reads GitHub with gh, as each session's workspace would.
type asSessions struct{ a *service.Actions }

func (g asSessions) Account(session string) string {
	return g.a.Membership().Get().Due(session).Account.String()
}

func (g asSessions) Query(ctx context.Context, session, host, query string) ([]byte, error) {
	return g.a.QueryGitHub(ctx, sessions.ID(session), host, query)
}
