package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"perch/internal/api"
	"perch/internal/app"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions/launch"
)

const appTimeout = 5 * time.Second

// appState is what the app says of itself, or why it does not.
type appState struct {
	about    service.About
	sessions []service.Listed
	err      error
}

func askApp(ctx context.Context, home persist.Home) (a appState) {
	ctx, cancel := context.WithTimeout(ctx, appTimeout)
	defer cancel()
	a.about, a.err = api.About.Call(ctx, api.OnSocket(home))
	if a.err == nil {
		a.sessions, _ = api.List.Call(ctx, api.OnSocket(home)) // its problems say why not
	}
	return a
}

// environment returns what the app starts shells with, or what one that a command started here would.
func (a appState) environment() launch.Env {
	if a.err == nil {
		if env, _ := (&process.Process{Pid: int32(a.about.PID)}).Environ(); len(env) > 0 { // not every system tells
			return launch.Env(env).Base()
		}
	}
	return launch.Env(os.Environ()).Desktop()
}

func (a appState) findings(ctx context.Context, home persist.Home) []Finding {
	findings := []Finding{findingOf("app", fmt.Sprintf("version %s runs as pid %d", a.about.Version, a.about.PID), a.err, Limited, "")}
	if a.err != nil {
		return append(append(findings, survivors(home)...), log(home)...)
	}
	findings = append(findings, log(home)...)
	ctx, cancel := context.WithTimeout(ctx, appTimeout)
	defer cancel()
	if usage, err := api.Memory.Call(ctx, api.OnSocket(home)); err == nil { // an older app has none
		text := fmt.Sprintf("%d goroutines, %.1f MB of heap", usage.Goroutines, float64(usage.Heap)/(1<<20))
		findings = append(findings, Finding{Severity: OK, Topic: "app holds", Text: text})
	}
	for _, p := range a.about.Problems {
		findings = append(findings, note("app", p.Cause, p.Fix))
	}
	for _, s := range a.sessions {
		if s.Warning != "" && !s.Status.Ended {
			findings = append(findings, note("session", s.Name+": "+s.Warning, ""))
		}
	}
	return findings
}

func survivors(home persist.Home) []Finding {
	var names []string
	for _, s := range app.Survivors(home) {
		names = append(names, s.Name)
	}
	if len(names) == 0 {
		return nil
	}
	return []Finding{note("sessions", fmt.Sprintf("%d still running: %s", len(names), strings.Join(names, ", ")), "perch rejoins them, and perch quit ends them.")}
}

// log finds nothing before the first app has made one.
func log(home persist.Home) []Finding {
	f, err := os.OpenFile(app.LogPath(home), os.O_RDWR|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = f.Close()
	}
	return []Finding{findingOf("log", app.LogPath(home), err, Limited, "Nothing is logged until it can be written.")}
}
