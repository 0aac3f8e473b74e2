package threads

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"perch/sessions/status"
)

const (
	// reportLag is how far the terminal's reports and the agent's events may be apart.
	reportLag = 600 * time.Millisecond
	// startsWithin is how long a prompt that the agent has taken counts as a turn, with no sign of one.
	startsWithin = time.Minute
)

// Launch is what a Machine starts from.
type Launch struct {
	// Serial is the number before the first request's. It keeps an id from an earlier launch from naming another request.
	Serial int
	// Prompted and Unseen are as in agent.Start.
	Prompted bool
	Unseen   string
	// UpWithin is how long the agent may take to show a thread. After that the session lacks
	// Unheard or, without one, is taken to be at a start-up dialog.
	UpWithin time.Duration
	Unheard  string
}

// Machine is the status.Machine of an agent that gives Events.
type Machine struct {
	launch Launch
	upBy   time.Time

	up, left, dialog bool
	// unasked says that the dialog opened before the user had touched the terminal, as an offer to update does.
	unasked, touched bool

	shown      string
	transcript string
	threads    map[string]*thread
	leftOver   []tool    // that run on after their turns
	requests   []pending // oldest first
	serial     int
	outcome    outcome
	steps      int
	limits     []status.PlanLimit
	lost       string

	// firstDue says that the launch's prompt has yet to be sent, and expectedUntil that one was and has yet to start its turn.
	firstDue      bool
	expectedUntil time.Time
	// blocked is the terminal's report of a dialog, which counts from blockedFrom.
	blocked     status.Report
	blockedFrom time.Time

	keys                        int
	draft, used, watched, ended bool

	alerted alertKey
	alerts  int
	current status.Snapshot
}

type thread struct {
	title, model string
	mode         string
	window       int
	since        time.Time // zero unless it is in a turn
	prompt, said string
	completed    bool // its last turn was, so that said is its last message
	retrying     string
	tools        []tool
}

func (t *thread) busy() bool { return !t.since.IsZero() }

type tool struct {
	id, summary string
	since       time.Time
	lasting     bool
}

type pending struct {
	Request
	id, agentsID, thread string
	// answering says that an answer from Perch is on its way.
	answering bool
}

// outcome is how the last turn on screen, or the process, ended.
type outcome struct {
	state                status.State // Finished, Error, Exited, or empty when there is nothing to tell
	text                 string
	completed, inherited bool
	serial               int // tells one outcome from the next
}

// NewMachine returns the Machine of an agent that is launched now.
func NewMachine(l Launch, now time.Time) *Machine {
	m := &Machine{launch: l, upBy: now.Add(l.UpWithin), serial: l.Serial, firstDue: l.Prompted, threads: map[string]*thread{}}
	if l.Unseen != "" {
		m.outcome = outcome{state: status.Finished, text: l.Unseen, completed: true, inherited: true}
	}
	m.publish(now)
	return m
}

// Apply takes an event. One of an unknown Kind changes nothing.
func (m *Machine) Apply(e Event, now time.Time) {
	m.change(now, func() {
		switch e.Kind {
		case Shown:
			m.show(e.Thread, e.Text)
		case DialogOpened, DialogClosed:
			m.dialog = e.Kind == DialogOpened
			m.unasked = m.dialog && !m.touched
		case Named:
			m.thread(e.Thread).title = e.Text
		case ModelChosen:
			m.thread(e.Thread).model = e.Text
		case ModeChosen:
			m.thread(e.Thread).mode = e.Text
		case WindowKnown:
			m.thread(e.Thread).window = e.Tokens
		case LimitsKnown:
			m.limits = e.Limits
		case Asked:
			m.ask(e)
		case Settled:
			m.dropRequests(now, func(p pending) bool { return p.agentsID == e.ID })
		case Lost:
			m.lost, m.requests = e.Text, nil
			m.setOutcome(status.Error, e.Text)
		default:
			m.applyToTurn(e, now)
		}
	})
}

func (m *Machine) applyToTurn(e Event, now time.Time) {
	switch e.Kind {
	case TurnStarted:
		m.startTurn(e.Thread, now)
	case Prompted:
		m.thread(e.Thread).prompt = e.Text
	case Said:
		m.thread(e.Thread).said = e.Text
	case Retrying:
		m.thread(e.Thread).retrying = e.Text
	case Stepped:
		m.thread(e.Thread).retrying = ""
		m.steps++
	case ToolStarted, ToolEnded:
		t := m.thread(e.Thread)
		same := func(other tool) bool { return other.id == e.ID }
		t.tools, m.leftOver = slices.DeleteFunc(t.tools, same), slices.DeleteFunc(m.leftOver, same)
		if e.Kind == ToolEnded {
			m.steps++
		} else if t.busy() {
			t.tools = append(t.tools, tool{e.ID, e.Text, now, e.Lasting})
		}
	case TurnCompleted, TurnInterrupted, TurnFailed:
		m.endTurn(e, now)
	}
}

