package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"perch/persist"
	"perch/sessions/keeper"
	"perch/sessions/launch"
)

// launch starts e's keeper, or shows why not. The caller holds e.lifecycle.
func (m *Manager) launch(e *entry, prompt string) {
	e.due = false
	r, _ := m.read(e)
	left := e.address.Leftover()
	left.First = cmp.Or(prompt, left.First)
	spec, err := m.keeperSpec(r, m.environment(e), left)
	if err == nil {
		err = keeper.Start(m.config.Executable, spec)
	}
	if err != nil && !errors.Is(err, keeper.ErrAlive) {
		failed := failure(err.Error())
		m.config.Log.Warn("session not started", "session", r.ID) // the cause may quote the user's arguments
		if left.First != "" || len(left.Queue) > 0 {
			if err := e.address.RecordFailure(failed, left); err != nil {
				m.config.Log.Error("its prompts were not kept", "session", r.ID, "error", err)
			}
		}
		m.observe(e, failed)
		return
	}
	m.config.Log.Info("session started", "session", r.ID)
	ctx, cancel := context.WithTimeout(context.Background(), keeper.Grace)
	defer cancel()
	m.await(ctx, e, m.watch(e))
}

// environment reads what e starts with, and puts any warning on its tile.
func (m *Manager) environment(e *entry) launch.Env {
	r, _ := m.read(e)
	env, warning := m.config.Environment(context.Background(), r.Dir, e.callerEnv)
	m.change(func() {
		e.warning = ""
		if warning != nil {
			e.warning = warning.Error()
		}
	})
	return env
}

func (m *Manager) keeperSpec(r record, env launch.Env, left keeper.Leftover) (spec keeper.Spec, err error) {
	if err := persist.CheckFolder(r.Dir); err != nil {
		return spec, err
	}
	c, address := m.config, m.Address(r.ID)
	env = env.ForTerminal(r.Dir, c.Version).WithPath(filepath.Dir(c.Launcher)).With(address.Marker())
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
	if env.Resumable(r.Conversation) {
		args = args.Resuming(r.Conversation)
	} else if r.Conversation != "" {
		args = args.Afresh()
	}
	if err := m.vacant(r.ID, env.Resumed(args, r.Dir), env); err != nil {
		return spec, err
	}
	args, paste, err := args.WithPrompt(left.First)
	if err != nil {
		return spec, err
	}
	spec.Args = append([]string{spec.Path}, args.Words()...)
	// The left arrow would otherwise move the session into a daemon, out of the keeper's sight.
	spec.Env = env.With("CLAUDE_CODE_DISABLE_AGENT_VIEW=1")
	spec.Claude = &keeper.Claude{
		Settings: settings, Allowed: c.Allowed, Launcher: c.Launcher, SessionFiles: env.SessionFiles(),
		Leftover: left, Paste: paste != "",
	}
	return spec, nil
}

// vacant fails if the conversation that a session is to resume is live elsewhere, as two Claudes would write over each other in it.
func (m *Manager) vacant(id ID, conversation string, env launch.Env) error {
	if conversation == "" {
		return nil
	}
	m.mu.Lock()
	for _, other := range m.entries {
		if other.record.Conversation == conversation && other.record.ID != id && other.holding {
			defer m.mu.Unlock()
			return fmt.Errorf("its conversation is open in %q; close that first", other.record.name())
		}
	}
	for _, e := range m.entries {
		e.holding = e.holding || e.record.ID == id
	}
	m.mu.Unlock()
	if pid, live := env.Holder(conversation); live {
		return fmt.Errorf("its conversation is open in another Claude Code, process %d; end that first", pid)
	}
	return nil
}
