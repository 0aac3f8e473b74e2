package sessions

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/keeper"
	"perch/sessions/status"
)

// intent is what the user last meant a session to do. Quit, shutdown and signals
// leave it running, which is what gets resumed.
type intent string

const (
	intentRunning intent = "running"
	intentAsleep  intent = "asleep"
	intentExited  intent = "exited"
	// intentPreparing is to run once its folder is ready. An older Perch takes it for exited.
	intentPreparing intent = "preparing"
)

// record is what is saved of a session. It never holds an environment or a prompt.
type record struct {
	ID     ID       `json:"id"`
	Intent intent   `json:"intent"`
	Name   string   `json:"name,omitempty"` // the user's
	Label  string   `json:"label,omitempty"`
	Dir    string   `json:"dir"`
	Args   []string `json:"args,omitempty"`
	// Kind is empty for the default agent, and with Exec.
	Kind agent.Kind `json:"agent,omitempty"`
	Exec bool       `json:"exec,omitempty"`
	// A child has a Parent, a Role and, unless it is a shell, a Command in place of Args.
	Parent  ID     `json:"parent,omitempty"`
	Role    Role   `json:"role,omitempty"`
	Command string `json:"command,omitempty"`
	// Unplaced says that Dir is only where its worktree is to be made from.
	Unplaced bool `json:"unplaced,omitempty"`
	// Rerun says that a restore runs the command again.
	Rerun     bool `json:"rerun,omitempty"`
	Scheduled bool `json:"scheduled,omitempty"`

	Task         string `json:"task,omitempty"`
	Title        string `json:"title,omitempty"` // the agent's
	Conversation string `json:"conversation,omitempty"`
	// Transcript is where the agent last said that it keeps the conversation.
	Transcript string `json:"transcript,omitempty"`
	// Earlier are the conversations that it has left, as with /clear, oldest first.
	Earlier []agent.Transcript `json:"earlier,omitempty"`
	// Blank says that the conversation has had no message, so that the agent keeps no transcript of it.
	Blank bool `json:"blank,omitempty"`
	// Cwd is where the agent last worked, which may be a worktree of its own making, or where a shell was.
	Cwd string `json:"cwd,omitempty"`
	// Mode and Effort are the last that the agent told of. ModeSwitched says that the user has changed Mode since.
	Mode         string `json:"mode,omitempty"`
	ModeSwitched bool   `json:"mode_switched,omitempty"`
	Effort       string `json:"effort,omitempty"`
	// Warning says what the environment of its last launch lacked.
	Warning string `json:"warning,omitempty"`
	// Failure is why its last launch failed, if it did.
	Failure string `json:"failure,omitempty"`
	// Used says that the user has typed in it, or sent it a prompt, at any time.
	Used bool `json:"used,omitempty"`
	// InTurn and Finished tell what was cut off, or unread, when the power went, which leaves no exit record.
	InTurn   bool `json:"in_turn,omitempty"`
	Finished bool `json:"finished,omitempty"`
	// CutOff says that a quit or a crash interrupted its command or turn, which has not been taken up again.
	CutOff bool `json:"cut_off,omitempty"`
	// IdleSince is zero unless it has been read, has nothing pending and is not being looked at.
	IdleSince time.Time `json:"idle_since,omitzero"`
	// Since is when its light last changed colour, or it went to sleep. Only an agent that resumes has one.
	Since time.Time `json:"since,omitzero"`
	// Unread says that the user marked it so, or that it went to sleep before they had looked.
	Unread bool `json:"unread,omitempty"`
}

func (r record) kind() agent.Kind   { return kindOf(r.Kind, r.Exec) }
func (r record) agent() agent.Agent { return agents.Of(r.kind()) }

// resumes reports whether a new process can carry on where the last left off. If not, it can only run the command again.
func (r record) resumes() bool { return r.agent().Can().Resume }

func (r record) name() string {
	return cmp.Or(r.Name, r.Label, r.Title, r.Task, cleanName(filepath.Base(r.Dir)))
}

// follow takes from a keeper's state what a restore needs.
func (r *record) follow(state keeper.State) {
	s := state.Status
	if (s.Conversation != "" || s.Left) && s.Conversation != r.Conversation {
		r.changeConversation(s.Conversation)
		r.Blank = true
	}
	r.Transcript, r.Cwd = cmp.Or(s.Transcript, r.Transcript), cmp.Or(s.Cwd, state.ShellDir, r.Cwd)
	if s.PermissionMode != "" || s.ModeSwitched {
		r.Mode, r.ModeSwitched = cmp.Or(s.PermissionMode, r.Mode), s.ModeSwitched
	}
	r.Effort = cmp.Or(s.Effort, r.Effort)
	r.Used, r.Unread = r.Used || s.Used, r.Unread && !s.State.Busy()
	if r.resumes() && !s.Ended && s.State != status.Starting && !s.Since.IsZero() {
		r.Since = s.Since.UTC()
	}
	r.Title = cmp.Or(cleanName(s.Title), r.Title)
}

// maxEarlier bounds the files that a session's History opens.
const maxEarlier = 20

// changeConversation keeps the one that it leaves. The next is empty until it has an id.
func (r *record) changeConversation(next string) {
	all := append(slices.Clone(r.Earlier), agent.Transcript{Conversation: r.Conversation, Path: r.Transcript})
	all = slices.DeleteFunc(all, func(t agent.Transcript) bool { return t.Conversation == "" || t.Conversation == next })
	r.Earlier, r.Conversation, r.Title, r.Transcript = all[max(len(all)-maxEarlier, 0):], next, "", ""
}

// isRun reports whether it is a schedule's run that the user never took over.
func (r record) isRun() bool { return r.Scheduled && !r.Used }

// saved is the content of sessions.json.
type saved struct {
	Sessions []record `json:"sessions"`
	// Closed are the last sessions that the user closed, newest first. A child is among them only until its processes are gone.
	Closed []record `json:"closed,omitempty"`
}

const (
	listName    = "sessions.json"
	interimName = "sessions-interim.json"
)

func savedFile(home persist.Home, name string) persist.File[saved] {
	return persist.File[saved]{Path: filepath.Join(home.State, name), Version: 3, VersionOf: saved.version, Check: saved.check}
}

// version is the lowest that will be read right. Version 1 has no place for children, and before 3 every agent is taken for Claude Code.
func (s saved) version() int {
	switch all := slices.Concat(s.Sessions, s.Closed); {
	case slices.ContainsFunc(all, func(r record) bool { return r.Kind != "" }):
		return 3
	case slices.ContainsFunc(all, func(r record) bool { return r.Parent != "" }):
		return 2
	}
	return 1
}

func (s saved) check() error {
	wellFormed, seen := regexp.MustCompile(`^[a-z0-9]{1,12}$`), map[ID]bool{}
	for _, list := range [][]record{s.Sessions, s.Closed} {
		for _, r := range list {
			if !wellFormed.MatchString(string(r.ID)) || seen[r.ID] {
				return fmt.Errorf("the session id %q is malformed or repeated", r.ID)
			}
			if r.Parent == "" && r.agent().CheckArgs(r.Args) != nil {
				return fmt.Errorf("session %s has no command", r.ID)
			}
			seen[r.ID] = true
		}
	}
	return nil
}

// endsTurn reports whether now is the end of a turn with a reply. Completed alone also rises after
// a command such as /clear, as it still tells of the conversation before.
func endsTurn(was, now status.Snapshot) bool {
	return now.Completed && !was.Completed && now.Tail != "" && now.Conversation == was.Conversation
}