func (m *Machine) thread(id string) *thread {
	if m.threads[id] == nil {
		m.threads[id] = &thread{}
	}
	return m.threads[id]
}

func (m *Machine) show(id, transcript string) {
	if m.up && id != m.shown {
		m.left = id == ""
		m.setOutcome("", "")
	}
	m.up, m.shown, m.transcript = true, id, transcript
	if m.thread(id).busy() {
		m.expectedUntil = time.Time{}
		m.setOutcome("", "")
	}
}

func (m *Machine) startTurn(id string, now time.Time) {
	t := m.thread(id)
	t.retrying = ""
	if t.busy() {
		return
	}
	t.since, t.said, t.completed = now, "", false
	m.dropRequests(now, func(p pending) bool { return p.thread == id && p.Optional })
	if id == m.shown {
		m.expectedUntil = time.Time{}
		m.setOutcome("", "")
	}
}

func (m *Machine) endTurn(e Event, now time.Time) {
	t := m.thread(e.Thread)
	if !t.busy() && e.Kind != TurnFailed {
		return
	}
	if e.Thread == m.shown {
		m.leftOver = append(m.leftOver, slices.DeleteFunc(t.tools, func(running tool) bool { return !running.lasting })...)
	}
	t.since, t.tools, t.retrying, t.completed = time.Time{}, nil, "", e.Kind == TurnCompleted
	m.steps++
	m.dropRequests(now, func(p pending) bool { return p.thread == e.Thread && (!p.Optional || e.Kind != TurnCompleted) })
	if e.Thread != m.shown {
		t.prompt, t.said = "", "" // subagents come and go for days
		return
	}
	m.expectedUntil = time.Time{}
	switch e.Kind {
	case TurnCompleted:
		m.setOutcome(status.Finished, t.said)
	case TurnFailed:
		m.setOutcome(status.Error, e.Text)
	default:
		m.setOutcome("", t.said)
	}
}

// ask passes over a request that is known already, as an agent may repeat those that are open.
func (m *Machine) ask(e Event) {
	if !slices.ContainsFunc(m.requests, func(p pending) bool { return p.agentsID == e.ID }) {
		m.serial++
		m.requests = append(m.requests, pending{Request: e.Request, id: "r" + strconv.Itoa(m.serial), agentsID: e.ID, thread: e.Thread})
	}
}

func (m *Machine) dropRequests(now time.Time, drop func(pending) bool) {
	before := len(m.requests)
	m.requests = slices.DeleteFunc(m.requests, drop)
	if len(m.requests) < before {
		m.blockedFrom = now.Add(reportLag) // the terminal has yet to take its dialog down
	}
}

// answerable returns the request with Perch's id, or nil if Perch cannot answer it.
func (m *Machine) answerable(id string) *pending {
	i := slices.IndexFunc(m.requests, func(p pending) bool { return p.id == id && p.Reply != nil && !p.answering })
	if i < 0 || m.ended {
		return nil
	}
	return &m.requests[i]
}

// background returns the ids of the threads that work off screen, in order.
func (m *Machine) background() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.threads)), func(id string) bool { return id == m.shown || !m.threads[id].busy() })
}

// expectTurn says that Perch is sending a prompt.
func (m *Machine) expectTurn(now time.Time) {
	m.change(now, func() {
		m.firstDue, m.expectedUntil = false, now.Add(startsWithin)
		m.setOutcome("", "")
	})
}

func (m *Machine) setOutcome(state status.State, text string) {
	m.outcome = outcome{state: state, text: text, completed: state == status.Finished, serial: m.outcome.serial + 1}
}

func (m *Machine) change(now time.Time, event func()) {
	if m.ended {
		return
	}
	event()
	if state, _ := m.derive(m.openRequests(now), now); m.watched && state == status.Finished {
		m.outcome.state = ""
	}
	m.publish(now)
}

func (m *Machine) see() {
	if m.current.State == status.Finished {
		m.outcome.state = ""
	}
}
