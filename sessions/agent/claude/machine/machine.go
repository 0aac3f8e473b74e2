// Package machine is Claude Code's status.Machine. The screen's text is never among its events.
//
// Hooks carry the detail but miss transitions, such as approval in the terminal and
// Esc. Claude's own reports (OSC 7501 and its session file) see every transition but
// trail the hooks by a moment. So a hook is believed at once, and a report that still
// contradicts it after reportLag overrules it. Any one source is enough for a coarser answer.
package machine

import (
	"cmp"
	"slices"
	"time"

	"perch/internal/base/plain"
	"perch/sessions/status"
)

const (
	// reportLag is how far a report may trail the hook for the same transition.
	reportLag = 600 * time.Millisecond
	// startupGrace is how long a silent Claude may be loading rather than at a dialog.
	startupGrace = 4 * time.Second
)

// Launch describes how the session's program was started.
type Launch struct {
	// Prompted says that Claude will begin with a turn, so it is not idle once up.
	Prompted bool
	// Unseen is the tail of a turn that finished before this launch, and that the user has yet to look at.
	Unseen string
	// ResumesAt is that of a usage limit which the session was waiting out before this launch.
	ResumesAt time.Time
	// Dir shortens the paths in tails.
	Dir string
	// Serial is where request ids start. Launches differ in it, so that an answer
	// meant for a request from before a restart cannot fit one from after.
	Serial int
}

// Machine holds what is known of one session. It is not safe for concurrent use.
type Machine struct {
	launch     Launch
	launchedAt time.Time
	upAt       time.Time // zero until Claude shows a sign of life

	thread   thread
	reports  reports
	waits    waits
	activity activity
	box      inputBox
	limit    limit
	plan     planLimits

	outcome outcome
	watched bool
	// restingSince is when the last turn or dialog ended, or the input box appeared.
	restingSince time.Time
	ended        bool
	// lastFailedAt rules out the transcript's lines about earlier failures.
	lastFailedAt time.Time

	conversation, cwd      string
	model                  string
	turn                   status.Turn
	permissionMode, effort string
	modeSwitched           bool
	title, windowTitle     string
	contextWindow, steps   int

	alertKey alertKey
	alerts   int
	current  status.Snapshot
}

// outcome is how the last turn, or the process, ended.
type outcome struct {
	state status.State // Finished, NeedsInput, Error, Exited, or empty when there is nothing to tell
	text  string
	// partial says that subagents or workflows are still out, so the job is not done.
	partial bool
	// completed outlasts the state, which looking clears.
	completed bool
	// inherited says that it dates from before this launch, so it was announced then.
	inherited bool
	// serial tells one outcome from the next.
	serial int
}

// New returns the machine of a program started at now.
func New(launch Launch, now time.Time) *Machine {
	m := &Machine{launch: launch, launchedAt: now, lastFailedAt: now, waits: waits{serial: launch.Serial}}
	if launch.Unseen != "" {
		m.outcome = outcome{state: status.Finished, text: launch.Unseen, completed: true, inherited: true}
	}
	if !launch.ResumesAt.IsZero() {
		m.limit = limit{Failure: Failure{ResetsAt: launch.ResumesAt, Continues: true}, inherited: true}
	}
	m.Tick(now)
	return m
}

// Snapshot returns the status as of the last event.
func (m *Machine) Snapshot() status.Snapshot { return m.current }

// Tick lets time pass. Call it at Deadline.
func (m *Machine) Tick(now time.Time) { m.apply(now, func() {}) }

// Deadline returns the next time after now at which the status may change by itself.
func (m *Machine) Deadline(now time.Time) (at time.Time, ok bool) {
	times := []time.Time{
		m.launchedAt.Add(startupGrace), m.upAt.Add(startupGrace),
		m.thread.heardAt.Add(reportLag), m.thread.cancelledAt.Add(reportLag), m.waits.newest().Add(reportLag),
	}
	times = append(times, m.limit.deadlines(now)...)
	for _, w := range m.waits.list {
		times = append(times, w.at.Add(unseenTimeout))
	}
	times = slices.DeleteFunc(times, func(t time.Time) bool { return !t.After(now) })
	if m.ended || len(times) == 0 {
		return time.Time{}, false
	}
	return slices.MinFunc(times, time.Time.Compare), true
}

