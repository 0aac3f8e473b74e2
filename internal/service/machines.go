package service

import (
	"context"
	"errors"
	"slices"
	"strings"

	"perch/internal/base/qualified"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/machine"
	"perch/internal/feature/update"
	"perch/internal/tool/ssh"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/launch"
	"perch/sessions/status"
)

func newMachines(c Config, env func() launch.Env) *machine.Manager {
	return machine.New(machine.Config{
		Home: c.Home, Log: c.Log, Askpass: c.Launcher, HasWindows: !c.Headless,
		Find: func(name string) (ssh.Program, error) {
			path, err := env().Find(name, "")
			return ssh.Program{Path: path, Env: env()}, err
		},
		Outdated: func(version string) bool { return update.Supersedes(c.Version, version) },
		Build: func(ctx context.Context, goos, goarch string, downloaded func(int)) ([]byte, error) {
			return c.Updater.Headless(ctx, c.Executable, goos, goarch, downloaded)
		},
	})
}

// Remote is what the services that act for the desktop ask of a session on another machine.
type Remote interface {
	// Deliver sends a prompt, at most once.
	Deliver(ctx context.Context, m Message, shell bool) (agent.Delivery, error)
	// Visit is that of its own machine's Terminals.
	Visit(context.Context, sessions.ID) error
	Repos(context.Context, sessions.ID) []pullowner.Repo
}

// Reach has the services that act for the desktop do so for the sessions of all machines. It comes before Start.
func (s *Services) Reach(all *State, remote Remote) {
	s.Terminals.state, s.Sending.state, s.Browser.state, s.PlanLimits.state = all, all, all, all
	s.Terminals.remote, s.Sending.remote = remote, remote
}

func isRemote[ID ~string](id ID) bool { return qualified.Machine(id) != "" }

// focusRemote shows a session even if its machine is unreachable, as its terminal may have the last screen.
func (t *Terminals) focusRemote(ctx context.Context, s sessions.Session) error {
	switch {
	case !t.hasWindows():
		return t.remote.Visit(ctx, s.ID)
	case s.Status.State == status.Unreachable:
		return t.raise(s.ID)
	}
	return errors.Join(t.raise(s.ID), t.remote.Visit(ctx, s.ID))
}

func (svc *Sending) pullsElsewhere() []pullowner.Pull {
	return slices.DeleteFunc(slices.Clone(svc.state.PullOwners.Get().Pulls), func(p pullowner.Pull) bool { return !isRemote(p.Session) })
}

// StillRunning says that those of the sessions which are on other machines go on without this one. It is empty if there are none.
func StillRunning(list []sessions.Session) string {
	var machines []string
	for _, s := range list {
		if name := qualified.Machine(s.ID); name != "" && !slices.Contains(machines, name) {
			machines = append(machines, name)
		}
	}
	if len(machines) == 0 {
		return ""
	}
	return "The sessions on " + strings.Join(machines, " and ") + " keep running."
}
