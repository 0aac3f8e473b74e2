package sidebar

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"perch/internal/feature/update"
	"perch/sessions"
	"perch/sessions/status"
	"perch/ui/kit"
	"perch/ui/present"
)

func (r *rig) wantFooter(want string) {
	r.t.Helper()
	var lines []string
	for _, text := range visible[*kit.Text](r.footer.panel) {
		lines = append(lines, text.String())
	}
	if got := strings.Join(lines, " "); got != want {
		r.t.Errorf("the footer reads %q, want %q", got, want)
	}
}

// pick chooses from the open menu by keyboard.
func (r *rig) pick(label string) {
	r.t.Helper()
	texts := r.menuPane.texts() // a label and its keys for each item
	at := slices.Index(texts, label)
	if at < 0 {
		r.t.Fatalf("%q is not among %q", label, texts)
	}
	r.press(append(slices.Repeat([]fyne.KeyName{fyne.KeyDown}, at/2+1), fyne.KeyReturn)...)
}

func TestTheReceiptSaysWhatHappenedAndRetriesWhatFailed(t *testing.T) {
	list := some(4, status.Idle)
	list[3].Status = status.Snapshot{State: status.Error, Ended: true, Tail: "The folder is gone."}
	r := newRig(t, docked(), list...)
	r.SetApp(present.App{Receipt: sessions.Receipt{Restored: 1, Pending: 3}})
	r.wantFooter("Restored 1 of 4 sessions…")
	r.SetApp(present.App{Receipt: sessions.Receipt{Restored: 3, CutOff: []sessions.ID{"s0", "s2"}, Failed: []sessions.ID{"s3"}}})
	r.wantFooter("Restored 3 of 4 sessions Cut off: “s0”, “s2”. “s3” failed: The folder is gone. Retry")

	r.main.events.Pointer(true)
	r.main.tap("Retry")
	r.openSidebarMenu()
	r.pick("Dismiss “Restored 3 of 4 sessions”")
	r.want("commands", r.asked.log, "restart s3", "dismiss")
	r.SetApp(present.App{})
	r.wantFooter("")
}

func TestAnUpdateIsOfferedFollowedAndRetried(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	set := func(u update.State) { r.SetApp(present.App{Update: u}) }
	set(update.State{Phase: update.Failed, Error: "offline"})
	r.wantFooter("")

	r.main.events.Pointer(true)
	set(update.State{Phase: update.Available, Version: "0.4.0"})
	r.wantFooter("")
	r.main.events.Pointer(false)
	r.pass(leaveGrace)
	r.wantFooter("Update Version 0.4.0 is ready")

	r.main.events.Pointer(true)
	r.main.tap("Update")
	set(update.State{Phase: update.Downloading, Version: "0.4.0", Percent: 40})
	r.wantFooter("Downloading version 0.4.0…")
	set(update.State{Phase: update.Failed, Version: "0.4.0", Error: "bad signature"})
	r.wantFooter("The update to 0.4.0 failed bad signature Try again")
	r.main.tap("Try again")
	r.want("commands", r.asked.log, "install", "install")
}

func TestACopyThatCannotUpdateItselfSaysHow(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	r.SetApp(present.App{Update: update.State{Phase: update.Available, Version: "0.4.0", Advice: "Use apt."}})
	r.wantFooter("Version 0.4.0 is out Use apt.")
	r.tapAt(280, r.footer.panel.Position().Y+20)
	r.wantFooter("")
}

func TestTheMenusReopenSleepAndSwitch(t *testing.T) {
	list := some(2, status.Idle)
	list[1].Status.State = status.Working
	r := newRig(t, docked(), list...)
	r.SetApp(present.App{Pill: true, Closed: []sessions.Session{{ID: "old", Name: "Ledger"}}})
	for _, label := range []string{"Reopen “Ledger”", "Do not disturb", "Start at login", "Check for updates", "View"} {
		r.openSidebarMenu()
		r.pick(label)
	}
	r.press(fyne.KeyReturn)
	r.list.tiles["s0"].TappedSecondary(nil)
	r.pick("Put session to sleep")
	r.want("commands", r.asked.log, "reopen old", "quiet true", "login true", "check", "pill false", "sleep s0")
	r.list.tiles["s1"].TappedSecondary(nil)
	if slices.Contains(r.menuPane.texts(), "Put session to sleep") {
		t.Error("a busy session is offered sleep")
	}
}
