//go:build e2e

package e2e

import (
	"net/http"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// countNoticesFromNow follows a launch, which a loaded machine can slow until it
// looks like a start-up dialog and raises an alert of its own.
func countNoticesFromNow(r *rig.Rig) {
	r.Desktop.AwaitDisplayed(0)
	r.Desktop.ForgetNotices()
}

// expectNoMoreNotices watches that the notifications asked for so far stay at count.
func expectNoMoreNotices(t *testing.T, r *rig.Rig, count int) {
	t.Helper()
	if await.Within(lull, func() bool { return len(r.Desktop.Notices()) != count }) {
		t.Fatalf("notifications are %+v, want %d", r.Desktop.Notices(), count)
	}
}

func TestEscMidStreamIsIdleAndRaisesNoAlert(t *testing.T) {
	onBothVersions(t, fullDesktop(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		countNoticesFromNow(r)
		startStreaming(r, s)
		s.Type(rig.Esc)
		s.Await(rig.Idle)
		expectNoMoreNotices(t, r, 0)
	})
}

func TestEscAtTheDialogIsIdleAndWithdrawsTheAlert(t *testing.T) {
	onBothVersions(t, fullDesktop(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		countNoticesFromNow(r)
		r.Desktop.AwaitNotice(askPermission(r, s).Command)
		r.Desktop.AwaitDisplayed(1)
		s.Answer(proceed, rig.Esc)
		s.Await(rig.Idle)
		r.Desktop.AwaitDisplayed(0)
		expectNoMoreNotices(t, r, 1)
	})
}

func TestEachReasonHasItsOwnLoudnessAndNoneStack(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	expect := func(about string, want desktop.Notice) {
		t.Helper()
		if got := r.Desktop.AwaitNotice(about); got.Title != want.Title || got.Quiet != want.Quiet || got.Lasting != want.Lasting {
			t.Errorf("got %+v, want %+v", got, want)
		}
		r.Desktop.AwaitDisplayed(1)
	}

	gate := askPermission(r, s)
	expect(gate.Command, desktop.Notice{Title: "orchard needs you", Lasting: true})
	gate.Open()
	s.Answer(proceed, rig.Enter)
	expect(harvested, desktop.Notice{Title: "orchard finished", Quiet: true})
	r.API.On("shake the tree", mockapi.Fail(http.StatusInternalServerError, "api_error", "<b>wasps</b> & hornets"))
	s.Submit("shake the tree")
	expect("&lt;b&gt;wasps&lt;/b&gt; &amp; hornets", desktop.Notice{Title: "orchard failed"})

	r.Quit()
	r.Desktop.AwaitDisplayed(0)
}

func TestTerminalInFocusRaisesNoAlert(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	r.Perch("focus", s.ID)
	r.Desktop.AwaitFocus(s.WindowTitle())
	countNoticesFromNow(r)
	gate := askPermission(r, s)
	expectNoMoreNotices(t, r, 0)

	openEditor(r)
	expectNoMoreNotices(t, r, 0) // the user has seen that request
	gate.Open()
	s.Answer(proceed, rig.Enter)
	r.Desktop.AwaitNotice(harvested)
}

func TestLookingAtAFinishedSessionSettlesIt(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	finishTurn(r, s)
	r.Desktop.AwaitDisplayed(1)
	r.Perch("focus", s.ID)
	s.Await(rig.Idle)
	r.Desktop.AwaitDisplayed(0)
}

// firstOfTwoAlerted starts two sessions, with a notification on screen for the first.
func firstOfTwoAlerted(t *testing.T) (r *rig.Rig, first, second puppet) {
	t.Helper()
	r = puppetRig(t, fullDesktop())
	first, second = startPuppet(t, r, "orchard"), startPuppet(t, r, "meadow")
	countNoticesFromNow(r)
	first.ask("make cider")
	r.Desktop.AwaitDisplayed(1)
	return r, first, second
}

func TestFrozenDaemonBlocksNothingAndKeepsNothingStale(t *testing.T) {
	t.Parallel()
	r, first, second := firstOfTwoAlerted(t)

	thaw := r.Desktop.FreezeNotifications()
	second.ask("make hay")
	r.Desktop.AwaitNotice("make hay")
	first.work()
	second.work()
	awaitTile(t, r, green)
	r.Perch("focus", second.ID)
	r.Desktop.AwaitFocus(second.WindowTitle())

	thaw()
	r.Desktop.AwaitDisplayed(0)
	first.ask("make perry")
	r.Desktop.AwaitNotice("make perry")
	r.Desktop.AwaitDisplayed(1)

	r.Desktop.FreezeNotifications()
	r.Quit()
}

func TestAlertsOutliveARestartOfTheDaemon(t *testing.T) {
	t.Parallel()
	r, first, second := firstOfTwoAlerted(t)

	// The new daemon numbers from the start, so the second gets the number that the first had.
	r.Desktop.StartNotifications()
	second.ask("make hay")
	r.Desktop.AwaitDisplayed(1)
	first.work()
	expectNoMoreNotices(t, r, 2)
	r.Desktop.ClickNotification()
	r.Desktop.AwaitFocus(second.WindowTitle())
}
