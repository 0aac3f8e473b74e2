package app

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"perch/internal/actions"
	"perch/internal/github"
	"perch/internal/latest"
	"perch/internal/pulls"
	"perch/sessions"
)

// runPulls keeps the standing of sessions' pull requests fresh until ctx ends.
func (p parts) runPulls(ctx context.Context, background *sync.WaitGroup, a *actions.Actions) {
	report := func(err error) {
		a.Report("pull requests", err, "Tiles may lack pull requests that their sessions made.")
	}
	report(p.pulls.Load())
	var cues latest.Value[map[string]int]
	background.Go(func() { p.pulls.Save(ctx, report) })
	background.Go(func() { pulls.NewPoller(p.pulls, asSessions{a}).Run(ctx, &cues) })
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

func (p parts) bindPull(a *actions.Actions, id sessions.ID, url string) {
	if ref, owned := p.pulls.Bind(string(id), url); owned {
		_ = a.AddPin(id, url, ref.String()) // Bind takes only web addresses, which is all that it checks
	}
}

// asSessions reads GitHub with gh, as each session's workspace would.
type asSessions struct{ a *actions.Actions }

func (g asSessions) account(session string) github.Account {
	return g.a.Membership().Get().Due(session).Account
}

func (g asSessions) Account(session string) string { return g.account(session).String() }

func (g asSessions) Query(ctx context.Context, session, host, query string) ([]byte, error) {
	sites, err := g.a.Sites(g.account(session))
	if err != nil {
		return nil, err
	}
	if !slices.Contains(sites, host) { // the host is a session's word
		return nil, fmt.Errorf("the session has no account on %s", host)
	}
	body, err := json.Marshal(struct {
		Query string `json:"query"`
	}{query})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	return g.a.RunGH(ctx, actions.GHCall{
		Session: sessions.ID(session), Args: []string{"api", "graphql", "--hostname", host, "--input", "-"}, Stdin: body,
	})
}
