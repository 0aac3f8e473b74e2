package app

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"perch/internal/base/confine"
	"perch/internal/base/latest"
	"perch/internal/feature/browser"
	"perch/internal/feature/placement"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/launch"
	"perch/sessions/pty"
)

const (
	// focusLag is how long a window may take to get the focus after it was brought forward.
	focusLag = 1500 * time.Millisecond
	// focusGap is how long no terminal has the focus while it passes from one to another.
	focusGap = 40 * time.Millisecond
	// openerWait is how long a program that cannot open something takes to say so.
	openerWait = 2 * time.Second
)

// withBrowser sends a session's links to the launcher. Programs disagree on how to quote in $BROWSER,
// and some take it whole. So a path that would need quoting is left to the PATH, where it comes first.
func withBrowser(env launch.Env, launcher string) launch.Env {
	if strings.ContainsAny(launcher, " \t\n\"'\\:;%$&|<>()`*?[#") {
		launcher = filepath.Base(launcher)
	}
	return env.With("BROWSER="+launcher, "GH_BROWSER="+launcher)
}

func (p parts) newBrowser(home persist.Home) *browser.Browser {
	return browser.New(browser.Config{
		Home: home, Log: p.log, Fallback: p.openElsewhere,
		Find:     func() ([]browser.Program, error) { return browser.FindAll(p.env()) },
		Arranges: func() bool { return p.settings.Current().Get().Browser.FollowSelection },
		Terminal: func(session string) image.Rectangle { return p.terminalOf(session).Frame },
	})
}

func (p parts) terminalOf(session string) placement.Window {
	for _, w := range p.placements.Windows() {
		if w.Session == session {
			return w
		}
	}
	return placement.Window{}
}

// openElsewhere opens a link in the user's own browser, or a file in the system's choice of program.
func (p parts) openElsewhere(target string) error {
	if confine.Active() {
		return errors.New("the demo opens no other program")
	}
	// The app may have been started from a session, whose links would come straight back.
	env := p.env().With("PERCH_SESSION=", browser.OpeningVariable+"="+target)
	for _, name := range []string{"BROWSER", "GH_BROWSER"} {
		others := slices.DeleteFunc(filepath.SplitList(env.Get(name)), func(program string) bool {
			return strings.TrimSuffix(filepath.Base(program), ".exe") == "perch"
		})
		env = env.With(name + "=" + strings.Join(others, string(filepath.ListSeparator)))
	}
	if _, err := browser.WebURL(target); err == nil && env.Get("BROWSER") != "" && runOpener(env, env.Get("BROWSER"), target) == nil {
		return nil
	}
	switch runtime.GOOS {
	case "darwin":
		return runOpener(env, "open", target)
	case "windows":
		return runOpener(env, "rundll32", "url.dll,FileProtocolHandler", target)
	}
	return runOpener(env, "xdg-open", target)
}

// runOpener waits only long enough to see a failure, as the program may last as long as what it opens.
func runOpener(env launch.Env, program string, args ...string) error {
	path, err := env.Find(program, "")
	if err != nil {
		return err
	}
	cmd := exec.Command(path, args...)
	cmd.Env = env
	pty.Detach(cmd)
	ended := make(chan error, 1)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { ended <- cmd.Wait() }()
	select {
	case err = <-ended:
	case <-time.After(openerWait):
	}
	if err != nil {
		return fmt.Errorf("%s could not open it: %w", filepath.Base(program), err)
	}
	return nil
}

// runBrowser loads the sessions' tabs, and keeps their windows in step with them until ctx ends.
func (p parts) runBrowser(ctx context.Context, background *sync.WaitGroup, a *service.Actions) {
	reportSaving := func(err error) { a.Report("tabs", err, "Browser tabs may not come back after a restart.") }
	knows := func(session string) bool { return p.sessions.Knows(sessions.ID(session)) }
	if err := p.browser.Load(knows); !persist.Unknown(err) { // Save reports a file that cannot be read, for as long as that lasts
		a.Report("saved tabs", err, "Check that no browser tab is missing.")
	}
	var selected latest.Value[sessions.ID]
	saving, stopSaving := context.WithCancel(context.WithoutCancel(ctx))
	background.Go(func() { p.browser.Save(saving, reportSaving) })
	background.Go(func() {
		defer stopSaving()
		p.browser.Run(ctx, func(ctx context.Context) { p.refocus(ctx, a, &selected) })
	})
	background.Go(func() {
		for err := range p.browser.Fault().Watch(ctx) {
			a.Report("browser", err, "Links stay listed with their sessions.")
		}
	})
	background.Go(func() {
		for closed := range a.Closed().Watch(ctx) {
			p.browser.Shelve(ids(closed))
		}
	})
	background.Go(func() {
		for id := range a.LookedAt().Watch(ctx) {
			if id != "" {
				selected.Set(id)
				p.browser.Select(string(id))
			}
		}
	})
}

// refocus gives the keyboard back to the terminal that had it last, if the terminals lose it just now.
func (p parts) refocus(ctx context.Context, a *service.Actions, selected latest.Reader[sessions.ID]) {
	ctx, cancel := context.WithTimeout(ctx, focusLag)
	defer cancel()
	for {
		lookedAt, changed := a.LookedAt().Next()
		var lost <-chan time.Time
		if lookedAt == "" {
			lost = time.After(focusGap)
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		case <-lost:
			if id := selected.Get(); p.terminalOf(string(id)).Open {
				_ = a.Refocus(id) // the user can still click on it
			}
			return
		}
	}
}

func ids(list []sessions.Session) []string {
	ids := make([]string, len(list))
	for i, s := range list {
		ids[i] = string(s.ID)
	}
	return ids
}
