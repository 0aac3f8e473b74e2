package sidebar

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"perch/internal/feature/browser"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/settings"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/status"
	"perch/ui/decide"
	"perch/ui/kit"
	"perch/ui/present"
)

func pull(id sessions.ID, number int, checks pullowner.Checks) pullowner.Pull {
	return pullowner.Pull{
		Ref: pullowner.Ref{Number: number}, URL: fmt.Sprint("pull/", number), Session: string(id),
		Summary: pullowner.Summary{Title: "Prune", State: pullowner.Open, Checks: checks},
	}
}

func twoTabs() []browser.Tab {
	return []browser.Tab{{ID: 1, Title: "Dev\u202e server", Pinned: true}, {ID: 2, URL: "https://example.com/pears"}}
}

func browsing(tabs []browser.Tab) present.Details {
	return present.Details{Tabs: map[string][]browser.Tab{"s0": tabs}}
}

func (o *fakeOverlay) tapOn(target fyne.CanvasObject) {
	at, _ := locate(o.window.Content(), target)
	test.TapCanvas(o.window.Canvas(), at.AddXY(4, target.Size().Height/2))
}

func (o *fakeOverlay) tapText(text string) {
	o.rig.t.Helper()
	i := slices.Index(o.texts(), text)
	if i < 0 {
		o.rig.t.Fatalf("there is no %q in %q", text, o.texts())
	}
	o.tapOn(visible[*kit.Text](o.window.Content())[i])
}

func (r *rig) hover(id sessions.ID) {
	r.list.tiles[id].MouseIn(nil)
	r.pass(hintDelay)
}

func TestTheChipShowsTheFailingPullRequestAndTheCardAll(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	unchecked := pull("s0", 42, pullowner.NoChecks)
	unchecked.Summary.Error = "gh is logged out"
	r.SetDetails(present.Details{Pulls: pullowner.Snapshot{Pulls: []pullowner.Pull{pull("s0", 41, pullowner.Failing), unchecked}}})
	r.main.tapText("#41 +1")
	r.hover("s0")
	r.want("the card", r.cardPane.texts(),
		"2 pull requests", "#41 Prune", "open · checks fail", "#42 Prune", "open · no checks", "It could not be read: gh is logged out")
	r.cardPane.tapText("#42 Prune")
	r.want("commands", r.asked.log, "link s0 pull/41", "link s0 pull/42")
}

func TestTheCardGivesTheSessionsMemory(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	r.asked.memory = 182 << 20
	r.hover("s0")
	r.wantText(r.cardPane, "Memory: 182 MB")
}

func TestNoTwoStandingsShareAShape(t *testing.T) {
	for a := present.NoChecks; a <= present.Approved; a++ {
		for b := present.Warning; b < a; b++ {
			if signShape(a) == signShape(b) {
				t.Errorf("signs %d and %d look alike", a, b)
			}
		}
	}
}

func TestThePointerCanReachTheCardAndWorkItsTabs(t *testing.T) {
	r := newRig(t, docked(), some(2, status.Idle)...)
	r.SetDetails(browsing(twoTabs()))
	r.main.events.Pointer(true)
	r.hover("s0")
	r.list.tiles["s0"].MouseOut()
	r.list.tiles["s1"].MouseIn(nil) // a corner is cut on the way
	r.pass(reachDelay / 2)
	r.list.tiles["s1"].MouseOut()
	r.main.events.Pointer(false)
	r.cardPane.events.Pointer(true)
	r.pass(10 * reachDelay)

	r.SetDetails(browsing(append([]browser.Tab{{ID: 3, Title: "Intruder"}}, twoTabs()...)))
	r.want("the card under the pointer", r.cardPane.texts(), "2 tabs", "Close all", "Dev server", "example.com/pears")
	r.cardPane.tapText("example.com/pears")
	for _, button := range visible[*kit.IconButton](r.cardPane.window.Content())[:3] {
		r.cardPane.tapOn(button)
	}
	r.SetDetails(browsing(twoTabs()[1:]))
	r.wantText(r.cardPane, "1 tab")
	r.cardPane.tapText("Close all")
	r.want("commands", r.asked.log, "raise s0 2", "pin s0 1 false", "close s0 1", "pin s0 2 true", "close tabs s0")

	r.cardPane.events.Pointer(false)
	if !r.cardPane.shown {
		t.Error("the card went too soon")
	}
	r.pass(reachDelay)
	if r.cardPane.shown {
		t.Error("the card stayed")
	}
	r.SetSessions(r.sessions[1:])
	r.want("tiles once the pointer has left", r.inView(), "s1")
}