// Exit records the end of the process. Later events change nothing, since a
// slow hook can arrive after its process is gone.
func (m *Machine) Exit(failed bool, cause string, now time.Time) {
	m.apply(now, func() {
		m.ended, m.activity, m.waits = true, activity{}, waits{}
		if failed {
			m.setOutcome(status.Error, cause)
		} else {
			m.setOutcome(status.Exited, cause)
		}
	})
}

// Watch says whether the user is looking at the terminal, which marks a finished turn as seen.
func (m *Machine) Watch(watched bool, now time.Time) {
	m.apply(now, func() { m.watched = watched })
}

// Seen says that the user looked at the terminal just now.
func (m *Machine) Seen(now time.Time) { m.apply(now, m.see) }

// Unseen returns the tail of a finished turn that nobody has looked at, for the next Launch.
func (m *Machine) Unseen() string {
	if m.outcome.state != status.Finished || m.current.State.Busy() {
		return ""
	}
	return plain.Line(cmp.Or(m.outcome.text, "Finished"), status.MaxTail)
}

func (m *Machine) see() {
	if m.outcome.state == status.Finished && m.current.State == status.Finished {
		m.outcome.state = ""
	}
}

// Notice changes nothing, as Claude's status says all that its notices do.
func (m *Machine) Notice(status.Notice, time.Time) {}

func (m *Machine) setOutcome(state status.State, text string) {
	m.outcome = outcome{state: state, text: text, completed: state == status.Finished, serial: m.outcome.serial + 1}
}

func (m *Machine) markUp(now time.Time) {
	if m.upAt.IsZero() {
		m.upAt = now
	}
}

// apply runs one event between two reconciliations: the first makes the result
// the same whether or not Tick was called on time.
func (m *Machine) apply(now time.Time, event func()) {
	if m.ended {
		return
	}
	m.reconcile(now)
	event()
	m.reconcile(now)
	m.publish(now)
	if m.watched && m.current.State == status.Finished {
		m.see()
		m.publish(now)
	}
}

// alertKey identifies one reason to alert the user.
type alertKey struct {
	state   status.State
	request string
	serial  int
}

func (m *Machine) publish(now time.Time) {
	state, tail := m.derive(now)
	if state.Busy() {
		m.launch.Prompted = false
	}
	next := status.Snapshot{
		State:          state,
		Since:          m.current.Since,
		Tail:           plain.Line(tail, status.MaxTail),
		Ended:          m.ended,
		Completed:      m.outcome.completed && !state.Busy(),
		Dialog:         !m.ended && !state.Waiting() && m.reports.file.dialog(),
		Title:          cmp.Or(m.title, m.windowTitle),
		Conversation:   m.conversation,
		Transcript:     m.thread.transcript,
		Turn:           m.turn,
		Model:          m.model,
		PermissionMode: m.permissionMode,
		ModeSwitched:   m.modeSwitched,
		Effort:         m.effort,
		Hooks:          m.hooksHeard(now),
		Cwd:            m.cwd,
		ContextWindow:  m.contextWindow,
		Steps:          m.steps,
		Draft:          m.box.draft || m.box.viewing,
		Used:           m.box.used,
		RemoteControl:  m.reports.file.Bridge != "",
		Activity:       m.activity.list(),
		PlanLimits:     m.plan.list,
	}
	if state == status.Limited {
		next.ResumesAt, next.NeedsPrompt = m.limit.ResetsAt, m.limit.inherited && !now.Before(m.limit.ResetsAt)
	}
	if state.Waiting() {
		next.Requests = m.waits.requests()
	}
	if state.Light() != m.current.State.Light() {
		next.Since = now
	}
	if o := m.current.WaitReason(); o != "" && o != status.Draft {
		m.restingSince = now
	}
	next.AlertID = m.alertID(next)
	m.current = next
}

func (m *Machine) alertID(next status.Snapshot) int {
	o := alertKey{state: next.State.Light(), serial: m.outcome.serial}
	switch {
	case next.State.Waiting():
		stillWaiting := m.current.State.Waiting()
		o.serial = 0
		if len(next.Requests) > 0 {
			o.request = next.Requests[0].ID
		} else if stillWaiting {
			o = m.alertKey
		}
		if !stillWaiting {
			m.alertKey = alertKey{}
		}
	case next.State == status.Limited && !m.limit.inherited:
		o.serial = int(m.limit.failedAt.Unix())
	case next.State == status.Error, next.State == status.Finished && !m.outcome.partial && !m.outcome.inherited:
	default:
		return 0
	}
	if o != m.alertKey {
		m.alertKey = o
		m.alerts++
	}
	return m.alerts
}
