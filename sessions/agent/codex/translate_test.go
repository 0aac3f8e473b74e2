package codex

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"perch/sessions/agent/jsonl"
	"perch/sessions/agent/threads"
	"perch/sessions/decision"
	"perch/sessions/status"
)

const (
	recordedThread = "01a2d734-e216-73a1-8fd2-a7f9656f2a07"
	recordedReset  = 1900000000
)

// replay takes recorded messages through a translator to a machine, and stands in for the server.
type replay struct {
	t          *testing.T
	recorded   map[string]message
	translator *translator
	machine    *threads.Machine
	// results are by method, and sent has what Perch wrote.
	results map[string]string
	sent    []string
	asked   threads.Request
	edited  []string
}

func newReplay(t *testing.T) *replay {
	r := &replay{t: t, machine: threads.NewMachine(threads.Launch{UpWithin: time.Hour}, time.Now()), results: map[string]string{
		"thread/resume": `{"thread": {"status": {"type": "active"}}}`, "turn/steer": "{}", "turn/start": "{}", "account/read": `{"account": {"email": "pat@example.com"}}`,
	}}
	data, err := os.ReadFile("testdata/messages.json")
	if err := errors.Join(err, json.Unmarshal(data, &r.recorded)); err != nil {
		t.Fatal(err)
	}
	r.translator = newTranslator(r, "/home/user/work")
	r.play(status.Idle, "", "thread/started")
	return r
}

func (r *replay) call(_ context.Context, method string, params, result any) error {
	encoded, err := json.Marshal(params)
	r.sent = append(r.sent, method+" "+string(encoded))
	if r.results[method] == "" {
		return errors.New("refused")
	}
	if result == nil {
		return err
	}
	return jsonl.Decode([]byte(r.results[method]), result)
}

func (r *replay) reply(id json.RawMessage, result any) error {
	encoded, err := json.Marshal(result)
	r.sent = append(r.sent, string(id)+" "+string(encoded))
	return err
}

// play takes recordings by name, or messages as JSON, and checks where they leave the session.
func (r *replay) play(state status.State, tail string, names ...string) status.Snapshot {
	r.t.Helper()
	for _, name := range names {
		m, found := r.recorded[name]
		if !found && json.Unmarshal([]byte(strings.ReplaceAll(name, "THREAD", recordedThread)), &m) != nil {
			r.t.Fatalf("there is no recording of %s", name)
		}
		for _, e := range r.translator.translate(r.t.Context(), m, time.Unix(recordedReset-60, 0)) {
			r.machine.Apply(e, time.Now())
			switch e.Kind {
			case threads.Asked:
				r.asked = e.Request
			case threads.FileEdited:
				r.edited = append(r.edited, e.Text)
			}
		}
	}
	got := r.machine.Snapshot()
	if got.State != state || !strings.Contains(got.Tail, tail) {
		r.t.Fatalf("after %q it is %s: %q; want %s: %q", names, got.State, got.Tail, state, tail)
	}
	return got
}

func (r *replay) answer(a decision.Answer, want ...string) {
	r.t.Helper()
	r.sent = nil
	if err := r.asked.Reply(a); err != nil || len(r.sent) != len(want) {
		r.t.Fatalf("sent %q, %v", r.sent, err)
	}
	for i := range want {
		if !strings.Contains(r.sent[i], want[i]) {
			r.t.Errorf("sent %s, want %s", r.sent[i], want[i])
		}
	}
}

func TestATurnWithACommand(t *testing.T) {
	r := newReplay(t)
	r.play(status.Working, "run the tool", "thread/status/changed active", "thread/started (title call)", "turn/started", "item/completed userMessage")
	r.play(status.NeedsPermission, "Shell: sleep 2; touch made.txt", "item/started commandExecution", "item/commandExecution/requestApproval")
	if shown := r.asked.Shown; shown.Description != "May I run this?" || len(shown.Lines) != 1 || !strings.Contains(shown.Always[0], "start with sleep 2") {
		t.Errorf("it shows %+v", shown)
	}
	r.answer(decision.Answer{Action: decision.Always}, `0 {"decision":{"acceptWithExecpolicyAmendment":{"execpolicy_amendment":["sleep","2"]}}}`)
	r.answer(decision.Answer{Action: decision.Deny, Message: "later"}, `"text":"later"`, `0 {"decision":"decline"}`)
	r.play(status.ToolRunning, "touch made.txt", "serverRequest/resolved")
	r.play(status.Working, "", "item/completed commandExecution", "thread/tokenUsage/updated", "account/rateLimits/updated", "thread/name/updated", "thread/status/changed idle")
	got := r.play(status.Finished, "Running it.", "item/completed agentMessage", "turn/completed completed")
	if got.Conversation != recordedThread || got.Title != "Fix login retry bug" || got.ContextWindow != 258400 || len(got.Activity) != 0 {
		t.Errorf("it is %+v", got)
	}
	if l := got.PlanLimits; len(l) != 1 || l[0].Window != status.FiveHour || l[0].UsedPercent != 42 || l[0].Account != "pat@example.com" {
		t.Errorf("its limits are %+v", l)
	}

	r.play(status.Idle, "", "turn/started", "turn/completed interrupted")
	got = r.play(status.Error, "401 Unauthorized", "turn/started", "thread/status/changed systemError", "error", "turn/completed failed")
	after := r.play(status.Error, "", "warning", "hook/started", "thread/queue/changed", `{"method": "thread/novel", "id": 9, "params": {"threadId": "THREAD"}}`)
	if !reflect.DeepEqual(got, after) {
		t.Errorf("unknown messages changed %+v to %+v", got, after)
	}
}

