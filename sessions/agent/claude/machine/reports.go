package machine

import (
	"cmp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"perch/internal/base/plain"
	"perch/sessions/status"
)

const (
	// typingWindow is how soon after Enter a dialog counts as opened by the user.
	typingWindow = 2 * time.Second
	// firstKeyAfter is sooner after Claude comes up than anyone opens a dialog of their own.
	firstKeyAfter = 1200 * time.Millisecond
	// localCommandTime is longer than a local slash command keeps Claude "working".
	localCommandTime = 2 * time.Second
)

// reports are the latest of what Claude says about itself. Where both are there,
// OSC 7501 leads: it is sooner and tells errors and interruptions apart.
type reports struct {
	osc  status.Report
	file SessionFile
	// dialogBlocks says that the file's open dialog is Claude's doing.
	dialogBlocks bool
}

func (r reports) live() bool { return r.osc.State != "" || r.file.Status != "" }

// Report takes the body of an OSC 7501 sequence, after "7501;".
func (m *Machine) Report(body string, now time.Time) {
	r := status.ParseReport(body)
	m.apply(now, func() {
		if r.ID != "" {
			m.activity.report(r, now)
			return
		}
		switch r.State {
		case status.ReportClear:
			r = status.Report{}
		case status.ReportBlocked: // also said of the trust dialog, before Claude is up
		case status.ReportIdle, status.ReportWorking, status.ReportDone, status.ReportError:
			m.markUp(now)
		default:
			return
		}
		previous := m.reports.osc
		m.thread.reported = m.thread.reported || r.State == status.ReportDone
		m.changeReports(now, func() { m.reports.osc = r })
		if r.State == status.ReportBlocked && r.Message != previous.Message {
			m.waits.shown(r.Message)
		}
		switch {
		case r.Failed() && m.outcome.state != status.Error && !m.limit.reached():
			if r.State == status.ReportError && m.thread.inTurn { // ahead of the hook that names the cause
				m.mayBeLimited(r.Message, now)
			}
			m.markUp(now)
			m.endTurn(now)
			m.setOutcome(status.Error, cmp.Or(r.Message, "The turn failed"))
		case r.State == status.ReportIdle && previous.State != status.ReportIdle && !m.outcome.inherited:
			m.setOutcome("", m.outcome.text) // interrupted, perhaps after a Stop that another hook refused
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
	// Bridge is set while Remote Control is on.
	Bridge string `json:"bridgeSessionId"`
}

func (f SessionFile) dialog() bool { return f.Status == fileWaiting && f.WaitingFor == "dialog open" }

// Title is the conversation's name, if it has one.
func (f SessionFile) Title() string {
	if f.NameSource == "derived" { // that is the folder's name with a random suffix
		return ""
	}
	return plain.Line(f.Name, status.MaxTail)
}

// State is all that the file alone tells. A status from a newer Claude counts as work, so that nothing ends it.
func (f SessionFile) State() (state status.State, dialog, backgroundShell bool) {
	switch {
	case f.Status == "":
		return status.Starting, false, false
	case f.Status == fileIdle, f.Status == fileShell, f.dialog():
		return status.Idle, f.dialog(), f.Status == fileShell
	case f.Status != fileWaiting:
		return status.Working, false, false
	case f.WaitingFor == "permission prompt":
		return status.NeedsPermission, false, false
	}
	return status.NeedsInput, false, false
}

// File takes the session file's new content.
func (m *Machine) File(f SessionFile, now time.Time) {
	m.apply(now, func() {
		m.markUp(now)
		previous := m.reports.file
		if f.Conversation != previous.Conversation {
			m.conversation = cmp.Or(f.Conversation, m.conversation)
		}
		m.title = f.Title()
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
	if r, size := utf8.DecodeRuneInString(symbol); size != len(symbol) || !unicode.IsSymbol(r) || r == utf8.RuneError {
		return
	}
	m.apply(now, func() {
		m.windowTitle = plain.Line(name, status.MaxTail)
		if name == "Claude Code" {
			m.windowTitle = ""
		}
	})
}

func (m *Machine) dialogChanged(previous SessionFile, now time.Time) {
	open, byUser := m.reports.file.dialog(), now.Sub(m.box.enteredAt) < typingWindow
	atStart := m.launch.Prompted || now.Sub(m.upAt) < firstKeyAfter
	// One that is there when a request ends was the user's, and lay under it.
	m.reports.dialogBlocks = open && !byUser && previous.Status != fileWaiting && (atStart || m.thread.inTurn && m.reports.osc.State == "")
	m.box.dialog(open, now)
	m.limitMayChange(now)
	if open && byUser && m.outcome.state == status.Error && m.box.enteredAt.After(m.current.Since) {
		m.setOutcome("", "") // the user is on it, with /login or /model
	}
}

// changeReports draws the conclusions that follow from change, whichever report it touches.
func (m *Machine) changeReports(now time.Time, change func()) {
	wasBlocked, before := m.blocked() != "", m.reported()
	if !m.reports.live() {
		m.restingSince = now
	}
	change()
	if blocked := m.blocked() != ""; blocked != wasBlocked {
		m.waits.reported(blocked, now)
	}
	switch after := m.reported(); {
	case after == before:
	case after == reportsBusy && before == reportsRest && now.Sub(m.thread.heardAt) >= reportLag:
		// Work that no hook announced. A report nearer to a hook may be of a turn already over.
		m.setOutcome("", m.outcome.text)
		m.thread.line = ""
		m.box.taken(now)
		if !m.thread.hooked && !m.thread.started { // no hook will tell of a turn
			m.endLimit()
		}
	case after == reportsRest:
		m.cameToRest(now)
	}
}

func (m *Machine) cameToRest(now time.Time) {
	m.thread.background = background{shells: m.reports.file.Status == fileShell && !m.reports.osc.AtRest()}
	m.outcome.partial = false // if a last turn follows, it does so before an alert is due
	m.activity.atRest()

	wasActive := m.current.State.Busy() || m.current.State.Waiting() && m.reports.osc.State == status.ReportDone
	if m.outcome.state == "" && wasActive && now.Sub(m.thread.cancelledAt) >= typingWindow && !m.stopWouldHaveCome(now) {
		m.thread.reported = m.thread.reported || m.reports.osc.State == ""
		m.setOutcome(status.Finished, m.reports.osc.Message)
	}
}

// stopWouldHaveCome reports whether a turn's end would have been told by a hook.
func (m *Machine) stopWouldHaveCome(now time.Time) bool {
	return m.thread.hooked || m.thread.started && now.Sub(m.current.Since) < localCommandTime
}
