package status

import (
	"cmp"
	"encoding/base64"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"perch/internal/base/plain"
)

const (
	// typingWindow is how soon after Enter a dialog counts as opened by the user.
	typingWindow = 2 * time.Second
	// firstKeyAfter is sooner after Claude comes up than anyone opens a dialog of their own.
	firstKeyAfter = 1200 * time.Millisecond
	// commandBlip is longer than a local slash command keeps Claude "working".
	commandBlip = 2 * time.Second
)

// reports are the latest of what Claude says about itself. Where both are there,
// OSC 7501 leads: it is sooner and tells errors and interruptions apart.
type reports struct {
	osc  oscReport
	file SessionFile
	// dialogBlocks says that the file's open dialog is Claude's doing.
	dialogBlocks bool
}

func (r reports) live() bool { return r.osc.state != "" || r.file.Status != "" }

const (
	oscIdle    = "idle"
	oscWorking = "working"
	oscDone    = "done"
	oscError   = "error"
	oscBlocked = "blocked"
	oscClear   = "clear"
	oscAuth    = "auth"
)

type oscReport struct {
	state, kind, message string
	// id is set on reports about a background item rather than the session.
	id, title string
}

func parseOSC(body string) oscReport {
	text := func(encoded string) string {
		decoded, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=")) // keep what precedes a fault
		return plain.Line(string(decoded), maxTail)
	}
	var r oscReport
	for field := range strings.SplitSeq(body, ":") {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "state":
			r.state = value
		case "kind":
			r.kind = value
		case "id":
			r.id = plain.Line(value, maxTail)
		case "msg":
			r.message = text(value)
		case "title":
			r.title = text(value)
		}
	}
	return r
}

func (r oscReport) failed() bool {
	return r.state == oscError || r.state == oscBlocked && r.kind == oscAuth
}

func (r oscReport) atRest() bool { return r.state == oscIdle || r.state == oscDone || r.failed() }

// Report takes the body of an OSC 7501 sequence, after "7501;".
func (m *Machine) Report(body string, now time.Time) {
	r := parseOSC(body)
	m.apply(now, func() {
		if r.id != "" {
			m.activity.report(r, now)
			return
		}
		switch r.state {
		case oscClear:
			r = oscReport{}
		case oscBlocked: // also said of the trust dialog, before Claude is up
		case oscIdle, oscWorking, oscDone, oscError:
			m.markUp(now)
		default:
			return
		}
		previous := m.reports.osc
		m.thread.reported = m.thread.reported || r.state == oscDone
		m.changeReports(now, func() { m.reports.osc = r })
		if r.state == oscBlocked && r.message != previous.message {
			m.waits.shown(r.message)
		}
		switch {
		case r.failed() && m.outcome.state != Error && !m.limit.reached():
			if r.state == oscError && m.thread.inTurn { // ahead of the hook that names the cause
				m.mayBeLimited(r.message, now)
			}
			m.markUp(now)
			m.endTurn(now)
			m.conclude(Error, cmp.Or(r.message, "The turn failed"))
		case r.state == oscDone && previous.state != oscDone && !m.launch.Claude:
			m.conclude(Finished, r.message)
		case r.state == oscIdle && previous.state != oscIdle && !m.outcome.inherited:
			m.conclude("", m.outcome.text) // interrupted, perhaps after a Stop that another hook refused
		}
	})
}

const (
	fileIdle    = "idle"
	fileBusy    = "busy"
	fileShell   = "shell" // idle, with a background shell
	fileWaiting = "waiting"
)

// SessionFile is the content of Claude's sessions/<pid>.json.
type SessionFile struct {
	Conversation string `json:"sessionId"`
	Name         string `json:"name"`
	NameSource   string `json:"nameSource"`
	Status       string `json:"status"`
	WaitingFor   string `json:"waitingFor"`
}

func (f SessionFile) dialog() bool { return f.Status == fileWaiting && f.WaitingFor == "dialog open" }

