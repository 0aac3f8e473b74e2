package sidebar

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/base/procid"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/planlimit"
	"perch/sessions/status"
	"perch/ui/kit"
	"perch/ui/present"
)

// wantProse finds text however it is wrapped.
func (r *rig) wantProse(o *fakeOverlay, texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		if shown := strings.Join(o.texts(), " "); !strings.Contains(shown, text) {
			r.t.Errorf("%q is not in %q", text, shown)
		}
	}
}

func TestAnUnreadQuestionShowsWholeAndItsCardHasTheTurn(t *testing.T) {
	const question = "This would drop the orders table, and its two indexes. Go ahead?"
	list := some(2, status.Finished)
	list[1].Unread = true
	s := &list[1].Status
	s.Asks, s.Tail, s.Model, s.PermissionMode = true, question, "claude-opus", "acceptEdits"
	s.Turn = status.Turn{Prompt: "migrate the orders", Message: strings.Repeat("One step.\n\n", 200) + question}
	r := newRig(t, docked(), list...)
	r.wantProse(r.main, "asks", question)

	r.hover("s1")
	r.pass(time.Second)
	r.wantProse(r.cardPane, "migrate the orders", "… One step.", question, "claude-opus · Accept edits")
	if !r.cardPane.frame.In(screen()) {
		t.Errorf("the card is at %v", r.cardPane.frame)
	}
}

func TestNextGoesToTheBlockedThenToQuestionsThenToTheOtherFinished(t *testing.T) {
	list := some(4, status.Finished)
	list[0].Unread, list[1].Unread, list[1].Status.Asks = true, true, true
	list[2].Status.State = status.NeedsInput
	list[3].Status.State, list[3].Status.Asks = status.Idle, true
	var order []string
	for at := sessions.ID(""); len(order) < 4; order = append(order, string(at)) {
		at = present.NextWaiting(list, at)
	}
	if want := []string{"s2", "s1", "s0", "s2"}; !slices.Equal(order, want) {
		t.Errorf("got %v, want %v", order, want)
	}
}

func TestATurnThatWasCutOffIsContinuedFromItsTileOrTheReceipt(t *testing.T) {
	list := some(1, status.Idle)
	list[0].CutOff = true
	r := newRig(t, docked(), list...)
	r.SetApp(present.App{Receipt: sessions.Receipt{Restored: 1, CutOff: []sessions.ID{"s0"}}})
	r.wantProse(r.main, "cut off")
	r.pass(time.Second)
	for _, button := range visible[*kit.Button](r.content) {
		button.Tapped(nil)
	}
	r.want("commands", r.asked.log, "continue s0", "dismiss-cut-off s0", "continue all")
}

func TestPlanLimitsAgeAndGoAtTheirReset(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	bare := r.main.texts()
	figure := status.PlanLimit{Agent: "claude", Account: "pat@example.com", Window: status.FiveHour, UsedPercent: 75, ResetsAt: noon().Add(2 * time.Hour), SeenAt: noon()}
	r.SetApp(present.App{PlanLimits: planlimit.Windows{}.With("s0", figure)})
	r.wantProse(r.main, "Claude · pat@example.com", "75%", "resets 14:00", "runs out 13:00 at this rate", "Spent by s0", "just now")
	r.pass(30 * time.Minute)
	r.wantProse(r.main, "30m ago")
	r.pass(90 * time.Minute)
	if got := r.main.texts(); len(got) != len(bare) {
		t.Errorf("after the reset it shows %q", got)
	}
}

func TestAnOutsideSessionCanOnlyBeTakenOver(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	outside := service.OutsideSession{Running: agent.Running{Process: procid.ID{PID: 42}, Name: "barn", Dir: "/barn", State: status.NeedsPermission}}
	r.SetApp(present.App{Outside: []service.OutsideSession{outside}})
	r.want("tiles", r.inView(), "s0", "barn")
	r.wantProse(r.main, "IN OTHER TERMINALS", "Needs permission · /barn")
	r.Focus()
	r.press(fyne.KeyDown, fyne.KeyDelete, fyne.KeyDown, fyne.KeyDelete, fyne.KeyF2, fyne.KeyReturn)

	outside.Adopting = true
	r.SetApp(present.App{Outside: []service.OutsideSession{outside}})
	r.pass(time.Second)
	r.press(fyne.KeyReturn, fyne.KeyRight, fyne.KeyReturn)
	r.want("commands", r.asked.log, "take over 42", "leave 42")
}
