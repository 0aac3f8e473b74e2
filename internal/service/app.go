package service

import (
	"context"
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"perch/internal/base/confine"
	"perch/sessions"
	"perch/sessions/agent/agents"
)

// App is the running Perch itself.
type App struct {
	state    *State
	config   Config
	manager  *sessions.Manager
	problems *Problems
}

// About describes the running app.
type About struct {
	Version  string    `json:"version"`
	PID      int       `json:"pid"`
	Headless bool      `json:"headless"`
	Problems []Problem `json:"problems"`
	// Home is the user's own folder, or empty if there is none.
	Home string `json:"home"`
}

// About describes the app. It does no I/O.
func (a *App) About(context.Context) (About, error) {
	home, _ := os.UserHomeDir() // without one, paths are shown in full
	return About{Version: a.config.Version, PID: os.Getpid(), Headless: a.config.Headless, Problems: a.state.Problems.Get(), Home: home}, nil
}

// Memory is what the app holds on to.
type Memory struct {
	Goroutines int    `json:"goroutines"`
	Heap       uint64 `json:"heap"` // bytes
}

// Memory collects the garbage and says what is left, so that a leak can be told from a pause in collecting.
func (*App) Memory(context.Context) (Memory, error) {
	debug.FreeOSMemory()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return Memory{Goroutines: runtime.NumGoroutine(), Heap: live[0].Value.Uint64()}, nil
}

// Quit ends every session's processes and then the app. The next launch restores the sessions.
func (a *App) Quit(context.Context) error {
	defer a.config.Stop()
	return a.manager.Quit()
}

// MakeWay ends a headless app and leaves its sessions running, for an app with windows to rejoin.
func (a *App) MakeWay(context.Context) error {
	if !a.config.Headless {
		return errors.New("the app has windows already")
	}
	a.config.Stop()
	return nil
}

// StartsAtLogin reports whether the system starts Perch when the user logs in.
func (a *App) StartsAtLogin(context.Context) (bool, error) { return a.config.Autostart.Enabled(), nil }

// SetStartAtLogin adds Perch to the system's login items, or removes it.
func (a *App) SetStartAtLogin(_ context.Context, on bool) error {
	if confine.Active() {
		return errors.New("the demo adds nothing to your login items")
	}
	return a.config.Autostart.Set(on)
}

func (a *App) start(ctx context.Context, group *sync.WaitGroup) {
	const unsaved = "changes to settings are not saved"
	a.problems.followEdited(ctx, group, a.config.Settings.File(), unsaved)
	a.problems.follow(ctx, group, "settings", a.config.Settings.SaveError(), untilFixed(unsaved))
	group.Go(func() { a.checkEnvironment(ctx) })
}

// checkEnvironment looks until any agent is found, so that the notice goes once the user has installed one.
func (a *App) checkEnvironment(ctx context.Context) {
	env, warning := a.config.LoginEnv()
	a.problems.report("login shell", warning, "Perch's own git and gh go without it until you fix that and start Perch again.")
	for ctx.Err() == nil {
		_, err := agents.Usual(env).Find(env)
		a.problems.report(string(agents.Default().Kind()), err, agents.Default().InstallAdvice())
		if err == nil {
			return
		}
		select {
		case <-ctx.Done():
		case <-time.After(3 * time.Second):
		}
	}
}
