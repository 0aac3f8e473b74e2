package pulls

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"perch/internal/latest"
	"perch/internal/plain"
)

// A pull request is read less often the longer it has not changed, since every reading counts against the user's rate limit.
const (
	soonest       = 15 * time.Second
	whilePending  = time.Minute
	latestOpen    = 10 * time.Minute
	maxPerRequest = 50
)

// GitHub is the way to read pull requests.
type GitHub interface {
	// Account names the account that a session acts as. Sessions with the same one share requests.
	Account(session string) string
	// Query runs a GraphQL query as that session. A reply may come with an error.
	Query(ctx context.Context, session, host, query string) ([]byte, error)
}

// Poller keeps the standings of open sessions' pull requests fresh.
type Poller struct {
	store  *Store
	github GitHub
	clocks map[Ref]clock
}

// clock is when one pull request is read.
type clock struct {
	read  time.Time
	pause time.Duration
	cue   int
}

// NewPoller returns a Poller that does nothing until Run.
func NewPoller(store *Store, github GitHub) *Poller { return &Poller{store: store, github: github} }

// Run polls until ctx ends. Cues has a number for each open session, which changes
// when it may have pushed. With no open pull request it does nothing.
func (p *Poller) Run(ctx context.Context, cues latest.Reader[map[string]int]) {
	for ctx.Err() == nil {
		book, bookChanged := p.store.Book().Next()
		open, cued := cues.Next()
		var wake <-chan time.Time
		if live, due := p.schedule(book, open); len(live) > 0 && time.Until(due) > 0 {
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
func (p *Poller) schedule(book Book, cues map[string]int) (live []Pull, due time.Time) {
	clocks := map[Ref]clock{}
	for _, pull := range book.Pulls {
		cue, open := cues[pull.Session]
		c := p.clocks[pull.Ref]
		if cue != c.cue {
			c.cue, c.pause = cue, soonest
		}
		// One that was closed can be reopened, but only a cue is reason to look.
		if clocks[pull.Ref] = c; !open || pull.Standing.State == Merged || pull.Standing.State == Closed && c.pause != soonest {
			continue
		}
		if at := c.read.Add(c.pause); len(live) == 0 || at.Before(due) {
			due = at
		}
		live = append(live, pull)
	}
	p.clocks = clocks
	return live, due
}

// read asks about those that are due. The others of the same account ride along for free.
func (p *Poller) read(ctx context.Context, live []Pull) {
	type batch struct{ account, host string }
	batches := map[batch][]Pull{}
	for _, pull := range live {
		key := batch{p.github.Account(pull.Session), pull.Ref.Repo.Host}
		batches[key] = append(batches[key], pull)
	}
	isDue := func(pull Pull) bool { return time.Since(p.clocks[pull.Ref].read) >= p.clocks[pull.Ref].pause }
	for _, all := range batches {
		for pulls := range slices.Chunk(all, maxPerRequest) {
			if slices.ContainsFunc(pulls, isDue) {
				p.request(ctx, pulls, isDue)
			}
		}
	}
}

func (p *Poller) request(ctx context.Context, pulls []Pull, isDue func(Pull) bool) {
	refs := make([]Ref, len(pulls))
	for i, pull := range pulls {
		refs[i] = pull.Ref
	}
	reply, err := p.github.Query(ctx, pulls[0].Session, refs[0].Repo.Host, query(refs))
	if ctx.Err() != nil {
		return
	}
	found := standings(refs, reply)
	for _, pull := range pulls {
		now, ok := found[pull.Ref]
		if !ok {
			now = pull.Standing
			now.Fault = plain.Line(cmp.Or(err, errors.New("GitHub does not show it to this account")).Error(), 200)
		}
		c := p.clocks[pull.Ref]
		if isDue(pull) || now != pull.Standing {
			p.clocks[pull.Ref] = clock{read: time.Now(), pause: nextPause(c.pause, pull.Standing, now), cue: c.cue}
		}
		found[pull.Ref] = now
	}
	p.store.edit(func(b *Book) {
		for i, pull := range b.Pulls {
			b.Pulls[i].Standing = cmp.Or(found[pull.Ref], pull.Standing)
		}
	})
}

func nextPause(pause time.Duration, before, now Standing) time.Duration {
	switch {
	case now.Over():
		return latestOpen
	case now != before && now.Fault == "":
		return soonest
	case now.Checks == Pending && now.Fault == "":
		return min(2*max(pause, soonest), whilePending)
	}
	return min(2*max(pause, soonest), latestOpen)
}
