package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/keeper"
	"perch/sessions/launch"
)

// launch starts e's keeper, or shows why not. The caller holds e.lifecycle.
func (m *Manager) launch(e *entry, env launch.Env) {
	r, _ := m.read(e)
	spec, err := m.keeperSpec(r, env)
	if e.due {
		spec.RestingSince = r.Since
	}
	e.due = false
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
	r, _ := m.read(e)
	warning = errors.Join(warning, r.agent().CheckShell(env))
	m.change(func() {
		e.record.Warning = ""
		if warning != nil {
			e.record.Warning = warning.Error()
		}
	})
	return env
}

// checkLaunch finds out whether r could be launched, and changes nothing.
func (m *Manager) checkLaunch(r record, env launch.Env) (agent.Launch, error) {
	dir := r.startFolder()
	l := agent.Launch{
		Dir: dir, Args: r.arguments(env), Launcher: m.config.Launcher, Allowed: m.config.Allowed,
		Env:          env.ForTerminal(dir, m.config.Version).WithPath(filepath.Dir(m.config.Launcher)).With(m.Address(r.ID).Marker()),
		Conversation: r.Conversation, Transcript: r.Transcript, Mode: r.Mode, ModeSwitched: r.ModeSwitched, Effort: r.Effort,
		// A record from before Blank has no Transcript either, and tells only whether it was ever used.
		Blank: r.Blank || r.Transcript == "" && !r.Used && r.Title == "",
	}
	if r.Parent != "" {
		l.Env = l.Env.With("PERCH_PARENT=" + string(r.Parent))
	}
	if err := persist.CheckFolder(dir); err != nil {
		return l, missingError{MissingFolder, fmt.Errorf("%w. If it has moved, run perch restart %s --dir FOLDER", err, r.ID)}
	}
	if _, err := exec.LookPath(m.config.Executable); err != nil {
		return l, fmt.Errorf("the perch binary is no longer at %s; put it back, or start the app again", m.config.Executable)
	}
	_, err := r.agent().Command(l)
	if errors.Is(err, agent.ErrNoConversation) {
		return l, missingError{MissingConversation, fmt.Errorf(
			"%w. Put it back, or begin a new one with perch restart %s --fresh. It was %s", err, r.ID, cmp.Or(r.Transcript, r.Conversation+".jsonl"))}
	}
	return l, err
}

func (m *Manager) keeperSpec(r record, env launch.Env) (spec keeper.Spec, err error) {
	l, err := m.checkLaunch(r, env) // first, as the steps below leave traces
	if err != nil {
		return spec, err
	}
	c, a, s := m.config, r.agent(), (&entry{record: r}).session()
	if c.Admit != nil {
		if err := c.Admit(s); err != nil {
			return spec, err
		}
	}
	if c.Prepare != nil {
		l.Env = c.Prepare(s, l.Env)
	}
	if c.Writable != nil && a.Can().RunCommands {
		l.Writable = c.Writable(r.ID, r.Dir)
	}
	cmd, err := a.Command(l)
	if err != nil {
		return spec, err
	}
	return keeper.Spec{
		Address: m.Address(r.ID), Version: c.Version, Dir: l.Dir, Scrollback: c.Scrollback(),
		Shell: r.Role == RoleShell, ReportLastLine: r.Role == RoleSetup,
		Kind: a.Kind(), Path: cmd.Path, Args: cmd.Args, Env: cmd.Env, Options: cmd.Options,
	}, m.claimConversation(r, cmd)
}
