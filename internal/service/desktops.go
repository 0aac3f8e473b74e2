package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"sync"

	"perch/internal/base/plain"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/machine"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/agent/agents"
	"perch/sessions/launch"
)

// Desktops serves the Perches that reach this one from other machines.
type Desktops struct {
	app       *App
	sessions  *Sessions
	terminals *Terminals
	sending   *Sending
	env       func() launch.Env
	// instance differs for each run of the app.
	instance string

	mu       sync.Mutex // guards the fields below
	looks    int        // counts the calls of Look
	browsers []chan Page
	attempts []*attempt
}

// Host is what a desktop learns as it connects.
type Host struct {
	machine.Host
	Instance string `json:"instance"`
}

// Instance tells this run of the app from any other.
func (d *Desktops) Instance() string { return d.instance }

// Host looks for what this machine lacks, which is then among its Problems too.
func (d *Desktops) Host(ctx context.Context) (Host, error) {
	problems, env := d.app.problems, d.env()
	_, err := agents.Usual(env).Find(env)
	problems.report(string(agents.Default().Kind()), err, agents.Default().InstallAdvice())
	_, err = FindGit(env)
	problems.report("git", err, "Worktrees and diffs need it.")
	if own, err := user.Current(); err == nil && d.app.config.Headless && machine.KilledAtLogout(os.DirFS("/"), own.Username) {
		problems.report("logind", errors.New("systemd-logind ends your processes at logout, so sessions end when the link does"),
			"Have "+own.Username+" added to KillExcludeUsers in /etc/systemd/logind.conf.")
	}
	about, err := d.app.About(ctx)
	host := Host{Host: machine.Host{Version: about.Version, Home: about.Home}, Instance: d.instance}
	for _, p := range about.Problems {
		host.Notes = append(host.Notes, plain.Sentence(p.Cause)+" "+p.Fix)
	}
	return host, err
}

// Look counts a session's terminal as having the keyboard, until ctx ends or another has. So a desktop that is cut off stops looking.
func (d *Desktops) Look(ctx context.Context, id sessions.ID) iter.Seq[struct{}] {
	return func(func(struct{}) bool) {
		d.mu.Lock()
		d.looks++
		own := d.looks
		_ = d.terminals.SetFocused(ctx, id) // it cannot fail
		d.mu.Unlock()
		<-ctx.Done()
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.looks == own {
			_ = d.terminals.SetFocused(ctx, "")
		}
	}
}

// Pages yields the web pages that sessions open, until ctx ends.
func (d *Desktops) Pages(ctx context.Context, _ struct{}) iter.Seq[Page] {
	return func(yield func(Page) bool) {
		pages := make(chan Page, 16)
		d.mu.Lock()
		d.browsers = append(d.browsers, pages)
		d.mu.Unlock()
		defer func() {
			d.mu.Lock()
			defer d.mu.Unlock()
			d.browsers = slices.DeleteFunc(d.browsers, func(other chan Page) bool { return other == pages })
		}()
		for {
			select {
			case <-ctx.Done():
				return
			case page := <-pages:
				if !yield(page) {
					return
				}
			}
		}
	}
}

// offer reports whether any desktop takes a page.
func (d *Desktops) offer(page Page) (taken bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, pages := range d.browsers {
		select {
		case pages <- page:
			taken = true
		default:
		}
	}
	return taken
}

// Repos returns the repositories of a session's folder.
func (d *Desktops) Repos(ctx context.Context, id sessions.ID) ([]pullowner.Repo, error) {
	s, err := d.sessions.state.Session(id)
	if err != nil {
		return nil, err
	}
	return d.sending.repos(ctx, s), nil
}

// ScreenQuery asks for a session's screen.
type ScreenQuery struct {
	Session    sessions.ID `json:"session"`
	Scrollback bool        `json:"scrollback,omitempty"`
}

// Screen returns it as text.
func (d *Desktops) Screen(ctx context.Context, q ScreenQuery) (string, error) {
	s, err := d.sessions.state.Session(q.Session)
	if err != nil {
		return "", err
	}
	return d.sessions.manager.Address(s.ID).Screen(ctx, q.Scrollback)
}

// Input is bytes for a session's terminal.
type Input struct {
	Session sessions.ID `json:"session"`
	Bytes   []byte      `json:"bytes"`
}

// Type writes them as they are.
func (d *Desktops) Type(ctx context.Context, in Input) error {
	s, err := d.sessions.state.Session(in.Session)
	if err != nil {
		return err
	}
	return d.sessions.manager.Address(s.ID).Type(ctx, in.Bytes)
}

// Dropping is files of the desktop's that were dropped on a session's terminal.
type Dropping struct {
	Session sessions.ID `json:"session"`
	Paths   []string    `json:"paths"`
}

// Drop returns the paths at which the session finds the files. On this machine they stay as they are.
func (*Desktops) Drop(_ context.Context, r Dropping) ([]string, error) { return r.Paths, nil }

// File is a copy of one that was dropped on a session's terminal.
type File struct {
	Session sessions.ID `json:"session"`
	Name    string      `json:"name"`
	Content []byte      `json:"content"`
}

// SaveFile keeps a file under its own name until its session is closed, and returns its path.
func (d *Desktops) SaveFile(_ context.Context, f File) (string, error) {
	s, err := d.sessions.state.Session(f.Session)
	if err == nil && (!filepath.IsLocal(f.Name) || filepath.Base(f.Name) != f.Name) {
		err = fmt.Errorf("%q cannot name a file", f.Name)
	}
	if err != nil {
		return "", err
	}
	dir := filepath.Join(d.sessions.imageDir(s), persist.NewID(8))
	path := filepath.Join(dir, f.Name)
	return path, cmp.Or(os.MkdirAll(dir, 0o700), os.WriteFile(path, f.Content, 0o600))
}
