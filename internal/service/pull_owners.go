package service

import (
	"context"
	"maps"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/feature/browser"
	"perch/internal/feature/github/pullowner"
	"perch/sessions"
)

// PullOwners knows which session made which pull request, and keeps the status of each fresh.
type PullOwners struct {
	state    *State
	store    *pullowner.Store
	manager  *sessions.Manager
	github   *GitHub
	browser  *browser.Browser
	problems *Problems

	// pushes counts those made from Perch.
	pushes latest.Value[int]
}

func (o *PullOwners) start(ctx context.Context, group *sync.WaitGroup) {
	report := func(err error) {
		o.problems.report("pull requests", err, "Tiles may lack pull requests that their sessions made.")
	}
	report(o.store.Load())
	var stepsAtRest latest.Value[map[string]int]
	group.Go(func() { o.store.Save(ctx, report) })
	group.Go(func() { o.followBranches(ctx) })
	group.Go(func() { pullowner.NewPoller(o.store, o).Run(ctx, &stepsAtRest) })
	group.Go(func() {
		for range latest.Changes(ctx, o.state.Sessions, &o.pushes) {
			steps := map[string]int{}
			for _, s := range o.state.Sessions.Get() {
				steps[string(s.ID)] = stepsAtRest.Get()[string(s.ID)]
				if !s.Status.State.Busy() { // a turn's pushes are looked into once, when it is over
					steps[string(s.ID)] = s.Status.Steps + o.pushes.Get()
				}
			}
			if !maps.Equal(steps, stepsAtRest.Get()) {
				stepsAtRest.Set(steps)
				o.store.Prune(knownTo(o.manager))
			}
		}
	})
}

// bind gives a pull request to a session, and pins its page there.
func (o *PullOwners) bind(id sessions.ID, url string) {
	if ref, owned := o.store.Bind(string(id), url); owned {
		_ = o.browser.OfferPin(string(id), url, ref.String()) // Bind takes only web addresses, which is all that it checks
	}
}

// Account is who the poller reads a session's pull requests as.
func (o *PullOwners) Account(session string) string {
	return o.state.Membership.Get().NextLaunch(session).Account.String()
}

// Query runs the poller's query as a session's account.
func (o *PullOwners) Query(ctx context.Context, session, host, query string) ([]byte, error) {
	return o.github.queryAs(ctx, sessions.ID(session), host, query)
}
