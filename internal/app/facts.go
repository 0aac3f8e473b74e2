package app

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"perch/internal/base/latest"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/agent/claude/transcript"
	"perch/sessions/launch"
	"perch/sessions/status"
)

const (
	// Claude writes a step's last lines some time after its hook, so transcripts
	// are looked at again, at doubling intervals within these, before coming to rest.
	firstRecheck = 250 * time.Millisecond
	lastRecheck  = 16 * time.Second
	// maxReaders keeps a start with many long transcripts from taking every core.
	maxReaders = 2
)

// moment is as much of a session as says that its files may have changed.
type moment struct {
	dir, conversation, transcript string
	window, steps                 int
	state                         status.State
	// lookedAt catches the user's own edits, of which no hook tells.
	lookedAt bool
}

func momentOf(s sessions.Session, lookedAt sessions.ID) moment {
	return moment{
		dir: cmp.Or(s.Status.Cwd, s.Dir), conversation: s.Status.Conversation, transcript: s.Status.Transcript,
		window: s.Status.ContextWindow, steps: s.Status.Steps, state: s.Status.State, lookedAt: s.ID == lookedAt,
	}
}

// cue tells a follower to look again.
type cue struct {
	moment
	conversations []string
}

// follower is the pair of goroutines that find out one session's facts.
type follower struct {
	cues     latest.Value[cue]
	checkout latest.Value[git.Status]
	usage    latest.Value[transcript.Usage]
	stop     context.CancelFunc
}

func (f *follower) facts() service.Facts {
	checkout, usage := f.checkout.Get(), f.usage.Get()
	return service.Facts{
		Branch: checkout.Branch, Dirty: checkout.Dirty, Added: checkout.Added, Removed: checkout.Removed,
		ContextPercent: usage.PercentOf(f.cues.Get().window), Tokens: usage.Tokens,
	}
}

// gatherer has a follower for each session.
type gatherer struct {
	parts
	monitor   *git.Monitor
	history   *transcript.History
	readers   chan struct{}
	found     latest.Value[struct{}] // set whenever a follower has news
	followers map[sessions.ID]*follower
	running   sync.WaitGroup
}

// gatherFacts keeps the sessions' facts up to date until ctx ends. At rest it does nothing.
func (p parts) gatherFacts(ctx context.Context, home persist.Home, a *service.Actions) {
	g := gatherer{
		parts: p, monitor: git.NewMonitor(p.readCheckout, p.log), history: p.openHistory(home),
		readers: make(chan struct{}, maxReaders),
	}
	if err := g.monitor.Watch(); err != nil {
		p.log.Warn("commits show only when a session works or is looked at", "error", err)
	}
	defer g.monitor.Close()
	defer g.running.Wait()
	watchedFile{g.history.File(), "token totals may leave out earlier conversations"}.followState(ctx, &g.running, a)
	for ctx.Err() == nil {
		list, listChanged := a.Sessions().Next()
		lookedAt, lookChanged := a.LookedAt().Next()
		_, found := g.found.Next()
		g.follow(ctx, list, lookedAt)
		if facts := g.facts(); !maps.Equal(facts, a.Facts().Get()) {
			a.SetFacts(facts)
		}
		select {
		case <-listChanged:
		case <-lookChanged:
		case <-found:
		case <-ctx.Done():
		}
	}
}

func (p parts) readCheckout(ctx context.Context, c git.Checkout) (git.Status, error) {
	program, err := service.FindGit(p.env())
	if err != nil {
		return git.Status{}, err
	}
	return program.Status(ctx, c)
}

func (p parts) openHistory(home persist.Home) *transcript.History {
	history := transcript.NewHistory(filepath.Join(home.State, "conversations.json"))
	history.Load(p.knows)
	return history
}

// follow cues the followers of the sessions that have moved on, and stops those of the ones that are gone.
func (g *gatherer) follow(ctx context.Context, list []sessions.Session, lookedAt sessions.ID) {
	followers := make(map[sessions.ID]*follower, len(list))
	for _, s := range list {
		f, now := g.followers[s.ID], momentOf(s, lookedAt)
		if f == nil {
			f = g.start(ctx, g.cue(s.ID, now))
		} else if now != f.cues.Get().moment {
			f.cues.Set(g.cue(s.ID, now))
		}
		followers[s.ID] = f
	}
	for id, f := range g.followers {
		if followers[id] == nil {
			f.stop()
		}
	}
	g.followers = followers
}

func (g *gatherer) cue(id sessions.ID, now moment) cue {
	conversations, err := g.history.Enter(string(id), now.conversation)
	if err != nil {
		g.log.Warn("conversation not remembered", "session", id, "error", err)
	}
	return cue{now, conversations}
}

func (g *gatherer) start(ctx context.Context, first cue) *follower {
	ctx, stop := context.WithCancel(ctx)
	f := &follower{stop: stop}
	f.cues.Set(first)
	g.running.Go(func() { g.followCheckout(ctx, f) })
	g.running.Go(func() { g.followTranscripts(ctx, f) })
	return f
}

func (g *gatherer) facts() map[sessions.ID]service.Facts {
	facts := make(map[sessions.ID]service.Facts, len(g.followers))
	for id, f := range g.followers {
		facts[id] = f.facts()
	}
	return facts
}

func (g *gatherer) followCheckout(ctx context.Context, f *follower) {
	release := func() {}
	for ctx.Err() == nil {
		cue, cued := f.cues.Next()
		checkout, releaseNext := g.monitor.Follow(cue.dir)
		release() // only now, so that the same checkout keeps its status
		release = releaseNext
		g.relay(ctx, checkout, &f.checkout, cued)
	}
	release()
}

func (g *gatherer) relay(ctx context.Context, from latest.Reader[git.Status], to *latest.Value[git.Status], until <-chan struct{}) {
	for {
		checkout, changed := from.Next()
		to.Set(checkout)
		g.found.Set(struct{}{})
		select {
		case <-changed:
		case <-until:
			return
		case <-ctx.Done():
			return
		}
	}
}

func (g *gatherer) followTranscripts(ctx context.Context, f *follower) {
	meter := agents.Default().NewMeter(func() (launch.Env, string) { return g.env(), f.cues.Get().transcript })
	for interval := firstRecheck; ; {
		select {
		case <-time.After(firstRecheck): // so that a burst of cues is one reading
		case <-ctx.Done():
			return
		}
		cue, cued := f.cues.Next()
		g.measure(ctx, meter, cue.conversations, &f.usage)
		var recheck <-chan time.Time
		if interval <= lastRecheck && len(cue.conversations) > 0 {
			recheck = time.After(interval)
		}
		select {
		case <-cued:
			interval = firstRecheck
		case <-recheck:
			interval *= 2
		case <-ctx.Done():
		}
	}
}

func (g *gatherer) measure(ctx context.Context, meter agent.Meter, conversations []string, to *latest.Value[transcript.Usage]) {
	select {
	case g.readers <- struct{}{}:
		defer func() { <-g.readers }()
	case <-ctx.Done():
		return
	}
	usage, err := meter.Read(conversations)
	if err != nil {
		g.log.Debug("transcript not read", "error", err)
	}
	to.Set(usage)
	g.found.Set(struct{}{})
}
