package sessions

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"perch/internal/plain"
	"perch/sessions/keeper"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// Spec says what session to start.
type Spec struct {
	Dir    string `json:"dir"`
	Name   string `json:"name,omitempty"`
	Prompt string `json:"prompt,omitempty"`
	// Args are for Claude Code or, with Exec, the whole command of another program.
	Args []string `json:"args,omitempty"`
	Exec bool     `json:"exec,omitempty"`
}

var errQuitting = errors.New("Perch is quitting") //nolint:staticcheck // a proper name

// Start adds a session and launches it. A launch that fails leaves the session in
// the list with the cause, and is no error here; a Spec that makes no sense is.
func (m *Manager) Start(spec Spec) (ID, error) {
	if err := spec.Check(); err != nil {
		return "", err
	}
	e := m.newEntry(record{
		ID: newID(), Intent: intentRunning, Name: cleanName(spec.Name), Dir: filepath.Clean(spec.Dir), Args: spec.Args, Exec: spec.Exec,
	})
	id := e.record.ID
	e.prompt = spec.Prompt
	return id, m.add(e)
}

// Check says why spec makes no sense, if it does not.
func (spec Spec) Check() error {
	switch {
	case !filepath.IsAbs(spec.Dir):
		return fmt.Errorf("the folder %q is not an absolute path", spec.Dir)
	case spec.Exec && len(spec.Args) == 0:
		return errors.New("--exec needs a command after --")
	case spec.Exec && spec.Prompt != "":
		return errors.New("--prompt is for Claude Code, and cannot go with --exec")
	}
	_, err := launch.ParseArgs(spec.Args).WithPrompt(spec.Prompt)
	return err
}

// newID begins with a letter, so that an id never reads as a number.
func newID() ID {
	for {
		if id := strings.ToLower(rand.Text()[:6]); id[0] >= 'a' {
			return ID(id)
		}
	}
}

func (m *Manager) newEntry(r record) *entry {
	return &entry{address: m.Address(r.ID), record: r, state: starting(), unwatch: func() {}}
}

func starting() keeper.State {
	return keeper.State{Status: status.Snapshot{State: status.Starting, Since: time.Now()}}
}

func (m *Manager) add(e *entry) (err error) {
	e.lifecycle.Lock()
	defer e.lifecycle.Unlock()
	m.change(func() {
		switch {
		case m.quitting:
			err = errQuitting
		case len(m.entries) >= MaxSessions:
			err = fmt.Errorf("there are %d sessions, which is the limit; close one first", MaxSessions)
		default:
			m.entries = append(m.entries, e)
		}
	})
	if err != nil {
		return err
	}
	m.save() // first, so that no crash leaves a keeper that nobody knows of
	m.launch(e)
	return nil
}

// Restart ends a session's processes if it has any, and starts it again with its conversation.
func (m *Manager) Restart(id ID) error {
	e, err := m.entry(id)
	if err != nil {
		return err
	}
	e.lifecycle.Lock()
	defer e.lifecycle.Unlock()
	if err := m.usable(e); err != nil {
		return err
	}
	m.stop(e)
	m.change(func() { e.record.Intent, e.state = intentRunning, starting() })
	m.save()
	m.launch(e)
	return nil
}

// usable fails if e was closed, or a quit began, while the caller waited for e.lifecycle.
func (m *Manager) usable(e *entry) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.quitting:
		return errQuitting
	case !slices.Contains(m.entries, e):
		return notFound(string(e.record.ID))
	}
	return nil
}

// launch starts e's keeper, or shows why not. The caller holds e.lifecycle.
func (m *Manager) launch(e *entry) {
	e.due = false
	m.mu.Lock()
	r, prompt := e.record, e.prompt
	m.mu.Unlock()

	spec, err := m.keeperSpec(r, prompt)
	if err == nil {
		err = keeper.Start(m.config.Executable, spec)
	}
	if err != nil && !errors.Is(err, keeper.ErrAlive) {
		m.config.Log.Warn("session not started", "session", r.ID) // the cause may quote the user's arguments
		m.observe(e, keeper.State{Status: status.Snapshot{
			State: status.Error, Since: time.Now(), Tail: plain.Line(err.Error(), 500), Ended: true, Call: status.CallOfLoss,
		}})
		return
	}
	m.config.Log.Info("session started", "session", r.ID)
	<-m.watch(e)
}

func (m *Manager) keeperSpec(r record, prompt string) (spec keeper.Spec, err error) {
	switch info, err := os.Stat(r.Dir); {
	case errors.Is(err, fs.ErrNotExist):
		return spec, fmt.Errorf("the folder %s does not exist", r.Dir)
	case err != nil:
		return spec, err
	case !info.IsDir():
		return spec, fmt.Errorf("%s is not a folder", r.Dir)
	}
	c, address := m.config, m.Address(r.ID)
	env := c.Env().ForTerminal(r.Dir, c.Version).WithPath(filepath.Dir(c.Launcher)).With(address.Marker())
	spec = keeper.Spec{Address: address, Version: c.Version, Args: r.Args, Env: env, Dir: r.Dir, Scrollback: c.Scrollback()}
	if r.Exec {
		spec.Path, err = env.Find(r.Args[0], r.Dir)
		return spec, err
	}

	if spec.Path, err = env.Claude(); err != nil {
		return spec, fmt.Errorf("%w. %s", err, launch.InstallAdvice)
	}
	args, settings, err := launch.ParseArgs(r.Args).TakeSettings(r.Dir)
	if err != nil {
		return spec, err
	}
	if _, resumable := env.Transcript(r.Conversation); resumable {
		args, prompt = args.Resuming(r.Conversation), ""
	} else if r.Conversation != "" {
		args = args.Afresh()
	}
	if args, err = args.WithPrompt(prompt); err != nil {
		return spec, err
	}
	spec.Args = append([]string{spec.Path}, args.Words()...)
	// The left arrow would otherwise move the session into a daemon, out of the keeper's sight.
	spec.Env = env.With("CLAUDE_CODE_DISABLE_AGENT_VIEW=1")
	spec.Claude = &keeper.Claude{
		Settings: settings, Launcher: c.Launcher, SessionFiles: filepath.Join(env.ClaudeHome(), "sessions"), Prompted: prompt != "",
	}
	return spec, nil
}