func TestALimitMayHaveARoundedLengthButNotAnAbsurdReset(t *testing.T) {
	got := newReplay(t).play(status.Idle, "", `{"method": "account/rateLimits/updated", "params": {"rateLimits": {
		"primary": {"usedPercent": 1, "windowDurationMins": 300, "resetsAt": 1900000000000},
		"secondary": {"usedPercent": 2, "windowDurationMins": 10079, "resetsAt": 1900000000}}}}`)
	if _, err := json.Marshal(got); err != nil || len(got.PlanLimits) != 1 || got.PlanLimits[0].Window != status.SevenDay {
		t.Errorf("its limits are %+v, %v", got.PlanLimits, err)
	}
}

func TestAFirstTurnThatEndsBeforePerchSubscribesIsCaughtUpWith(t *testing.T) {
	r := newReplay(t)
	r.results["thread/resume"] = `{"thread": {"status": {"type": "idle"}},
		"initialTurnsPage": {"data": [{"status": "completed", "items": [{"type": "agentMessage", "text": "Hello there."}]}]}}`
	r.play(status.Finished, "Hello there.", "thread/status/changed active")
	r.play(status.Finished, "Hello there.", "thread/status/changed active waitingOnApproval", "thread/status/changed idle") // still on their way
}

func TestOnlyTheTerminalsResumeChangesTheConversation(t *testing.T) {
	r := newReplay(t)
	r.play(status.Finished, "", "thread/status/changed active", "turn/completed completed")
	const other = `{"method": "thread/started", "params": {"thread": {"id": "other", "source": "vscode"}}}`
	if got := r.play(status.Idle, "", other, "thread/goal/cleared"); got.Conversation != "other" {
		t.Fatalf("Perch's own resume led to %s", got.Conversation)
	}
	if got := r.play(status.Idle, "", "thread/goal/cleared"); got.Conversation != recordedThread {
		t.Fatalf("the terminal's resume led to %s", got.Conversation)
	}
	r.results["thread/resume"] = `{"thread": {"status": {"type": "idle"}}}`
	const progress = `{"method": "thread/goal/updated", "params": {"threadId": "other", "turnId": "1"}}`
	if got := r.play(status.Idle, "", progress, "thread/settings/updated"); got.Conversation != recordedThread || got.PermissionMode != readOnly {
		t.Fatalf("progress on another's goal led to %+v", got)
	}
	if got := r.play(status.Idle, "", strings.Replace(progress, `"1"`, "null", 1)); got.Conversation != "other" {
		t.Fatalf("the resume of one with a goal led to %s", got.Conversation)
	}
}

func TestAConversationThatWasLeftIsLetGoOnceItRests(t *testing.T) {
	r := newReplay(t)
	r.results["thread/unsubscribe"] = "{}"
	released := func() bool { return strings.Contains(strings.Join(r.sent, " "), "thread/unsubscribe") }
	r.play(status.Finished, "", "thread/status/changed active", "item/started commandExecution", "turn/completed completed")
	r.play(status.Idle, "", `{"method": "thread/started", "params": {"thread": {"id": "other"}}}`, "thread/goal/cleared")
	if released() {
		t.Fatal("the end of its command would go unheard")
	}
	if got := r.play(status.Idle, "", "item/completed commandExecution"); !released() || len(got.Activity) > 0 {
		t.Fatalf("it sent %q, and is %+v", r.sent, got)
	}
	r.sent, r.results["thread/resume"] = nil, `{"thread": {"status": {"type": "idle"}}}`
	if got := r.play(status.Idle, "", "thread/goal/cleared"); got.Conversation != recordedThread || len(r.sent) != 1 {
		t.Errorf("going back led to %s, and sent %q", got.Conversation, r.sent)
	}
}

func TestAnEditIsAnsweredOnlyIfItsChangesAreKnown(t *testing.T) {
	r := newReplay(t)
	r.play(status.NeedsPermission, "Edit", "thread/status/changed active", "item/fileChange/requestApproval")
	if r.asked.Reply != nil {
		t.Error("it could be allowed unseen")
	}
	started := r.recorded["item/completed fileChange"]
	started.Method = "item/started"
	r.recorded["started"] = started
	r.play(status.NeedsPermission, "new.txt", "turn/completed interrupted", "turn/started", "started", "item/fileChange/requestApproval")
	if want := (decision.Line{Kind: decision.Added, Text: "hi"}); r.asked.Shown.Lines[1] != want {
		t.Errorf("it shows %+v", r.asked.Shown)
	}
	r.play(status.Finished, "", "item/completed fileChange", "turn/completed completed")
	if !reflect.DeepEqual(r.edited, []string{"/home/user/work/new.txt"}) {
		t.Errorf("the journal has %q", r.edited)
	}
}

func TestQuestions(t *testing.T) {
	r := newReplay(t)
	blue := decision.Answer{Action: decision.Choose, Choices: [][]string{{"Blue"}}}
	r.play(status.NeedsInput, "Which colour?", "thread/status/changed active", "item/tool/requestUserInput")
	r.answer(blue, `3 {"answers":{"q1":{"answers":["Blue"]}}}`)

	// This kind does not hold up the turn, or a prompt.
	r.play(status.Working, "", "turn/completed interrupted", "turn/started", "item/completed agentMessage async")
	r.play(status.NeedsInput, "Which colour?", "turn/completed completed")
	if waits := r.machine.Readiness(time.Now()).WaitReasons; len(waits) > 0 {
		t.Errorf("a prompt waits for %s", waits)
	}
	r.answer(blue, `Which colour?\n\nBlue"`)
	r.play(status.Working, "", "turn/started")
}
