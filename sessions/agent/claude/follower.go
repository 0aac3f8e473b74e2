package claude

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"perch/hookserver"
	"perch/sessions/agent"
	"perch/sessions/agent/claude/machine"
	"perch/sessions/status"
)

// follower hears of Claude through its hooks, its session file, its transcript and its input box.
type follower struct {
	keeper     agent.Keeper
	start      agent.Start
	options    options
	setup      agent.Setup
	hooks      *hookserver.Server
	launchedAt time.Time
	reread     chan struct{}          // wakes the reader of the transcript
	returned   atomic.Pointer[string] // the last prompt that the app refused

	// The keeper's Update and View guard these.
	machine  *machine.Machine
	requests map[string]request

	// hooksOff says that a turn has come with no hook. Only Submit uses it, for one prompt at a time.
	hooksOff bool

	mu      sync.Mutex // guards senders and their attempts
	senders []*sender
}

// Follow listens for hooks, and has Claude started with settings that send them there.
func (Agent) Follow(k agent.Keeper, start agent.Start) (agent.Follower, error) {
	f := &follower{keeper: k, start: start, launchedAt: time.Now(), reread: make(chan struct{}, 1), requests: map[string]request{}}
	if err := json.Unmarshal(start.Options, &f.options); err != nil {
		return nil, fmt.Errorf("read the launch spec: %w", err)
	}
	f.machine = machine.New(machine.Launch{
		Dir: start.Dir, Serial: rand.N(90_000), Prompted: start.Prompted, Unseen: start.Unseen, ResumesAt: start.ResumesAt,
	}, f.launchedAt)

	var err error
	f.hooks, err = hookserver.Listen()
	if err != nil {
		return nil, err
	}
	f.setup, err = f.injectHooks()
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *follower) injectHooks() (agent.Setup, error) {
	start, o := f.start, f.options
	switches := append(hookserver.ReadSwitches(filepath.Dir(o.SessionFiles), start.Dir), hookserver.ParseSwitches(o.Settings))
	line, err := o.StatusLine.command(o.Launcher, start.EndpointFile, hookserver.ParseSwitches(o.Settings).StatusLine.Command)
	if err != nil {
		return agent.Setup{}, err
	}
	settings, err := f.hooks.Endpoint.Settings(o.Settings, hookserver.Additions{
		Forward: []string{o.Launcher, RoleHook, start.EndpointFile}, ByCommand: hookserver.Proxied(start.Env, switches),
		Allowed: o.Allowed, Writable: o.Writable, StatusLine: line,
	})
	if err != nil {
		return agent.Setup{}, err
	}
	endpoint, err := json.Marshal(f.hooks.Endpoint)
	return agent.Setup{
		Args:  slices.Concat(start.Args[:1], []string{"--settings", start.SettingsFile}, start.Args[1:]),
		Files: map[string][]byte{start.SettingsFile: settings, start.EndpointFile: endpoint},
	}, err
}

func (f *follower) Setup() agent.Setup      { return f.setup }
func (f *follower) Machine() status.Machine { return f.machine }
func (f *follower) Close()                  { _ = f.hooks.Close() }

func (f *follower) Run(ctx context.Context, pid int) {
	go f.hooks.Serve(f.handleHook)
	go f.watchTranscript(ctx)
	go f.watchInputBox(ctx)
	newFileWatch(f.options.SessionFiles, pid, f.launchedAt).run(ctx, func(file machine.SessionFile) {
		f.keeper.Update(func(now time.Time) { f.machine.File(file, now) })
	})
}

func (f *follower) Updated() {
	f.releaseSettled()
	if _, needed := f.machine.NeedsTranscript(); needed {
		select {
		case f.reread <- struct{}{}:
		default:
		}
	}
}

func (f *follower) progress() (p machine.Progress) {
	f.keeper.View(func(now time.Time) { p = f.machine.Progress(now) })
	return p
}
