package service

import (
	"cmp"
	"context"
	"iter"
	"os"
	"reflect"
	"slices"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/base/procid"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/keeper"
	"perch/sessions/launch"
	"perch/sessions/pty"
)

// Outside finds the agents that run in other terminals, and takes them over.
type Outside struct {
	state    *State
	config   Config
	env      func() launch.Env
	sessions *Sessions
	list     latest.Value[[]OutsideSession]

	mu    sync.Mutex // guards the fields below
	found []agent.Running
	// own says of each process whether it runs in Perch. That is decided once, as a session leaves the list before its process ends.
	own map[procid.ID]bool
	// adopting has the way to cancel each take-over.
	adopting map[procid.ID]context.CancelCauseFunc
}

// OutsideSession is an agent at work in another terminal.
type OutsideSession struct {
	agent.Running
	// Adopting says that Perch takes it over once it is at rest.
	Adopting bool `json:"adopting,omitempty"`
}

func (svc *Outside) start(ctx context.Context, group *sync.WaitGroup) {
	var env latest.Value[launch.Env]
	env.Set(os.Environ()) // the login shell may take seconds, and seldom moves an agent's files
	go func() { env.Set(svc.env()) }()
	group.Go(func() {
		settings := svc.config.Settings.Current()
		var hidden bool
		var watched launch.Env
		stop := func() {}
		for range latest.Changes(ctx, settings, &env) {
			if settings.Get().HideOutsideSessions == hidden && slices.Equal(env.Get(), watched) {
				continue
			}
			stop()
			hidden, watched, stop = settings.Get().HideOutsideSessions, env.Get(), func() {}
			if hidden {
				svc.publish(func() { svc.found = nil })
			} else {
				stop = svc.show(ctx, watched)
			}
		}
		stop()
	})
}

// show publishes the sessions until it is stopped.
func (svc *Outside) show(ctx context.Context, env launch.Env) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var showing sync.WaitGroup
	showing.Go(func() {
		for found := range svc.watch(ctx, env) {
			svc.publish(func() { svc.found = found })
		}
	})
	return func() {
		cancel()
		showing.Wait()
	}
}

func (svc *Outside) publish(edit func()) {
	svc.mu.Lock()
	defer svc.mu.Unlock()
	edit()
	if list := svc.describe(svc.found); !reflect.DeepEqual(list, svc.list.Get()) {
		svc.list.Set(list)
	}
}

// describe is called under svc.mu.
func (svc *Outside) describe(found []agent.Running) (list []OutsideSession) {
	for _, r := range found {
		list = append(list, OutsideSession{r, svc.adopting[r.Process] != nil})
	}
	return list
}

// List returns the sessions in other terminals, even if the settings hide them.
func (svc *Outside) List(context.Context) ([]OutsideSession, error) {
	found := svc.read(svc.env())
	svc.mu.Lock()
	defer svc.mu.Unlock()
	return svc.describe(found), nil
}

func finders() (all []agent.Finder) {
	for _, a := range agents.All {
		if finder, can := a.(agent.Finder); can {
			all = append(all, finder)
		}
	}
	return all
}

// read returns the sessions in other terminals, oldest first.
func (svc *Outside) read(env launch.Env) []agent.Running {
	var found []agent.Running
	for _, finder := range finders() {
		found = append(found, finder.Running(env)...)
	}
	svc.mu.Lock()
	defer svc.mu.Unlock()
	own := map[procid.ID]bool{}
	for _, r := range found {
		isOwn, decided := svc.own[r.Process]
		own[r.Process] = isOwn || !decided && svc.runsInPerch(r.Process.PID)
	}
	svc.own = own
	found = slices.DeleteFunc(found, func(r agent.Running) bool { return own[r.Process] })
	slices.SortFunc(found, func(a, b agent.Running) int {
		x, y := a.Process, b.Process
		return cmp.Or(len(x.Started)-len(y.Started), cmp.Compare(x.Started, y.Started), x.PID-y.PID)
	})
	return found
}

// runsInPerch asks the keepers' locks too, as the list lacks the id of a keeper that is slow to answer.
func (svc *Outside) runsInPerch(pid int) bool {
	above := pty.Ancestry(pid)
	return keeper.UnderAgent(svc.config.Home, above) ||
		slices.ContainsFunc(svc.state.withChildren(), func(s sessions.Session) bool { return slices.Contains(above, s.Keeper) })
}

// watch yields what read returns, now and whenever that may have changed, until ctx ends. Nothing runs in between.
func (svc *Outside) watch(ctx context.Context, env launch.Env) iter.Seq[[]agent.Running] {
	return func(yield func([]agent.Running) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var changes latest.Value[struct{}]
		changed := func() { changes.Set(struct{}{}) }
		for _, finder := range finders() {
			go finder.WatchRunning(ctx, env, changed)
		}
		var awaited []agent.Running
		for range changes.Watch(ctx) {
			found := svc.read(env)
			for _, r := range found {
				if !slices.ContainsFunc(awaited, func(other agent.Running) bool { return other.Process == r.Process }) {
					go func() {
						_ = r.Process.AwaitExit(ctx) // after ctx, nobody listens
						changed()
					}()
				}
			}
			awaited = found
			if !yield(found) {
				return
			}
		}
	}
}
