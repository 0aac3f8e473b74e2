package machine

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"perch/hookserver"
	"perch/internal/base/plain"
	"perch/sessions/status"
)

// taskNotification begins the prompt by which Claude tells itself that background work has ended.
const taskNotification = "<task-notification>"

// Hook takes one of Claude's hook events. Unknown events change nothing. If the
// event is a request that Perch can answer, Hook returns its id, and the caller
// should put off its reply for as long as CanAnswer says.
func (m *Machine) Hook(e hookserver.Event, now time.Time) (held string) {
	before := m.waits.serial
	m.apply(now, func() {
		if !m.hook(e, now) {
			return
		}
		m.markUp(now)
		m.thread.hooked = m.thread.hooked || e.Name != hookserver.SessionStart
		if e.Agent == "" && e.Name != hookserver.Notification {
			m.conversation = cmp.Or(e.Conversation, m.conversation)
			m.notePaths(e)
			m.permissionMode, m.effort = cmp.Or(e.Mode, m.permissionMode), cmp.Or(e.Effort.Level, m.effort)
			m.modeSwitched = m.modeSwitched && e.Mode == ""
			m.model, m.contextWindow = cmp.Or(e.Model, m.model), cmp.Or(e.Context.Size, m.contextWindow)
		}
		switch e.Name {
		case hookserver.SessionStart, hookserver.PostToolBatch, hookserver.SubagentStop, hookserver.Stop, hookserver.StopFailure:
			m.steps++
		}
		m.activity.hook(e, now)
	})
	if id := m.waits.lastID(); m.waits.serial != before && m.CanAnswer(id) {
		return id
	}
	return ""
}

func (m *Machine) hooksHeard(now time.Time) status.Hooks {
	switch t := m.thread; {
	case t.hooked:
		return status.HooksArrive
	case t.reported, !t.started && !m.upAt.IsZero() && now.Sub(m.upAt) >= startupGrace:
		return status.HooksMissing
	}
	return ""
}

// notePaths passes over those that a resume gives. They are made up from the present
// folder, before Claude has gone back to the conversation's worktree.
func (m *Machine) notePaths(e hookserver.Event) {
	if e.Name == hookserver.SessionStart && e.Source == "resume" {
		m.thread.transcript = ""
		return
	}
	m.thread.transcript, m.cwd = cmp.Or(e.Transcript, m.thread.transcript), cmp.Or(e.Cwd, m.cwd)
}

func (m *Machine) hook(e hookserver.Event, now time.Time) (known bool) {
	switch e.Name {
	case hookserver.SessionStart:
		m.sessionStart(e, now)
	case hookserver.UserPromptSubmit:
		m.prompt(e, now)
	case hookserver.MessageDisplay:
		m.message(e, now)
	case hookserver.PreToolUse:
		m.thread.calls = appendBounded(m.thread.calls, newCall(e, m.launch.Dir, now))
		m.noteTurn(e, now)
	case hookserver.PermissionRequest:
		m.permissionRequest(e, now)
	case hookserver.PostToolUse, hookserver.PostToolUseFailure:
		m.thread.dropCalls(func(c call) bool { return c.id == e.CallID })
		m.waits.drop(func(w wait) bool { return w.callID == e.CallID })
	case hookserver.PostToolBatch:
		m.forget(e.Agent)
	case hookserver.SubagentStart:
	case hookserver.SubagentStop:
		if e.Agent != "" {
			m.forget(e.Agent)
		}
	case hookserver.Elicitation:
		m.waits.add(wait{state: status.NeedsInput, tail: e.Server + " · " + e.Message, agent: e.Agent, form: e.Server}, m.blocked() != "", now)
	case hookserver.ElicitationResult:
		m.waits.drop(func(w wait) bool { return w.form == e.Server })
	case hookserver.Notification:
		m.notification(e, now)
	case hookserver.Stop, hookserver.StopFailure:
		m.stop(e, now)
	default:
		return false
	}
	return true
}

func (m *Machine) sessionStart(e hookserver.Event, now time.Time) {
	launching := !m.thread.started && e.Source != "clear"
	m.thread.started = true
	// Compaction keeps the conversation, also in mid-turn, and at a launch this
	// hook can trail the reports of a first turn.
	if e.Source == "compact" || launching {
		return
	}
	m.endTurn(now)
	m.endLimit()
	m.setOutcome("", "")
	m.thread.line, m.windowTitle, m.turn = "", "", status.Turn{}
	m.box.taken(now)
}

func (m *Machine) prompt(e hookserver.Event, now time.Time) {
	if !m.thread.inTurn || !m.reports.live() { // else it is queued behind a turn that goes on
		m.forget(e.Agent)
		m.thread.line = ""
	}
	m.noteTurn(e, now)
	if IsPrompt(e) {
		m.thread.unanswered, m.turn.Prompt = true, e.Prompt
		m.box.prompts++
		m.box.taken(now)
	}
}

