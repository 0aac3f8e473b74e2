package sessions

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"perch/persist"
	"perch/sessions/keeper"
	"perch/sessions/launch"
)

// launch starts e's keeper, or shows why not. The caller holds e.lifecycle.
func (m *Manager) launch(e *entry, env launch.Env) {
	e.due = false
	r, _ := m.read(e)
	spec, err := m.keeperSpec(r, env)
	if err == nil {
		err = keeper.Start(m.config.Executable, spec)
	}
	cause := ""
	if err != nil && !errors.Is(err, keeper.ErrAlive) {
		cause = strings.TrimSuffix(err.Error()+". "+r.Warning, ". ")
	}
	lacks, _ := errors.AsType[missingError](err)
	m.change(func() { e.env, e.missing, e.record.Failure = env, lacks.missing, cause })
	_ = m.save() // SaveError has it
	if cause != "" {
		m.config.Log.Warn("session not started", "session", r.ID) // the cause may quote the user's arguments
		m.observe(e, failure(cause))
		return
	}
	m.config.Log.Info("session started", "session", r.ID)
	ctx, cancel := context.WithTimeout(context.Background(), keeper.Grace)
	defer cancel()
	m.await(ctx, e, m.watch(e))
}

func (m *Manager) environment(e *entry) launch.Env {
	r, _ := m.read(e)
	return m.environmentIn(e, r.Dir)
}

// environmentIn reads what e would start with in dir, and puts any warning on its tile.
func (m *Manager) environmentIn(e *entry, dir string) launch.Env {
	env, warning := m.config.Environment(context.Background(), dir, e.callerEnv)
	if r, _ := m.read(e); !r.Exec {
		warning = errors.Join(warning, env.Bypassed())
	}
	m.change(func() {
		e.record.Warning = ""
		if warning != nil {
			e.record.Warning = warning.Error()
		}
	})
	return env
}

// command is what a session's terminal runs.
type command struct {
	path string
	env  launch.Env
	// args and settings are Claude's.
	args     launch.Args
	settings []byte
}

// command finds all that a launch needs, and changes nothing.
func (m *Manager) command(r record, env launch.Env) (c command, err error) {
	if err := persist.CheckFolder(r.Dir); err != nil {
		return c, missingError{MissingFolder, fmt.Errorf("%w. If it has moved, run perch restart %s --dir FOLDER", err, r.ID)}
	}
	if _, err := exec.LookPath(m.config.Executable); err != nil {
		return c, fmt.Errorf("the perch binary is no longer at %s; put it back, or start the app again", m.config.Executable)
	}
	c.env = env.ForTerminal(r.Dir, m.config.Version).WithPath(filepath.Dir(m.config.Launcher)).With(m.Address(r.ID).Marker())
	if r.Exec {
		c.path, err = c.env.Find(r.Args[0], r.Dir)
		return c, err
	}
	if c.path, err = c.env.Claude(); err != nil {
		return c, fmt.Errorf("%w. %s", err, launch.InstallAdvice)
	}
	if c.args, c.settings, err = launch.ParseArgs(r.Args).TakeSettings(r.Dir); err != nil {
		return c, err
	}
	c.args, c.env, err = r.resume(c.args, c.env)
	return c, err
}

func (m *Manager) keeperSpec(r record, env launch.Env) (spec keeper.Spec, err error) {
	cmd, err := m.command(r, env)
	if err != nil {
		return spec, err
	}
	c, env := m.config, cmd.env
	if c.Admit != nil {
		if err := c.Admit(r.ID, r.Dir); err != nil {
			return spec, err
		}
	}
	if c.Prepare != nil {
		env = c.Prepare(r.ID, env)
	}
	spec = keeper.Spec{Address: m.Address(r.ID), Version: c.Version, Path: cmd.path, Args: r.Args, Env: env, Dir: r.Dir, Scrollback: c.Scrollback()}
	if r.Exec {
		return spec, nil
	}
	if err := m.claimConversation(r.ID, env.Resumed(cmd.args, r.Dir), env); err != nil {
		return spec, err
	}
	spec.Args = append([]string{spec.Path}, cmd.args.Words()...)
	// The left arrow would otherwise move the session into a daemon, out of the keeper's sight.
	spec.Env = env.With("CLAUDE_CODE_DISABLE_AGENT_VIEW=1")
	spec.Claude = &keeper.Claude{
		Settings: cmd.settings, Allowed: c.Allowed, Launcher: c.Launcher, SessionFiles: env.SessionFiles(),
	}
	if c.Writable != nil {
		spec.Claude.Writable = c.Writable(r.ID, r.Dir)
	}
	return spec, nil
}
