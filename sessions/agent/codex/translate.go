package codex

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"perch/sessions/agent/jsonl"
	"perch/sessions/agent/threads"
	"perch/sessions/status"
)

// translator turns the server's messages into events. It passes over any that it does not know.
//
// Every client hears of each thread's status, but of its turns only after subscribing,
// which the server refuses before the first turn. So it catches up with that one.
type translator struct {
	server caller
	dir    string
	known  map[string]*knownThread
	shown  string
	// edits are those under way, by item. A request names only the item.
	edits  map[string][]change
	limits []status.PlanLimit
	// account is nil until it is asked for.
	account *string

	events []threads.Event
}

type knownThread struct {
	role       role
	path       string
	subscribed bool
	// ownResumes counts the notifications still to come that Perch's own subscribing caused.
	ownResumes int
	// inTurn and commands are what it has under way. A command may outlast its turn.
	inTurn   bool
	commands []string
}

type role int

const (
	// hidden is a thread of Codex's own, such as the one that makes a title.
	hidden role = iota
	conversation
	subagent
)

func newTranslator(server caller, dir string) *translator {
	return &translator{server: server, dir: dir, known: map[string]*knownThread{}, edits: map[string][]change{}}
}

func (t *translator) emit(thread string, e threads.Event) {
	e.Thread = thread
	t.events = append(t.events, e)
	if known := t.known[thread]; known != nil {
		known.note(e)
	}
}

func (k *knownThread) note(e threads.Event) {
	switch e.Kind {
	case threads.TurnStarted:
		k.inTurn = true
	case threads.TurnCompleted, threads.TurnInterrupted, threads.TurnFailed:
		k.inTurn = false
	case threads.ToolStarted, threads.ToolEnded:
		k.commands = slices.DeleteFunc(k.commands, func(id string) bool { return id == e.ID })
		if e.Lasting && k.role == conversation {
			k.commands = append(k.commands, e.ID)
		}
	}
}

// release unsubscribes from the threads that rest off screen. The server would keep
// each in memory, and locked against being resumed anywhere else, for as long as it runs.
func (t *translator) release(ctx context.Context) {
	for id, known := range t.known {
		if known.subscribed && id != t.shown && !known.inTurn && len(known.commands) == 0 {
			known.subscribed = t.server.call(ctx, "thread/unsubscribe", threadParams{id}, nil) != nil
		}
	}
}

func (t *translator) translate(ctx context.Context, m message, now time.Time) []threads.Event {
	t.events = nil
	var p params
	if jsonl.Decode(m.Params, &p) != nil {
		return nil
	}
	switch m.Method {
	case "thread/started":
		if t.learn(p.Thread).role == conversation {
			t.show(p.Thread.ID)
		}
	case "thread/status/changed":
		t.followStatus(ctx, p.ThreadID, p.Status.Type)
	case "account/updated":
		t.account, t.limits = nil, nil
	case "account/rateLimits/updated":
		t.noteLimits(ctx, p.RateLimits, now)
	default:
		if known := t.known[p.ThreadID]; known != nil && known.role != hidden {
			t.translateInThread(ctx, m, p, known)
		}
	}
	t.release(ctx)
	return t.events
}

func (t *translator) translateInThread(ctx context.Context, m message, p params, known *knownThread) {
	switch id := p.ThreadID; m.Method {
	case "thread/goal/cleared", "thread/goal/updated": // one follows every resume, and is the only sign that the terminal has gone back to a thread
		switch {
		case p.TurnID != "": // a turn has made progress
		case known.ownResumes > 0:
			known.ownResumes--
		case known.role == conversation && id != t.shown:
			t.show(id)
			if !known.subscribed {
				t.subscribe(ctx, id)
			}
		}
	case "thread/name/updated":
		t.emit(id, threads.Event{Kind: threads.Named, Text: p.ThreadName})
	case "thread/settings/updated":
		t.emit(id, threads.Event{Kind: threads.ModelChosen, Text: p.Settings.Model})
		t.emit(id, threads.Event{Kind: threads.ModeChosen, Text: p.Settings.Sandbox.mode()})
	case "thread/tokenUsage/updated":
		t.emit(id, threads.Event{Kind: threads.WindowKnown, Tokens: p.TokenUsage.Window})
		t.emit(id, threads.Event{Kind: threads.Stepped})
	case "turn/started":
		if known.role == conversation {
			t.show(id)
		}
		t.emit(id, threads.Event{Kind: threads.TurnStarted})
	case "turn/completed":
		t.endTurn(id, p.Turn)
	case "error":
		if p.WillRetry {
			t.emit(id, threads.Event{Kind: threads.Retrying, Text: p.Error.Message})
		}
	case "item/started":
		t.startItem(id, p.Item)
	case "item/completed":
		t.endItem(id, p.Item)
	case "serverRequest/resolved":
		t.emit(id, threads.Event{Kind: threads.Settled, ID: string(p.RequestID)})
	default:
		if r, found := t.request(m, p); found {
			if known.role == subagent {
				r.Reply = nil // the terminal would keep its dialog up
			}
			t.emit(id, threads.Event{Kind: threads.Asked, ID: string(m.ID), Request: r})
		}
	}
}

