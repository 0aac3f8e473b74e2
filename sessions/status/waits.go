package status

import (
	"slices"
	"strconv"
	"time"
)

// unknownCall stands for a call that no PostToolUse will name.
const unknownCall = "?"

// wait is a dialog that a hook announced.
type wait struct {
	request Request // with no Tool for dialogs that are not permission requests
	state   State
	tail    string

	agent, callID string
	form          string // the MCP server that asks

	at time.Time
	// confirmed says that a report has shown this dialog, so the next report without one ends it.
	confirmed bool
}

// waits are the announced dialogs, oldest first.
type waits struct {
	list   []wait
	serial int
	// settledByHook says that the last change was a hook ending a wait.
	settledByHook bool
}

func (ws *waits) add(w wait, blocked bool, now time.Time) {
	ws.serial++
	w.request.ID, w.at = "r"+strconv.Itoa(ws.serial), now
	if w.callID == "" {
		w.callID = unknownCall
	}
	// With none pending, "blocked" may be left over from the dialog before.
	w.confirmed = blocked && !ws.settledByHook
	ws.list, ws.settledByHook = appendBounded(ws.list, w), false
}

func (ws *waits) drop(ended func(wait) bool) {
	before := len(ws.list)
	if ws.list = slices.DeleteFunc(ws.list, ended); before > 0 && len(ws.list) == 0 {
		ws.settledByHook = true
	}
}

// reported takes a change in whether Claude reports a dialog.
func (ws *waits) reported(blocked bool, now time.Time) {
	if blocked {
		for i := range ws.list {
			ws.list[i].confirmed = true
		}
	} else {
		ws.drop(func(w wait) bool { return w.confirmed || now.Sub(w.at) >= reportLag })
	}
	ws.settledByHook = false
}

// unconfirmed reports whether a dialog should be believed on its hook's word. One
// that no report confirms in time was settled by another hook, and never shown.
func (ws *waits) unconfirmed(now time.Time, reportsLive bool) bool {
	return len(ws.list) > 0 && (!reportsLive || now.Sub(ws.newest()) < reportLag)
}

func (ws *waits) newest() time.Time {
	if len(ws.list) == 0 {
		return time.Time{}
	}
	return ws.list[len(ws.list)-1].at
}

func (ws *waits) first() (wait, bool) {
	if len(ws.list) == 0 {
		return wait{}, false
	}
	return ws.list[0], true
}

func (ws *waits) firstIsSubagents() bool { return len(ws.list) > 0 && ws.list[0].agent != "" }

func (ws *waits) hasCall(id string) bool {
	return slices.ContainsFunc(ws.list, func(w wait) bool { return w.callID == id })
}

func (ws *waits) requests() []Request {
	var requests []Request
	for _, w := range ws.list {
		if w.request.Tool != "" {
			requests = append(requests, w.request)
		}
	}
	return requests
}
