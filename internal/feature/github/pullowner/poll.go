package pullowner

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"perch/internal/base/latest"
	"perch/internal/feature/github"
)

// A pull request is read less often the longer it has not changed, since every reading counts against the user's rate limit.
const (
	minInterval     = 15 * time.Second
	pendingInterval = time.Minute
	maxInterval     = 10 * time.Minute
	maxPerRequest   = 50
)

// GitHub is the way to read pull requests.
type GitHub interface {
	// Account names the account that a session acts as. Sessions with the same one share requests.
	Account(session string) string
	// Query runs a GraphQL query as that session. A reply may come with an error, which is a github.Error.
	Query(ctx context.Context, session, host, query string) ([]byte, error)
}

// Poller keeps the summaries of open sessions' pull requests fresh.
type Poller struct {
	store    *Store
	github   GitHub
	states   map[Ref]pollState
	throttle github.Throttle
}

// pollState is when one pull request is read.
type pollState struct {
	read     time.Time
	interval time.Duration
	refresh  int
	until    time.Time // GitHub asked not to be called sooner
}

func (c pollState) due() time.Time {
	if at := c.read.Add(c.interval); at.After(c.until) {
		return at
	}
	return c.until
}

// NewPoller returns a Poller that does nothing until Run.
func NewPoller(store *Store, github GitHub) *Poller { return &Poller{store: store, github: github} }

// Run polls until ctx ends. refreshes has a counter for each open session, which
// changes when the session may have pushed. With no open pull request it does nothing.
func (p *Poller) Run(ctx context.Context, refreshes latest.Reader[map[string]int]) {
	for ctx.Err() == nil {
		snapshot, bookChanged := p.store.Snapshot().Next()
		open, cued := refreshes.Next()
		var wake <-chan time.Time
		if live, due := p.schedule(snapshot, open); len(live) > 0 && time.Until(due) > 0 {
			wake = time.After(time.Until(due))
		} else if len(live) > 0 {
			p.read(ctx, live)
			continue
		}
		select {
		case <-wake:
		case <-bookChanged:
		case <-cued:
		case <-ctx.Done():
		}
	}
}

// schedule returns the pull requests worth reading, and when the first of them is due.
func (p *Poller) schedule(snapshot Snapshot, refreshes map[string]int) (live []Pull, due time.Time) {
	clocks := map[Ref]pollState{}
	for _, pull := range snapshot.Pulls {
		refresh, open := refreshes[pull.Session]
		c := p.states[pull.Ref]
		if refresh != c.refresh {
			c.refresh, c.interval = refresh, minInterval
		}
		// A closed one can be reopened, but is read again only on a refresh.
		clocks[pull.Ref] = c
		if !open || pull.Summary.State == Merged || pull.Summary.State == Closed && c.interval != minInterval {
			continue
		}
		if at := c.due(); len(live) == 0 || at.Before(due) {
			due = at
		}
		live = append(live, pull)
	}
	p.states = clocks
	return live, due
}

// read asks about those that are due. The account's other pull requests go in the same
// request, at no extra cost.
func (p *Poller) read(ctx context.Context, live []Pull) {
	type batch struct{ account, host string }
	batches := map[batch][]Pull{}
	for _, pull := range live {
		key := batch{p.github.Account(pull.Session), pull.Ref.Repo.Host}
		batches[key] = append(batches[key], pull)
	}
	for key, all := range batches {
		// One pull request may be too much for GitHub. If the next is as well, it is down.
		for n, failed := 0, false; len(all) > 0 && ctx.Err() == nil; all = all[n:] {
			n, failed = p.request(ctx, key.account+" "+key.host, all, failed)
		}
	}
}

func (p *Poller) isDue(pull Pull) bool { return !time.Now().Before(p.states[pull.Ref].due()) }

// request reads as many from the start of a batch as GitHub manages at once, and returns how many it is done with.
func (p *Poller) request(ctx context.Context, batch string, all []Pull, lastFailed bool) (n int, failed bool) {
	var pulls []Pull
	var found map[Ref]Summary
	failure := github.AsError(p.throttle.FitPage(batch, min(len(all), maxPerRequest), func(size int) error {
		pulls, found = all[:size], nil
		if !slices.ContainsFunc(pulls, p.isDue) {
			return nil
		}
		reply, err := p.github.Query(ctx, pulls[0].Session, pulls[0].Ref.Repo.Host, query(pulls))
		found = parseSummaries(pulls, reply, err)
		return err
	}))
	if found == nil || ctx.Err() != nil {
		return len(pulls), lastFailed
	}
	var until time.Time
	failed = failure != nil && failure.Kind != github.NotFound && len(pulls) == 1
	if failed && lastFailed || failure != nil && !failure.Until.IsZero() { // the rest would be refused too
		maps.Copy(found, parseSummaries(all[len(pulls):], nil, failure))
		pulls, until = all, failure.Until
	}
	for _, pull := range pulls {
		c, now := p.states[pull.Ref], found[pull.Ref]
		if p.isDue(pull) || now != pull.Summary {
			c.read, c.interval = time.Now(), nextInterval(c.interval, pull.Summary, now)
		}
		c.until = until
		p.states[pull.Ref] = c
	}
	p.store.edit(func(b *Snapshot) {
		for i, pull := range b.Pulls {
			if pull.Summary.State != Merged { // a merge is newer than a reading that was under way
				b.Pulls[i].Summary = cmp.Or(found[pull.Ref], pull.Summary)
			}
		}
	})
	return len(pulls), failed
}

func nextInterval(pause time.Duration, before, now Summary) time.Duration {
	switch {
	case now.Ended():
		return maxInterval
	case now != before && now.Error == "":
		return minInterval
	case (now.Checks == Pending || now.Queued) && now.Error == "":
		return min(2*max(pause, minInterval), pendingInterval)
	}
	return min(2*max(pause, minInterval), maxInterval)
}