func (t *translator) learn(th thread) *knownThread {
	known := cmp.Or(t.known[th.ID], &knownThread{})
	t.known[th.ID], known.path = known, th.Path
	switch {
	case bytes.Contains(th.Source.Subagent, []byte(`"thread_spawn"`)):
		known.role = subagent
	case th.Ephemeral || th.Source.Subagent != nil || th.ID == "":
		return known
	default:
		known.role = conversation
	}
	t.emit(th.ID, threads.Event{Kind: threads.Named, Text: th.Name})
	t.emit(th.ID, threads.Event{Kind: threads.ModelChosen, Text: th.Model})
	return known
}

func (t *translator) show(id string) {
	if t.shown != id {
		t.shown = id
		t.emit(id, threads.Event{Kind: threads.Shown, Text: t.known[id].path})
	}
}

func (t *translator) followStatus(ctx context.Context, id, state string) {
	known := t.known[id]
	if state == "notLoaded" {
		if known != nil && known.role != hidden {
			t.emit(id, threads.Event{Kind: threads.TurnInterrupted})
		}
		delete(t.known, id)
		return
	}
	if known == nil { // it is resumed, or a subagent's
		var read threadResult
		if t.server.call(ctx, "thread/read", threadParams{id}, &read) != nil || read.Thread.ID != id {
			return
		}
		known = t.learn(read.Thread)
		if known.role == conversation {
			t.show(id)
			t.subscribe(ctx, id)
		}
	}
	switch {
	case known.role == hidden, known.subscribed:
	case state == "active":
		if known.role == conversation {
			t.show(id)
		}
		t.emit(id, threads.Event{Kind: threads.TurnStarted})
		t.catchUp(ctx, id)
	case state == "idle":
		t.emit(id, threads.Event{Kind: threads.TurnCompleted})
	case state == "systemError":
		t.emit(id, threads.Event{Kind: threads.TurnFailed, Text: "The turn failed"})
	}
}

// subscribe tries for a moment, as a thread's first turn is announced before it is on disk.
func (t *translator) subscribe(ctx context.Context, id string) (resumed threadResult) {
	const tries, pause = 20, 50 * time.Millisecond
	known, p := t.known[id], resumeParams{ThreadID: id, ExcludeTurns: true, Page: page{1, "full", "desc"}}
	for try := 0; try < tries && ctx.Err() == nil; try++ {
		if t.server.call(ctx, "thread/resume", p, &resumed) == nil {
			known.subscribed = true
			known.ownResumes++
			t.emit(id, threads.Event{Kind: threads.ModeChosen, Text: resumed.Sandbox.mode()})
			break
		}
		time.Sleep(pause)
	}
	if resumed.Thread.Status.Type == "active" {
		t.emit(id, threads.Event{Kind: threads.TurnStarted})
	}
	return resumed
}

// catchUp subscribes during a turn, and tells what has happened in it so far. It may be over.
func (t *translator) catchUp(ctx context.Context, id string) {
	resumed := t.subscribe(ctx, id)
	var last turn
	if len(resumed.Page.Turns) > 0 {
		last = resumed.Page.Turns[0]
	}
	active := resumed.Thread.Status.Type == "active"
	if !t.known[id].subscribed || active && last.Status != "inProgress" {
		return
	}
	for _, it := range last.Items {
		if it.Status == "inProgress" {
			t.startItem(id, it)
		} else {
			t.endItem(id, it)
		}
	}
	if resumed.Thread.Status.Type == "systemError" {
		last.Status = "failed"
	}
	if !active {
		t.endTurn(id, last)
	}
}

func (t *translator) endTurn(id string, ended turn) {
	switch ended.Status {
	case "interrupted":
		t.emit(id, threads.Event{Kind: threads.TurnInterrupted})
	case "failed":
		t.emit(id, threads.Event{Kind: threads.TurnFailed, Text: cmp.Or(causeIn(ended.Error.Message), "The turn failed")})
	default:
		t.emit(id, threads.Event{Kind: threads.TurnCompleted})
	}
}

// causeIn returns the message of an error that is the API's whole reply, and any other as it is.
func causeIn(text string) string {
	var body struct {
		Error failure `json:"error"`
	}
	_ = jsonl.Decode([]byte(text), &body)
	return cmp.Or(body.Error.Message, text)
}
