package opencode

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"perch/sessions/agent"
	"perch/sessions/agent/threads"
	"perch/sessions/decision"
	"perch/sessions/status"
)

const recordedSession = "ses_d28c87b76ffeSJz4kSvD1aRrmi"

func recordings(t *testing.T, names ...string) (events []event) {
	t.Helper()
	var all map[string]event
	data, err := os.ReadFile("testdata/events.json")
	if err := errors.Join(err, json.Unmarshal(data, &all)); err != nil {
		t.Fatal(err)
	}
	all["shown"] = event{"perch.shown", properties{SessionID: recordedSession}}
	for _, name := range names {
		if all[name].Type == "" {
			t.Fatalf("there is no recording of %s", name)
		}
		events = append(events, all[name])
	}
	return events
}

func TestRecordedTurns(t *testing.T) {
	var (
		sent  call
		asked threads.Request
	)
	translator := newTranslator("/home/user/work", func(string) string { return "" }, func(c call) error { sent = c; return nil })
	m := threads.NewMachine(threads.Launch{UpWithin: time.Hour}, time.Now())
	play := func(state status.State, tail string, names ...string) status.Snapshot {
		t.Helper()
		for _, recorded := range recordings(t, names...) {
			for _, e := range translator.translate(recorded) {
				m.Apply(e, time.Now())
				if e.Kind == threads.Asked {
					asked = e.Request
				}
			}
		}
		got := m.Snapshot()
		if got.State != state || got.Tail != tail {
			t.Fatalf("after %q it is %s: %q; want %s: %q", names, got.State, got.Tail, state, tail)
		}
		return got
	}
	const busy, idle, command = "session.status busy", "session.status idle", "bash: sleep 2; touch made.txt"

	play(status.Starting, "", "server.connected")
	if got := play(status.Working, "say hello", "session.created", "message.updated user", "message.part.updated text", busy, "shown"); got.Title != "" || got.PermissionMode != "build" {
		t.Errorf("its title is %q, and its mode %q", got.Title, got.PermissionMode)
	}
	play(status.NeedsPermission, command, "message.part.updated tool pending", "message.part.updated tool running", "permission.asked")
	if err := asked.Reply(decision.Answer{Action: decision.Deny}); err != nil || sent.Reply != "reject" || sent.Message == "" || len(asked.Shown.Always) != 2 {
		t.Errorf("it showed %+v and sent %+v, %v", asked.Shown, sent, err)
	}
	play(status.ToolRunning, command, "permission.replied once")
	play(status.Working, "Hello there.", "message.part.updated tool completed", "message.part.updated text finished")
	done := play(status.Finished, "Hello there.", idle, "session.updated")
	if after := play(status.Finished, "Hello there.", idle, "session.idle", "session.diff", "message.part.delta"); done.Title != "Fix login retry bug" || !reflect.DeepEqual(done, after) {
		t.Errorf("it was %+v, and is %+v", done, after)
	}

	play(status.Idle, "", busy, "permission.asked", "permission.replied reject", "message.part.updated tool error", idle)
	play(status.Finished, "", busy, "permission.replied reject", "message.part.updated step-start", idle)
	play(status.Idle, "", busy, "session.error MessageAbortedError", idle, idle)
	play(status.Working, "Trying again: mock error", busy, "session.status retry")
	play(status.Error, "mock error", "session.error APIError", idle)
	play(status.NeedsInput, "Which colour?", busy, "question.asked")
	play(status.Working, "say hello", "question.replied")
}

func TestACopyHasEachPartOnceAndNoSecret(t *testing.T) {
	t.Setenv("PERCH_HOME", t.TempDir())
	folder, err := copiesFolder()
	if err != nil {
		t.Fatal(err)
	}
	events := recordings(t, "session.created", "message.updated user", "message.part.updated text", "message.part.updated tool running",
		"message.part.updated tool completed", "message.part.updated text finished", "message.part.updated step-finish", "session.updated", "session.created (subagent)")
	step := recordings(t, "message.part.updated step-finish")[0]
	step.Properties.SessionID, step.Properties.Part.ID = events[len(events)-1].Properties.SessionID, "of the subagent"
	for range 2 { // launches, of which the second is told everything again
		c := newCopier(folder, strings.NewReplacer("made.txt", "***").Replace)
		for _, e := range append(events[:len(events):len(events)], step) {
			c.take(e)
		}
	}

	path, _ := Agent{}.FindTranscript(nil, recordedSession, "")
	content, err := os.ReadFile(path)
	var roles []agent.Role
	for line := range strings.Lines(string(content)) {
		for _, m := range (Agent{}).ParseLine([]byte(line)).Messages {
			roles = append(roles, m.Role)
		}
	}
	if want := []agent.Role{agent.User, agent.ToolCall, agent.ToolResult, agent.Assistant}; !reflect.DeepEqual(roles, want) || strings.Contains(string(content), "made.txt") {
		t.Errorf("the copy is %s, %v", content, err)
	}
	usage, err := Agent{}.NewMeter(nil).Read([]string{recordedSession})
	if want := (agent.Usage{Tokens: agent.Tokens{Input: 2000, Output: 300, CacheRead: 400}, Context: 1350}); usage != want || err != nil {
		t.Errorf("it used %+v, %v", usage, err)
	}
	for dir, want := range map[string]int{"/home/user/work": 1, "/home/user": 0} {
		if past, err := (Agent{}).Past(nil, dir, nil); err != nil || len(past) != want || want > 0 && past[0].Title != "Fix login retry bug" {
			t.Errorf("%s has %+v, %v", dir, past, err)
		}
	}
}

func TestACopyHasALongReplyWholeAndGoesWithItsConversation(t *testing.T) {
	folder, unmasked := t.TempDir(), func(text string) string { return text }
	events := recordings(t, "session.created", "message.part.updated text finished")
	events[1].Properties.Part.Text = strings.Repeat("pear ", 100_000) + "quince"
	for range 2 {
		c := newCopier(folder, unmasked)
		c.take(events[0])
		c.take(events[1])
	}
	content, err := os.ReadFile(copyPath(folder, recordedSession))
	if n := strings.Count(string(content), "quince"); n != 1 {
		t.Errorf("the copy has the reply's end %d times, %v", n, err)
	}
	newCopier(folder, unmasked).take(event{"session.deleted", properties{SessionID: recordedSession}})
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("a later launch deleted it, and %v is left", left)
	}
}

func TestTheUsersOwnSettingsJoinThePlugin(t *testing.T) {
	dir := t.TempDir()
	start := agent.Start{Dir: dir, Args: []string{"opencode", "--agent", "plan"}, Env: []string{configVariable + "=tui.json"}, ScriptFile: "/run/a b.js"}
	write := func(content string) {
		if err := os.WriteFile(filepath.Join(dir, "tui.json"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(`{"theme": "pear", "plugin": ["from-npm", ["./own.js", {"loud": true}],]}`)
	own, _ := json.Marshal(filepath.Join(dir, "own.js"))
	want := `{"plugin":["from-npm",[` + string(own) + `,{"loud":true}],["file:///run/a%20b.js",{"socket":"","agent":"plan"}]],"theme":"pear"}`
	if got, err := config(start); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	for _, damaged := range []string{`{"plugin": 3}`, "null", "{"} {
		write(damaged)
		if got, err := config(start); err == nil {
			t.Errorf("%s became %s", damaged, got)
		}
	}
}
