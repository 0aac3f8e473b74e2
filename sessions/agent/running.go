package agent

import (
	"context"
	"time"

	"perch/internal/base/procid"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// Finder is an Agent that can find its processes in any terminal, with no set-up.
type Finder interface {
	Agent
	// Running returns those that use the same files as a session with env would, whoever started them.
	Running(env launch.Env) []Running
	// WatchRunning calls changed whenever one may have begun or changed, until ctx ends. It need not tell of one that is killed.
	WatchRunning(ctx context.Context, env launch.Env, changed func())
	// StartedWith returns a process's arguments, less those that choose a conversation, and its environment if that can be read.
	StartedWith(Running) (args []string, env launch.Env, err error)
}

// Running is a process of an agent, at work in some terminal.
type Running struct {
	Process      procid.ID    `json:"process"`
	Kind         Kind         `json:"agent"`
	Name         string       `json:"name"`
	Dir          string       `json:"dir"`
	Conversation string       `json:"conversation"`
	State        status.State `json:"state"`
	Since        time.Time    `json:"since"`
	// Dialog says that the user has one open, and Background that a command of the agent's still runs.
	Dialog     bool `json:"dialog,omitempty"`
	Background bool `json:"background,omitempty"`
}

// AtRest reports whether ending it would cut no turn short.
func (r Running) AtRest() bool { return r.State.AtRest() && !r.Dialog }
