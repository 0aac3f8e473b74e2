//go:build e2e

package e2e

import (
	"slices"
	"syscall"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// attention is the part of perch ls --json that says what a session wants.
type attention struct {
	State        rig.State
	Tail, Model  string
	Since        time.Time
	Asks, Unread bool
	CutOff       bool   `json:"cut_off"`
	LastMessage  string `json:"last_message"`
}

func TestAQuestionAnUnreadMarkAndACutOffTurnOutlastAQuit(t *testing.T) {
	t.Parallel()
	const question = "This would drop the orders table. Go ahead?"
	const message = "I read the migration.\n\n" + question
	r := rig.Start(t, headless())
	r.API.On("migrate", mockapi.Say(message))
	asking, busy := r.New("orders", "--prompt", "migrate the orders"), r.Claude("orchard")
	asking.Await(rig.Finished)
	r.Perch("focus") // with none blocked, it goes to the question
	asking.Await(rig.Idle)
	r.Perch("unread", asking.ID)
	before := listed[attention](t, r, "ls")[0]
	if before.State != rig.Finished || !before.Asks || before.Tail != question || before.LastMessage != message || before.Model == "" {
		t.Fatalf("got %+v", before)
	}
	startStreaming(r, busy)
	if _, err := r.Try("", "unread", busy.ID); err == nil {
		t.Error("a working session was marked unread")
	}

	r.Quit()
	r.Launch()
	await.Value(t, "both to come back as they were", func() ([]attention, bool) {
		list := listed[attention](t, r, "ls")
		return list, list[0] == before && list[1].CutOff
	})
	r.API.On("cut off", mockapi.Say(harvested))
	expectEqual(t, "what was continued", r.Perch("continue"), busy.ID+"\n")
	awaitTail(busy, rig.Finished, harvested)
	if _, err := r.Try("", "continue", busy.ID); err == nil {
		t.Error("it was continued twice")
	}

	r.Perch("sleep", busy.ID)
	asleep := listed[attention](t, r, "ls")
	r.Kill()
	r.Launch()
	if got := listed[attention](t, r, "ls"); !slices.Equal(got, asleep) || !got[1].Unread || got[1].CutOff {
		t.Errorf("they were %+v, and are %+v", asleep, got)
	}
}

func TestOnlyAnUnreadTurnIsStillBlueAfterAPowerCut(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, headless())
	unread, read := r.Claude("orchard"), r.Claude("meadow")
	finishTurn(r, unread)
	finishTurn(r, read)
	unread.AwaitTranscript(harvested)
	read.AwaitTranscript(harvested)
	r.Perch("focus", read.ID)
	read.Await(rig.Idle)
	r.Perch("rename", read.ID, "saved") // which returns once the list is on disk
	r.Kill()
	for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} { // so that no keeper sees its agent end
		for _, p := range r.Processes() {
			_ = p.Signal(signal) // it may have just ended
		}
	}
	await.Until(t, "every process to end", func() bool { return len(r.Processes()) == 0 })

	r.Launch()
	unread.Await(rig.Finished)
	read.Await(rig.Idle)
	r.Perch("focus", unread.ID)
	unread.Await(rig.Idle)
}

func TestContinueRestartsASessionThatCrashedInItsTurn(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, headless())
	s := r.Claude("orchard")
	conversation := finishTurn(r, s).Conversation
	s.AwaitTranscript(harvested)
	startStreaming(r, s)
	await.Must(t, s.Info().PID.Signal(syscall.SIGKILL))
	s.Await(rig.Error)
	expectEqual(t, "it is cut off", listed[attention](t, r, "ls")[0].CutOff, true)

	r.API.On("cut off", mockapi.Say("And so it grew."))
	r.Perch("continue", s.ID)
	awaitTail(s, rig.Finished, "And so it grew.")
	expectEqual(t, "its conversation", s.Info().Conversation, conversation)
}