func TestKeysReachEveryTab(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	var tabs []browser.Tab
	for id := range browser.TabID(40) {
		tabs = append(tabs, browser.Tab{ID: id, Title: fmt.Sprint("Page ", id)})
	}
	r.SetDetails(browsing(tabs))
	r.Focus()
	r.press(desktop.KeyMenu)
	r.pick("40 tabs")
	r.press(fyne.KeyUp, fyne.KeyRight, fyne.KeyUp, fyne.KeyUp, fyne.KeyReturn, fyne.KeyDown, fyne.KeyReturn)
	r.want("commands", r.asked.log, "pin s0 39 true")
	if r.keyboard != r.main {
		t.Error("the keyboard did not come back")
	}
}

func TestANoteIsMarkedOnItsTileAndWholeOnItsCard(t *testing.T) {
	notes := []service.Note{
		{Kind: service.AccountNotAttached, Label: "ada not attached", Text: strings.Repeat("The keyring is locked. ", 5) + "Unlock it."},
		{Kind: service.Conflicts, Text: "Both edit pears.go."},
	}
	for _, compact := range []bool{false, true} {
		r := newRig(t, settings.Sidebar{Dock: settings.DockLeft, Compact: compact}, some(1, status.Idle)...)
		r.SetDetails(present.Details{Notes: map[sessions.ID][]service.Note{"s0": notes}})
		if labelled := slices.Contains(r.main.texts(), notes[0].Label); labelled == compact || r.list.tiles["s0"].flag.Visible() != compact {
			t.Errorf("compact %t shows %q", compact, r.main.texts())
		}
		r.hover("s0")
		if !strings.Contains(strings.Join(r.cardPane.texts(), " "), notes[0].Text+" "+notes[1].Text) {
			t.Errorf("the card shows %q", r.cardPane.texts())
		}
		r.list.tiles["s0"].TappedSecondary(nil)
		r.wantText(r.menuPane, "Restart session")
	}
}

func TestAHeldPromptNamesItsOwnerEvenInACollapsedGroup(t *testing.T) {
	r := grouped(t)
	r.collapseOrchard(true)
	r.SetDetails(present.Details{Pulls: pullowner.Snapshot{Held: []pullowner.HeldPrompt{{Session: "s0", Owner: "s3", Prompt: "why?", Pull: pullowner.Ref{Number: 41}}}}})
	r.wantText(r.main, "Not sent: #41 belongs to “s3”.")
	r.main.tap("Send here") // too soon
	r.main.choose("Send there", "Send here", "Dismiss")
	r.want("commands", r.asked.log, "there why?", "here why?", "dismiss why?")
}

func TestWorktreesAreOfferedInTurn(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	offers := []service.WorktreeDetails{
		{Worktree: worktree.Worktree{ID: "a", Branch: "pears", Dir: "/a"}, Losses: git.Losses{Unpushed: []string{"abc Prune"}, Digest: "seen"}},
		{Worktree: worktree.Worktree{ID: "b", Branch: "plums", Dir: "/b"}, Error: "no git"},
	}
	r.SetOffers(offers)
	r.wantFooter("Remove the worktree “pears”? No session is in /a. It holds 1 unpushed commit. 1 more worktree after this. Remove… Keep")
	r.main.choose("Remove…")
	r.SetOffers(offers[1:])
	r.wantFooter("Remove the worktree “plums”? No session is in /b. It cannot be checked, so it stays: no git Keep")
	r.main.tap("Keep") // the second half of a double click
	r.pass(decide.ClickDelay)
	r.openSidebarMenu()
	r.pick("Keep the worktree")
	r.want("commands", r.asked.log, "remove a seen", "keep b")
}
