package sessions

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"perch/internal/plain"
	"perch/sessions/keeper"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// launch starts e's keeper, or shows why not. The caller holds e.lifecycle.
func (m *Manager) launch(e *entry) {
	e.due = false
	m.mu.Lock()
	r, prompt := e.record, e.prompt
	m.mu.Unlock()

	spec, err := m.keeperSpec(r, prompt)
	if last, _ := e.address.LastState(); err == nil && spec.Claude != nil && last.Status.Conversation == r.Conversation {
		spec.Claude.Unseen = last.Unseen
	}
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
	if c.Prepare != nil {
		env = c.Prepare(r.ID, env)
	}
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
		if err := m.vacant(r, env); err != nil {
			return spec, err
		}
		args = args.Resuming(r.Conversation)
	} else if r.Conversation != "" {
		args = args.Afresh()
	}
	args, paste, err := args.WithPrompt(prompt)
	if err != nil {
		return spec, err
	}
	spec.Args = append([]string{spec.Path}, args.Words()...)
	// The left arrow would otherwise move the session into a daemon, out of the keeper's sight.
	spec.Env = env.With("CLAUDE_CODE_DISABLE_AGENT_VIEW=1")
	spec.Claude = &keeper.Claude{
		Settings: settings, Launcher: c.Launcher, SessionFiles: env.SessionFiles(),
		Prompted: prompt != paste, Paste: paste,
	}
	return spec, nil
}

// vacant fails if r's conversation is live elsewhere, as two Claudes would write over each other in it.
func (m *Manager) vacant(r record, env launch.Env) error {
	m.mu.Lock()
	for _, other := range m.entries {
		if other.record.Conversation == r.Conversation && other.record.ID != r.ID && other.holding {
			defer m.mu.Unlock()
			return fmt.Errorf("its conversation is open in %q; close that first", other.record.name())
		}
	}
	for _, e := range m.entries {
		e.holding = e.holding || e.record.ID == r.ID
	}
	m.mu.Unlock()
	if pid, live := env.Holder(r.Conversation); live {
		return fmt.Errorf("its conversation is open in another Claude Code, process %d; end that first", pid)
	}
	return nil
}
