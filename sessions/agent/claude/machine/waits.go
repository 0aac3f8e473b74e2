package machine

import (
	"slices"
	"strconv"
	"time"

	"perch/sessions/status"
)

// unseenTimeout is how long a request is held with no report of its dialog. Where none
// is coming, as with --print, holding it would stall the turn.
const unseenTimeout = 5 * time.Second

// unknownCall stands for a call that no PostToolUse will name.
const unknownCall = "?"

// wait is a dialog that a hook announced.
type wait struct {
	request status.Request // with no Tool for dialogs that are not permission requests
	state   status.State
	tail    string

	agent, callID string
	form          string // the MCP server that asks

	at time.Time
	// confirmed says that a report has shown this dialog, so the next report without one ends it.
	confirmed bool
	// shownAs is the report's text while this dialog is the one on the screen.
	shownAs string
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
	w.request.ID, w.at = ws.lastID(), now
	if w.callID == "" {
		w.callID = unknownCall
	}
	// With none pending, "blocked" may be left over from the dialog before.
	w.confirmed = blocked && !ws.settledByHook
	ws.list, ws.settledByHook = appendBounded(ws.list, w), false
}

func (ws *waits) lastID() string { return "r" + strconv.Itoa(ws.serial) }

func (ws *waits) drop(ended func(wait) bool) {
	before := len(ws.list)
	ws.list = slices.DeleteFunc(ws.list, ended)
	if before > 0 && len(ws.list) == 0 {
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

// shown takes a new text in a report of a dialog. Dialogs queue in the order of
// their hooks, so one giving way to the next is how its answer shows.
func (ws *waits) shown(text string) {
	if len(ws.list) > 1 && ws.list[0].shownAs != "" {
		ws.list = slices.Delete(ws.list, 0, 1)
	}
	if len(ws.list) > 0 {
		ws.list[0].shownAs = text
	}
}

func (ws *waits) expireUnseen(now time.Time) {
	for i, w := range ws.list {
		if !w.confirmed && now.Sub(w.at) >= unseenTimeout {
			ws.list[i].request.Answerable = false
		}
	}
}

// CanAnswer reports whether a request still waits for an answer that Perch can give.
func (m *Machine) CanAnswer(request string) bool {
	return slices.ContainsFunc(m.waits.list, func(w wait) bool { return w.request.ID == request && w.request.Answerable })
}

// Answered says that Perch has answered a request.
func (m *Machine) Answered(request string, now time.Time) {
	m.apply(now, func() { m.waits.drop(func(w wait) bool { return w.request.ID == request }) })
}

// HungUp says that Claude hung up on a held request, as it does when the user
// says no in the terminal. If the dialog is still up, only the terminal can settle it.
func (m *Machine) HungUp(request string, now time.Time) {
	m.apply(now, func() {
		for i, w := range m.waits.list {
			if w.request.ID == request {
				m.waits.list[i].request.Answerable = false
				m.cancelled(now)
			}
		}
	})
}

// unconfirmed reports whether a dialog should be believed from its hook alone. One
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

func (ws *waits) requests() []status.Request {
	var requests []status.Request
	for _, w := range ws.list {
		if w.request.Tool != "" {
			requests = append(requests, w.request)
		}
	}
	return requests
}