// File takes the session file's new content.
func (m *Machine) File(f SessionFile, now time.Time) {
	m.apply(now, func() {
		m.markUp(now)
		previous := m.reports.file
		if f.Conversation != previous.Conversation {
			m.conversation = cmp.Or(f.Conversation, m.conversation)
		}
		m.title = ""
		if f.NameSource != "derived" { // that is the folder's name with a random suffix
			m.title = plain.Line(f.Name, maxTail)
		}
		m.changeReports(now, func() {
			m.reports.file = f
			if f.dialog() != previous.dialog() {
				m.dialogChanged(previous, now)
			}
		})
		if f.Status != previous.Status {
			m.activity.file(f.Status)
		}
	})
}

// WindowTitle takes the terminal's title. Older versions name the conversation only
// there, after a symbol that tells whether they are busy.
func (m *Machine) WindowTitle(title string, now time.Time) {
	symbol, name, _ := strings.Cut(title, " ")
	if r, size := utf8.DecodeRuneInString(symbol); !m.launch.Claude || size != len(symbol) || !unicode.IsSymbol(r) || r == utf8.RuneError {
		return
	}
	m.apply(now, func() {
		if m.windowTitle = plain.Line(name, maxTail); name == "Claude Code" {
			m.windowTitle = ""
		}
	})
}

func (m *Machine) dialogChanged(previous SessionFile, now time.Time) {
	open, byUser := m.reports.file.dialog(), now.Sub(m.box.enteredAt) < typingWindow
	atStart := m.launch.Prompted || now.Sub(m.upAt) < firstKeyAfter
	// One that is there when a request ends was the user's, and lay under it.
	m.reports.dialogBlocks = open && !byUser && previous.Status != fileWaiting && (atStart || m.thread.inTurn && m.reports.osc.state == "")
	m.box.dialog(open, now)
	m.limitMayChange(now)
	if open && byUser && m.outcome.state == Error && m.box.enteredAt.After(m.current.Since) {
		m.conclude("", "") // the user is on it, with /login or /model
	}
}

// changeReports draws the conclusions that follow from change, whichever report it touches.
func (m *Machine) changeReports(now time.Time, change func()) {
	wasBlocked, before := m.blocked() != "", m.claim()
	if !m.reports.live() {
		m.restingSince = now
	}
	change()
	if blocked := m.blocked() != ""; blocked != wasBlocked {
		m.waits.reported(blocked, now)
	}
	switch after := m.claim(); {
	case after == before:
	case after == claimsBusy && before == claimsRest && now.Sub(m.thread.heardAt) >= reportLag:
		// Work that no hook announced. A report nearer to a hook may be of a turn already over.
		m.conclude("", m.outcome.text)
		m.thread.line = ""
		m.box.taken(now)
		if !m.thread.hooked && !m.thread.started { // no hook will tell of a turn
			m.endLimit()
		}
	case after == claimsRest:
		m.cameToRest(now)
	}
}

func (m *Machine) cameToRest(now time.Time) {
	m.thread.behind = background{shells: m.reports.file.Status == fileShell && !m.reports.osc.atRest()}
	m.outcome.partial = false // if a last turn follows, it does so before an alert is due
	m.activity.atRest()

	wasActive := m.current.State.Busy() || m.current.State.Waiting() && m.reports.osc.state == oscDone
	if m.outcome.state == "" && wasActive && now.Sub(m.thread.cancelledAt) >= typingWindow && !m.stopWouldHaveCome(now) {
		m.thread.reported = m.thread.reported || m.reports.osc.state == ""
		m.conclude(Finished, m.reports.osc.message)
	}
}

// stopWouldHaveCome reports whether a turn's end would have been told by a hook.
func (m *Machine) stopWouldHaveCome(now time.Time) bool {
	return m.thread.hooked || m.thread.started && now.Sub(m.current.Since) < commandBlip
}
