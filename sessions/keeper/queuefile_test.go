package keeper

import (
	"os"
	"slices"
	"strings"
	"testing"

	"perch/persist"
	"perch/sessions/status"
)

// endedWith returns a session whose keeper has left files, named by their suffixes.
func endedWith(t *testing.T, files map[string]string) Address {
	t.Helper()
	a := Address{Home: persist.HomeAt(t.TempDir()), ID: "s"}
	if err := os.MkdirAll(a.stateDir(), 0o700); err != nil {
		t.Fatal(err)
	}
	for suffix, content := range files {
		if err := os.WriteFile(a.state(suffix), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return a
}

func expectQueue(t *testing.T, a Address, err error, want ...Queued) {
	t.Helper()
	if got, readErr := a.SavedQueue(); err != nil || readErr != nil || !slices.Equal(got, want) {
		t.Fatalf("the queue is %+v (%v, %v), want %+v", got, err, readErr, want)
	}
}

func TestAnOlderKeepersPromptsAreTakenOverOnce(t *testing.T) {
	const record = `{"leftover":{"first":"begin","queue":["again","again","!ls"," !text"]}}`
	a := endedWith(t, map[string]string{".exit": record})
	want := []Queued{
		{ID: "q1", Text: "begin", WaitReason: status.NotUp}, {ID: "q2", Text: "again", WaitReason: status.Carried},
		{ID: "q3", Text: "again", WaitReason: status.Carried}, {ID: "q4", Text: "!ls", WaitReason: status.Carried},
		{ID: "q5", Text: "!text", WaitReason: status.Carried},
	}
	expectQueue(t, a, nil, want...)
	expectQueue(t, a, a.ForgetAllButQueue(), want...)
	expectQueue(t, a, os.WriteFile(a.exitRecord(), []byte(record), 0o600), want...) // as a crash between the two writes leaves it
	if queue, _, _ := a.readQueue(); !queue.Prompts[3].Shell || queue.Prompts[4].Shell {
		t.Fatalf("the wrong prompt is a shell command: %+v", queue)
	}
	expectQueue(t, a, a.CancelSend(t.Context(), "q1"), want[1:]...)
	expectQueue(t, a, a.Forget())
}

func TestAFirstPromptThatWasTypedWaitsForTheUser(t *testing.T) {
	a := endedWith(t, map[string]string{".queue": `{"version":1,"serial":1,"prompts":[{"id":"q1","text":"begin","first":true,"typed":true}]}`})
	expectQueue(t, a, a.SaveFirstPrompt("begin"), Queued{ID: "q1", Text: "begin", WaitReason: status.MaybeSent})
}

func TestWhatCannotBeReadIsNeitherEmptyNorReplaced(t *testing.T) {
	for _, c := range [][2]string{{".queue", `{"prompts":[{"te`}, {".queue", ""}, {".queue", `{"version":2}`}, {".exit", `{"leftover":{"que`}} {
		a := endedWith(t, map[string]string{c[0]: c[1]})
		_, readErr := a.SavedQueue()
		for _, err := range []error{readErr, a.SaveFirstPrompt("begin"), a.ForgetAllButQueue()} {
			if err == nil || !strings.Contains(err.Error(), a.state(c[0])) {
				t.Errorf("%q gave %v", c, err)
			}
		}
		if now, err := os.ReadFile(a.state(c[0])); err != nil || string(now) != c[1] {
			t.Errorf("%q became %q, %v", c, now, err)
		}
	}
}
