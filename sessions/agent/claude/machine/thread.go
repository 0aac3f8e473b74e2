package machine

import (
	"crypto/sha256"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"perch/hookserver"
	"perch/internal/base/plain"
	"perch/sessions/status"
)

// maxTracked bounds each list that hooks add to, should their ends never arrive.
const maxTracked = 256

// thread is the main conversation as the hooks tell it.
type thread struct {
	// started and hooked say that SessionStart, and any hook of a turn, have arrived.
	// They travel by different routes, and the user's settings can silence either.
	started, hooked bool
	// reported says that Claude has reported the end of a turn, so there were hooks to hear.
	reported bool

	inTurn      bool
	heardAt     time.Time // of the last hook that showed the turn going on or ending
	cancelledAt time.Time
	endedAt     time.Time
	unanswered  bool   // nothing has come of the last prompt yet
	calls       []call // running tools, subagents' included
	line        string // what Claude is writing
	lastMessage string
	background  background // what the last turn left running

	transcript string
	mark       Mark
	markReadAt time.Time
}

// background says which sorts of work run beside the main thread.
type background struct {
	agents bool // subagents, teammates or workflows
	shells bool
}

// call is one use of a tool.
type call struct {
	id, agent, tool, target string
	input                   [sha256.Size]byte
	at                      time.Time
}

func newCall(e hookserver.Event, dir string, now time.Time) call {
	in := e.Arguments()
	target := in.Target()
	if target == in.File && dir != "" {
		target = strings.TrimPrefix(target, dir+string(filepath.Separator))
	}
	return call{id: e.CallID, agent: e.Agent, tool: e.Tool, target: plain.Line(target, status.MaxTail), input: sha256.Sum256(e.Input), at: now}
}

func (c call) label() string {
	if c.target == "" {
		return c.tool
	}
	return c.tool + " · " + c.target
}

// running returns the main thread's newest tool.
func (t *thread) running() (call, bool) {
	for _, c := range slices.Backward(t.calls) {
		if c.agent == "" {
			return c, true
		}
	}
	return call{}, false
}

func (t *thread) dropCalls(ended func(call) bool) { t.calls = slices.DeleteFunc(t.calls, ended) }

func appendBounded[T any](list []T, item T) []T {
	if len(list) >= maxTracked {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}
