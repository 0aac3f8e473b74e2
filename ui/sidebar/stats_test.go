package sidebar

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/keeper"
	"perch/sessions/status"
	"perch/ui/kit"
	"perch/ui/present"
)

func factsOf(list []sessions.Session, branch string) map[sessions.ID]service.Stats {
	stats := map[sessions.ID]service.Stats{}
	for _, s := range list {
		stats[s.ID] = service.Stats{
			Branch: branch, Dirty: true, Added: 86, Removed: 41, ContextPercent: 41, Tokens: agent.Tokens{Input: 100_000},
		}
	}
	return stats
}

func TestTwelveTilesFitWithTheirChips(t *testing.T) {
	list := some(12, status.Finished)
	r := newRig(t, docked(), list...)
	r.SetStats(factsOf(list, "main"))
	for _, text := range []string{"main*", "+86 –41", "41%", "100k tok", "1.2M tokens"} {
		r.wantText(r.main, text)
	}
	if got := r.inView(); len(got) != 12 {
		t.Errorf("only %q fit", got)
	}
}

func TestALongBranchMakesWayAndKeepsItsMark(t *testing.T) {
	list := some(1, status.Working)
	list[0].Status.Activity = []status.Item{{Kind: status.Task, Done: true}, {Kind: status.Task}, {Kind: status.Shell}}
	r := newRig(t, docked(), list...)
	r.SetStats(factsOf(list, strings.Repeat("feature/", 20)))
	row := r.list.tiles["s0"].chips.panel
	texts := visible[*kit.Text](row)
	last := texts[len(texts)-1]
	if !strings.HasSuffix(texts[0].String(), "…*") || last.Position().X+last.Size().Width > row.Size().Width {
		t.Errorf("shows %q", r.main.texts())
	}
	r.wantText(r.main, "1/2")
}

func TestTheCardListsActivityUntilItEnds(t *testing.T) {
	list := some(1, status.Working)
	list[0].Status.Activity = []status.Item{{Kind: status.Subagent, Title: "Find callers", Since: noon().Add(-50 * time.Second)}}
	r := newRig(t, docked(), list...)
	r.list.tiles["s0"].MouseIn(nil)
	r.pass(hintDelay)
	r.want("the card", r.cardPane.texts(), "1 subagent", "Find callers", "50s")
	r.pass(ageStep)
	r.wantText(r.cardPane, "1m")
	r.change(0, func(s *sessions.Session) { s.Status.Activity = nil })
	if r.cardPane.shown || r.list.tiles["s0"].chips.panel.Visible() {
		t.Error("the work is over, but still shown")
	}
}

func TestDoNotDisturbShowsWhileOnAndAClickEndsIt(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	r.tapAt(140, 20)
	r.SetApp(present.App{DoNotDisturb: true})
	r.tapAt(140, 20)
	r.toggleFolded()
	r.tapAt(15, 48)
	r.want("commands", r.asked.log, "quiet false", "quiet false")
}

func TestAReplyIsSentAndComesBackIfItFails(t *testing.T) {
	r := newRig(t, docked(), some(2, status.Finished)...)
	r.list.tiles["s1"].TappedSecondary(nil)
	r.press(fyne.KeyDown, fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	r.write("carry on")
	r.change(1, func(s *sessions.Session) { s.Queue = []keeper.Queued{{ID: "q1"}} })
	r.write(", please")
	r.press(fyne.KeyReturn)
	r.want("commands", r.asked.log, "send s1 carry on, please")
	if r.keyboard != nil || len(visible[*kit.Field](r.content)) > 0 {
		t.Error("the field or the keyboard stayed")
	}
	r.asked.fail()
	if fields := visible[*kit.Field](r.content); len(fields) != 1 || fields[0].Text != "carry on, please" {
		t.Error("the reply was lost")
	}
	visible[*kit.Field](r.content)[0].Replace("and more")
	r.asked.fail()
	if visible[*kit.Field](r.content)[0].Text != "carry on, please and more" {
		t.Error("the reply was lost to one that was being typed")
	}
}

func TestTheQueueGivesItsReasonAndOnlyADraftMayBeOverruled(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Working)...)
	queue := func(o status.WaitReason) {
		r.change(0, func(s *sessions.Session) { s.Queue = []keeper.Queued{{ID: "q1", Text: "carry\non", WaitReason: o}} })
	}
	queue(status.InTurn)
	r.wantText(r.main, "“carry on”")
	r.wantText(r.main, "This "+status.InTurn.String())
	if r.main.control("Send anyway") != nil {
		t.Error("a turn can be overruled")
	}
	queue(status.Draft)
	r.main.choose("Send anyway", "Cancel")
	r.want("commands", r.asked.log, "force s0 q1", "cancel s0 q1")
}

func TestEachPortsChipOpensItsOwnPage(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	r.SetStats(map[sessions.ID]service.Stats{"s0": {Branch: "topic", Ports: []int{3000, 5173, 9229}}})
	r.main.tapText(":5173")
	r.main.tapText(":3000")
	r.SetStats(map[sessions.ID]service.Stats{"s0": {Ports: []int{8080}}})
	r.main.tapText(":8080")
	r.want("commands", r.asked.log, "link s0 http://localhost:5173/", "link s0 http://localhost:3000/", "link s0 http://localhost:8080/")
}