// IsPrompt reports whether e is a prompt from the user, and not one that Claude gave itself.
func IsPrompt(e hookserver.Event) bool {
	return e.Name == hookserver.UserPromptSubmit && e.Agent == "" && !strings.HasPrefix(e.Prompt, taskNotification)
}

// noteTurn notes that the main thread is in a turn, if e is the main thread's.
func (m *Machine) noteTurn(e hookserver.Event, now time.Time) {
	if e.Agent != "" {
		return
	}
	m.thread.inTurn, m.thread.heardAt, m.thread.unanswered = true, now, false
	m.turn.Message = ""
	m.endLimit()
	m.setOutcome("", "")
}

func (m *Machine) message(e hookserver.Event, now time.Time) {
	text := strings.TrimSpace(e.Delta)
	// The last lines of a turn can arrive after its end. Other text shows a turn that began
	// with no prompt hook: a queued prompt, a teammate's message or a refused Stop.
	late := !m.thread.inTurn && (strings.Contains(m.thread.lastMessage, text) || m.reported() == reportsRest)
	if late || text == "" {
		return
	}
	m.thread.line = plain.LastLine(text)
	if !m.thread.inTurn || m.reported() != reportsRest {
		m.noteTurn(e, now)
	}
}

func (m *Machine) permissionRequest(e hookserver.Event, now time.Time) {
	asked := newCall(e, m.launch.Dir, now)
	w := wait{
		request: status.Request{Tool: plain.Line(e.Tool, status.MaxTail), Summary: asked.target, Answerable: m.inForeground(e.Agent) && !e.Clipped},
		state:   status.NeedsPermission, tail: asked.label(), agent: e.Agent, callID: m.callAskedAbout(asked),
	}
	switch e.Tool {
	case hookserver.AskUserQuestion:
		w.state, w.tail = status.NeedsInput, asked.target
	case hookserver.ExitPlanMode:
		w.state, w.tail = status.NeedsInput, "Plan · "+strings.TrimLeft(asked.target, "# ")
	}
	m.waits.add(w, m.blocked() != "", now)
	m.noteTurn(e, now)
}

// inForeground reports whether an agent is the main thread, or a subagent that it waits for. Claude
// shows any other's dialog only once the hooks have ended, so holding its request would hide it.
func (m *Machine) inForeground(agent string) bool {
	subagent := m.activity.find(status.Subagent, agent)
	return agent == "" || subagent != nil && slices.ContainsFunc(m.thread.calls, func(c call) bool {
		return c.agent == "" && c.tool == "Agent" && !c.at.After(subagent.Since)
	})
}

// callAskedAbout finds the id that a PermissionRequest leaves out. The input
// differs from PreToolUse's when another hook has rewritten it.
func (m *Machine) callAskedAbout(asked call) string {
	candidates := slices.DeleteFunc(slices.Clone(m.thread.calls), func(c call) bool {
		return c.agent != asked.agent || c.tool != asked.tool || m.waits.hasCall(c.id)
	})
	if i := slices.IndexFunc(candidates, func(c call) bool { return c.input == asked.input }); i >= 0 {
		return candidates[i].id
	}
	if len(candidates) == 1 {
		return candidates[0].id
	}
	return unknownCall
}

// notification catches dialogs that have no hook of their own. It comes seconds
// after they appear, so it matters only where the reports leave doubt.
func (m *Machine) notification(e hookserver.Event, now time.Time) {
	if e.NotificationType != "agent_needs_input" {
		m.limitNotification(e.NotificationType, e.Message, now)
		return
	}
	m.reports.dialogBlocks = m.reports.file.dialog()
	if !m.reports.live() {
		m.waits.add(wait{state: status.NeedsInput, tail: e.Message, agent: e.Agent}, false, now)
	}
}

func (m *Machine) stop(e hookserver.Event, now time.Time) {
	if e.Agent != "" {
		m.forget(e.Agent)
		return
	}
	if m.box.shell && !m.box.editedAt.After(m.box.enteredAt) {
		m.box.draft, m.box.shell = false, false // a ! command has no prompt hook to say that it was taken
	}
	m.endTurn(now)
	m.thread.lastMessage, m.thread.heardAt = e.LastMessage, now
	if e.Error == "rate_limit" {
		m.mayBeLimited(e.LastMessage, now)
	} else {
		m.endLimit()
	}
	if e.Name == hookserver.StopFailure {
		m.setOutcome(status.Error, cmp.Or(e.LastMessage, e.Error, "The turn failed"))
		m.thread.background = m.activity.background()
		return
	}
	m.setOutcome(status.Finished, plain.FirstLine(e.LastMessage))
	m.thread.background, m.turn.Message = background{}, e.LastMessage
	for _, task := range e.Background {
		kind := kindOf(task.Type)
		m.thread.background.shells = m.thread.background.shells || kind == status.Shell
		m.thread.background.agents = m.thread.background.agents || kind != status.Shell
	}
	m.outcome.partial = m.thread.background.agents
}
