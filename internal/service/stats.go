package service

import (
	"context"
	"log/slog"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"perch/internal/base/latest"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// Stats is what a session's checkout, transcripts and processes tell of it. What is unknown is zero.
type Stats struct {
	// Branch is the short hash when HEAD is detached.
	Branch string
	Dirty  bool
	// Added and Removed count lines from where the branch left the default one to the working tree.
	Added, Removed int
	Position       git.Position
	ContextPercent int
	// Tokens covers every conversation that the session has had, with their subagents.
	Tokens agent.Tokens
	// Ports are the TCP ports on which it or its children listen, in order.
	Ports []int
	Check Check
}

const (
	// An agent writes a step's last lines some time after its hook, so transcripts are
	// looked at again, at doubling intervals within these, and then no more.
	firstRecheck = 250 * time.Millisecond
	lastRecheck  = 16 * time.Second
	// maxReaders keeps a start with many long transcripts from taking every core.
	maxReaders = 2
)

// changeKey is the fields of a session whose change means that its files may have changed.
type changeKey struct {
	dir, working, conversation, transcript string
	window, steps                          int
	state                                  status.State
	// focused catches the user's own edits, of which no hook tells.
	focused bool
}

func changeKeyOf(s sessions.Session, focused sessions.ID) changeKey {
	return changeKey{
		dir: s.Dir, working: s.Status.Cwd, conversation: s.Status.Conversation, transcript: s.Status.Transcript,
		window: s.Status.ContextWindow, steps: s.Status.Steps, state: s.Status.State, focused: s.ID == focused,
	}
}

// refresh tells a follower to look again.
type refresh struct {
	changeKey
	conversations []string
}

// follower is the pair of goroutines that find out one session's stats.
type follower struct {
	agent     agent.Agent
	refreshes latest.Value[refresh]
	checkout  latest.Value[git.Status]
	usage     latest.Value[agent.Usage]
	stop      context.CancelFunc
}

func (f *follower) stats() Stats {
	checkout, usage := f.checkout.Get(), f.usage.Get()
	return Stats{
		Branch: checkout.Branch, Dirty: checkout.Dirty, Added: checkout.Added, Removed: checkout.Removed, Position: checkout.Position,
		ContextPercent: usage.PercentOf(f.refreshes.Get().window), Tokens: usage.Tokens,
	}
}

// statsReader keeps the sessions' Stats up to date, with a follower for each. At rest it does nothing.
type statsReader struct {
	state    *State
	env      func() launch.Env
	manager  *sessions.Manager
	problems *Problems
	log      *slog.Logger
	monitor  *git.Monitor
	checks   latest.Reader[map[sessions.ID]Check]
	history  *agent.History
	readers  chan struct{}

	bySession latest.Value[map[sessions.ID]Stats]
	found     latest.Value[struct{}] // set whenever a follower has news
	followers map[sessions.ID]*follower
	running   sync.WaitGroup
}

func newStatsReader(c Config, env func() launch.Env, state *State, manager *sessions.Manager, problems *Problems) *statsReader {
	r := &statsReader{
		state: state, env: env, manager: manager, problems: problems, log: c.Log,
		history: agent.NewHistory(filepath.Join(c.Home.State, "conversations.json")), readers: make(chan struct{}, maxReaders),
	}
	r.monitor = git.NewMonitor(r.readCheckout, c.Log)
	return r
}

func (r *statsReader) start(ctx context.Context, group *sync.WaitGroup) {
	group.Go(func() { r.run(ctx) })
}

func (r *statsReader) run(ctx context.Context) {
	r.history.Load(knownTo(r.manager))
	if err := r.monitor.Watch(); err != nil {
		r.log.Warn("commits show only when a session works or is looked at", "error", err)
	}
	defer r.monitor.Close()
	defer r.running.Wait()
	r.problems.followStored(ctx, &r.running, r.history.File(), "token totals may leave out earlier conversations")
	for range latest.Changes(ctx, r.state.Sessions, r.state.Children, r.state.Focused, r.checks, &r.found) {
		r.follow(ctx, r.state.Sessions.Get(), r.state.Focused.Get())
		if stats := r.stats(); !reflect.DeepEqual(stats, r.bySession.Get()) {
			r.bySession.Set(stats)
		}
	}
}

func (r *statsReader) readCheckout(ctx context.Context, c git.Checkout) (git.Status, error) {
	program, err := FindGit(r.env())
	if err != nil {
		return git.Status{}, err
	}
	return program.Status(ctx, c)
}

// follow refreshes the followers of the sessions that have moved on, and stops those of the ones that are gone.
func (r *statsReader) follow(ctx context.Context, list []sessions.Session, focused sessions.ID) {
	followers := make(map[sessions.ID]*follower, len(list))
	for _, s := range list {
		f, now := r.followers[s.ID], changeKeyOf(s, focused)
		if f == nil {
			f = r.startFollower(ctx, s.Agent(), r.refresh(s.ID, now))
		} else if now != f.refreshes.Get().changeKey {
			f.refreshes.Set(r.refresh(s.ID, now))
		}
		followers[s.ID] = f
	}
	for id, f := range r.followers {
		if followers[id] == nil {
			f.stop()
		}
	}
	r.followers = followers
}

func (r *statsReader) refresh(id sessions.ID, now changeKey) refresh {
	conversations, err := r.history.Enter(string(id), now.conversation)
	if err != nil {
		r.log.Warn("conversation not remembered", "session", id, "error", err)
	}
	return refresh{now, conversations}
}

func (r *statsReader) startFollower(ctx context.Context, a agent.Agent, first refresh) *follower {
	ctx, stop := context.WithCancel(ctx)
	f := &follower{agent: a, stop: stop}
	f.refreshes.Set(first)
	r.running.Go(func() { r.followCheckout(ctx, f) })
	r.running.Go(func() { r.followTranscripts(ctx, f) })
	return f
}

func (r *statsReader) stats() map[sessions.ID]Stats {
	stats := make(map[sessions.ID]Stats, len(r.followers))
	for id, f := range r.followers {
		own := f.stats()
		own.Check = r.checks.Get()[id]
		stats[id] = own
	}
	for _, s := range r.state.withChildren() {
		if owner, followed := stats[s.Owner()]; followed && len(s.Ports) > 0 {
			owner.Ports = slices.Compact(slices.Sorted(slices.Values(slices.Concat(owner.Ports, s.Ports))))
			stats[s.Owner()] = owner
		}
	}
	return stats
}

func (r *statsReader) followCheckout(ctx context.Context, f *follower) {
	release := func() {}
	for ctx.Err() == nil {
		now, refreshed := f.refreshes.Next()
		checkout, releaseNext := r.monitor.Follow(gitFolder(now.dir, now.working))
		release() // only now, so that the same checkout keeps its status
		release = releaseNext
		r.relay(ctx, checkout, &f.checkout, refreshed)
	}
	release()
}

func (r *statsReader) relay(ctx context.Context, from latest.Reader[git.Status], to *latest.Value[git.Status], until <-chan struct{}) {
	for {
		checkout, changed := from.Next()
		to.Set(checkout)
		r.found.Set(struct{}{})
		select {
		case <-changed:
		case <-until:
			return
		case <-ctx.Done():
			return
		}
	}
}

func (r *statsReader) followTranscripts(ctx context.Context, f *follower) {
	meter := f.agent.NewMeter(func() (launch.Env, string) { return r.env(), f.refreshes.Get().transcript })
	for interval := firstRecheck; ; {
		select {
		case <-time.After(firstRecheck): // so that a burst of refreshes is one reading
		case <-ctx.Done():
			return
		}
		now, refreshed := f.refreshes.Next()
		r.measure(ctx, meter, now.conversations, &f.usage)
		var recheck <-chan time.Time
		if interval <= lastRecheck && len(now.conversations) > 0 {
			recheck = time.After(interval)
		}
		select {
		case <-refreshed:
			interval = firstRecheck
		case <-recheck:
			interval *= 2
		case <-ctx.Done():
		}
	}
}

func (r *statsReader) measure(ctx context.Context, meter agent.Meter, conversations []string, to *latest.Value[agent.Usage]) {
	select {
	case r.readers <- struct{}{}:
		defer func() { <-r.readers }()
	case <-ctx.Done():
		return
	}
	usage, err := meter.Read(conversations)
	if err != nil {
		r.log.Debug("transcript not read", "error", err)
	}
	to.Set(usage)
	r.found.Set(struct{}{})
}
