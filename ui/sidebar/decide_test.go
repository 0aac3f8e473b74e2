package sidebar

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/feature/settings"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/decision"
	"perch/sessions/keeper"
	"perch/sessions/status"
	"perch/ui/decide"
	"perch/ui/diffview"
	"perch/ui/diffview/difftest"
	"perch/ui/kit"
	"perch/ui/markdown"
)

func command(lines ...string) decision.Request {
	r := decision.Request{Heading: "Wants to run", Always: []string{"Allow Bash(make *)"}}
	for _, text := range lines {
		r.Lines = append(r.Lines, decision.Line{Kind: decision.Plain, Text: text})
	}
	return r
}

func question(text string, multi bool, labels ...string) decision.Question {
	q := decision.Question{Text: text, Multi: multi}
	for _, label := range labels {
		q.Options = append(q.Options, decision.Option{Label: label, Description: "About " + label})
	}
	return q
}

// change edits one of the sessions.
func (r *rig) change(index int, edit func(*sessions.Session)) {
	list := slices.Clone(r.sessions)
	edit(&list[index])
	r.SetSessions(list)
}

// ask makes a session wait on a request, which arrives at once.
func (r *rig) ask(index int, id string, request decision.Request) {
	r.change(index, func(s *sessions.Session) {
		s.Status.State, s.Status.Requests = status.NeedsPermission, []status.Request{{ID: id, Answerable: true}}
	})
	r.asked.fetching[id](request, nil)
}

func (r *rig) settled(index int) {
	r.change(index, func(s *sessions.Session) { s.Status.State, s.Status.Requests = status.Working, nil })
}

// control finds what bears a label, or returns nil.
func (o *fakeOverlay) control(label string) kit.Control {
	for _, c := range visible[kit.Control](o.window.Content()) {
		if b, ok := c.(*kit.Button); ok && b.String() == label ||
			slices.ContainsFunc(visible[*kit.Text](c), func(t *kit.Text) bool { return t.String() == label }) {
			return c
		}
	}
	return nil
}

// tap clicks the middle of a control.
func (o *fakeOverlay) tap(label string) {
	o.rig.t.Helper()
	c := o.control(label)
	if c == nil {
		o.rig.t.Fatalf("there is no %q in %q", label, o.texts())
	}
	at, _ := locate(o.window.Content(), c)
	test.TapCanvas(o.window.Canvas(), at.AddXY(c.Size().Width/2, c.Size().Height/2))
}

// choose clicks controls in turn, each once it has stood still.
func (o *fakeOverlay) choose(labels ...string) {
	o.rig.t.Helper()
	for _, label := range labels {
		o.rig.pass(decide.ClickDelay)
		o.tap(label)
	}
}

func (r *rig) write(text string) {
	test.Type(r.keyboard.window.Canvas().Focused(), text)
	r.pass(decide.ClickDelay)
}

func (r *rig) wantText(o *fakeOverlay, text string) {
	r.t.Helper()
	if !slices.Contains(o.texts(), text) {
		r.t.Errorf("%q is not among %q", text, o.texts())
	}
}

func TestDecidingOnTheTile(t *testing.T) {
	for want, clicks := range map[string][]string{
		"s1 r1 allow":  {"Allow", "Allow"},
		"s1 r1 deny":   {"Always…", "Back", "Deny"},
		"s1 r1 always": {"Always…", "Always allow"},
	} {
		r := newRig(t, docked(), some(3, status.Idle)...)
		r.ask(1, "r1", command("  make  cider"))
		r.wantText(r.main, "  make  cider")
		r.main.choose(clicks...)
		r.want("commands", r.asked.log, want)
		if r.keyboard != nil {
			t.Error("a click took the keyboard")
		}
	}
}

func TestAWaitingTileKeepsItsBranchAndMarksTheAgentsWords(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	r.SetStats(map[sessions.ID]service.Stats{"s0": {Branch: "round"}})
	request := command("make")
	request.Description = "Harmless"
	r.ask(0, "r1", request)
	r.wantText(r.main, "The agent says: “Harmless”")
	if !slices.ContainsFunc(r.main.texts(), func(text string) bool { return strings.HasPrefix(text, "round") }) {
		t.Errorf("the branch is not among %q", r.main.texts())
	}
}

func TestAPlanIsApprovedWhereItIsRendered(t *testing.T) {
	for choice, want := range map[string]string{"Approve": "s0 r1 allow", "Approve and accept edits": "s0 r1 always"} {
		r := newRig(t, docked(), some(1, status.Idle)...)
		request := command("# Plan")
		request.Plan = "# Plan"
		r.ask(0, "r1", request)
		r.main.choose("Review…")
		if views := visible[*markdown.View](r.reviewPane.window.Content()); len(views) != 1 || views[0].Text() != request.Plan || views[0].Size().Height < 10 {
			t.Fatal("the plan is not rendered")
		}
		r.reviewPane.choose(choice)
		r.want("commands", r.asked.log, want)
	}
}

func TestAnEditIsReviewedAsADiffUnlessThatWouldCutALine(t *testing.T) {
	for added, diffs := range map[string]int{"+plums": 1, "+" + strings.Repeat("x", 10_001): 0} {
		r := newRig(t, docked(), some(1, status.Idle)...)
		var queue difftest.Queue
		r.ShowDiffs(t.Context(), difftest.NewFonts(), queue.Async)
		request := command("own line")
		request.Lines = append(request.Lines, decision.Line{Kind: decision.Note, Text: "replace_all: true"})
		request.Patch = difftest.Patch("crop.txt", " apples", added)
		r.ask(0, "r1", request)
		r.main.choose("Diff…")
		queue.Finish()
		r.wantText(r.reviewPane, "replace_all: true")
		if got := len(visible[*diffview.Bare](r.reviewPane.window.Content())); got != diffs || slices.Contains(r.reviewPane.texts(), "own line") != (diffs == 0) {
			t.Errorf("%d diffs beside %q", got, r.reviewPane.texts())
		}
		r.reviewPane.choose("Allow")
		r.want("commands", r.asked.log, "s0 r1 allow")
	}
}

func TestAlwaysShowsItsRules(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	r.ask(0, "r1", command("make"))
	r.main.choose("Always…")
	r.wantText(r.main, "Allow Bash(make *)")
	r.ask(0, "r2", decision.Request{Heading: "Wants to run"})
	if r.main.control("Always…") != nil {
		t.Error("Always is offered with no rule to add")
	}
}

func TestDenyingWithAMessageBorrowsTheKeyboard(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	r.ask(0, "r1", command("make"))
	r.main.choose("Deny with a message…")
	r.write("not on staging")
	r.press(fyne.KeyReturn)
	r.want("commands", r.asked.log, "s0 r1 deny not on staging")
	r.settled(0)
	if r.keyboard != nil {
		t.Error("the sidebar kept the keyboard")
	}
}

func TestAnAnswerThatFailedCanBeGivenAgain(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	r.ask(0, "r1", command("make"))
	r.main.choose("Allow")
	r.asked.fail()
	r.main.choose("Deny")
	r.want("commands", r.asked.log, "s0 r1 allow", "s0 r1 deny")
}

func TestAPressTooSoonDoesNothing(t *testing.T) {
	for name, disturb := range map[string]func(*rig){
		"a new request in the same place": func(r *rig) { r.ask(1, "r2", command("make")) },
		"a tile above growing":            func(r *rig) { r.ask(0, "r0", decision.Request{Questions: []decision.Question{{Text: "?"}}}) },
		"scrolling":                       func(r *rig) { r.list.scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -9)}) },
		"the window moving":               func(r *rig) { r.SetSettings(settings.Sidebar{Dock: settings.DockRight}) },
		"the window returning":            func(r *rig) { r.SetTray(true); r.pass(decide.ClickDelay); r.Toggle(); r.Toggle() },
		"unfolding":                       func(r *rig) { r.toggleFolded(); r.pass(decide.ClickDelay); r.toggleFolded() },
		"a menu closing":                  func(r *rig) { r.openSidebarMenu(); r.pass(decide.ClickDelay); r.menu.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, docked(), some(30, status.Idle)...)
			r.ask(1, "r1", command("make"))
			r.pass(decide.ClickDelay)
			disturb(r)
			r.pass(decide.ClickDelay - 1)
			r.main.tap("Allow")
			r.want("too soon", r.asked.log)
			r.pass(1)
			r.main.tap("Allow")
			r.want("in time", r.asked.log, "s1 "+r.sessions[1].Status.Requests[0].ID+" allow")
		})
	}
}

func TestACommandScrolledOutOfSightIsBroughtBackNotAllowed(t *testing.T) {
	r := newRig(t, docked(), some(30, status.Idle)...)
	r.ask(0, "r1", command("rm -rf orchard", "ls"))
	r.list.scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -70)})
	r.main.choose("Allow")
	r.want("commands", r.asked.log)
	r.want("the first tile", r.inView()[:1], "s0")
}

func TestALateRequestIsNotShownForItsSuccessor(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	for _, id := range []string{"r1", "r2"} {
		r.change(0, func(s *sessions.Session) { s.Status.Requests = []status.Request{{ID: id, Answerable: true}} })
	}
	r.asked.fetching["r1"](command("ls"), nil)
	if r.main.control("Allow") != nil {
		t.Errorf("shows %q", r.main.texts())
	}
}

func TestWhatCannotBeAnsweredHereOffersTheTerminal(t *testing.T) {
	r := newRig(t, docked(), some(1, status.NeedsPermission)...)
	r.change(0, func(s *sessions.Session) { s.Status.Requests = []status.Request{{ID: "agent's"}} })
	r.main.choose("Open terminal")
	r.change(0, func(s *sessions.Session) { s.Status.Requests = []status.Request{{ID: "lost", Answerable: true}} })
	r.asked.fetching["lost"](decision.Request{}, errors.New("gone"))
	r.main.choose("Open terminal")
	r.want("commands", r.asked.log, "open s0", "open s0")
	if len(r.asked.fetching) != 1 {
		t.Error("a request that is not held was fetched")
	}
}

func TestDecidingByKeyboard(t *testing.T) {
	r := newRig(t, docked(), some(3, status.Idle)...)
	r.ask(2, "r1", command("make"))
	r.Focus()
	r.press(fyne.KeyRight, fyne.KeyReturn)
	r.want("too soon", r.asked.log)
	r.pass(decide.ClickDelay)
	r.press(fyne.KeyReturn)

	// Enter is still held down when the next request has stood still.
	r.ask(2, "r2", command("make"))
	r.pass(decide.ClickDelay)
	r.press(fyne.KeyReturn)
	r.want("commands", r.asked.log, "s2 r1 allow", "open s2")
}

func TestSeveralQuestionsAreAnsweredInTurn(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	r.ask(0, "r1", decision.Request{Questions: []decision.Question{
		question("Which fruit?", false, "Apples", "Pears"),
		question("Which tools?", true, "Ladder", "Basket", "Press"),
		question("When?", false, "Today", "Never"),
	}})
	r.main.choose("Apples", "Back", "Pears", "Next")
	r.wantText(r.main, "Question 2 of 3")
	r.main.choose("Press", "Basket", "Ladder", "Basket", "Other…")
	r.write("Gloves")
	r.main.choose("Next", "Other…")
	r.write("At dawn")
	r.press(fyne.KeyReturn)
	r.want("commands", r.asked.log, "s0 r1 [[Pears] [Ladder Press Gloves] [At dawn]]")
}

func TestWhatDoesNotFitIsAllowedOnlyInTheReview(t *testing.T) {
	many := make([]string, 50_000)
	for i := range many {
		many[i] = fmt.Sprint("echo ", i)
	}
	for last, request := range map[string]decision.Request{
		"echo 49999": command(many...),
		"rm":         command("ls" + strings.Repeat(" ", 900) + ";" + strings.Repeat("x", 200) + " rm"),
	} {
		r := newRig(t, docked(), some(2, status.Idle)...)
		r.ask(0, "r1", request)
		if r.main.control("Allow") != nil || r.main.control("Always…") != nil {
			t.Fatalf("the tile shows %q", r.main.texts())
		}
		r.main.choose("Review…")
		pane := r.reviewPane
		pane.tap("Allow")
		r.want("too soon", r.asked.log)
		r.press(fyne.KeyEnd)
		texts := pane.texts()
		if !slices.ContainsFunc(texts, func(text string) bool { return strings.HasSuffix(text, last) }) || len(texts) > 100 {
			t.Errorf("scrolled to the end, the review draws %d texts: %.60q", len(texts), texts[:min(len(texts), 100)])
		}
		if slices.ContainsFunc(visible[*kit.Text](pane.window.Content()), (*kit.Text).Truncated) || !pane.frame.In(screen()) || pane.frame.Overlaps(r.main.frame) {
			t.Errorf("the review at %v is cut or misplaced", pane.frame)
		}
		pane.choose("Allow")
		r.want("commands", r.asked.log, "s0 r1 allow")
		r.ask(0, "r2", request)
		if pane.shown || r.keyboard != nil {
			t.Error("the review outlived its request")
		}
	}
}

func TestTilesChangeHeightOnlyWhereThePointerIsNotDisturbed(t *testing.T) {
	r := newRig(t, docked(), some(4, status.Idle)...)
	under := r.list.tiles["s1"]
	r.pointer = r.bounds(under).Min.Add(image.Pt(100, 20))
	r.main.events.Pointer(true)
	at := r.bounds(under)
	open := func() (ids []string) {
		for _, s := range r.sessions {
			if r.list.tiles[s.ID].drawer.panel.Visible() {
				ids = append(ids, string(s.ID))
			}
		}
		return ids
	}
	for i := range 3 {
		r.ask(i, fmt.Sprint("r", i), command("make"))
	}
	r.want("open tiles", open(), "s1", "s2")
	grown := r.bounds(under)
	r.settled(1)
	if grown.Min != at.Min || r.bounds(under) != grown {
		t.Errorf("the tile under the pointer went from %v to %v to %v", at, grown, r.bounds(under))
	}

	r.main.events.Pointer(false)
	r.pass(leaveGrace)
	r.want("once it has left", open(), "s0", "s2")
	if r.bounds(under).Dy() != at.Dy() {
		t.Error("the settled tile stayed tall")
	}
}

func TestAPointerOnBareGroundHoldsOnlyWhatWouldReachIt(t *testing.T) {
	for y, opens := range map[int]bool{150: false, 600: true} {
		r := newRig(t, docked(), some(1, status.Idle)...)
		r.pointer = image.Pt(100, y)
		r.main.events.Pointer(true)
		r.ask(0, "r1", command("make"))
		if (r.main.control("Allow") != nil) != opens {
			t.Errorf("with the pointer at %d, the tile shows %q", y, r.main.texts())
		}
		r.list.tiles["s0"].MouseIn(nil)
		if r.main.control("Allow") == nil {
			t.Error("the tile did not open for the pointer")
		}
	}
}

func TestTheReviewMakesWayWhenTheUserTurnsElsewhere(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	r.ask(0, "r1", command(make([]string, 20)...))
	r.main.choose("Review…")
	r.giveKeyboard(nil)
	if r.reviewPane.shown || r.main.control("Deny") == nil {
		t.Errorf("the review stayed, or the tile shows %q", r.main.texts())
	}
}

// BenchmarkReview is the UI thread's work to open a request of a megabyte.
func BenchmarkReview(b *testing.B) {
	r := newRig(b, docked(), some(1, status.Idle)...)
	r.ask(0, "r1", command(slices.Repeat([]string{strings.Repeat("word ", 10)}, 20_000)...))
	for b.Loop() {
		r.list.tiles["s0"].drawer.openReview()
	}
}

func TestAFailedStartKeepsItsPromptAndOffersTheWaysOn(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Error)...)
	r.change(0, func(s *sessions.Session) {
		s.Preparing, s.Unplaced, s.Status.Ended = true, true, true
		s.Queue = []keeper.Queued{{ID: "q1", Text: "Prune", WaitReason: status.NotUp}}
	})
	r.wantText(r.main, "“Prune”")
	if r.main.control("Start anyway") != nil {
		t.Error("Start anyway is offered with no worktree to start in")
	}
	r.main.choose("Copy prompt", "Retry")
	r.change(0, func(s *sessions.Session) { s.Unplaced = false })
	r.main.choose("Start anyway")
	r.want("commands", r.asked.log, "copy prompt s0", "restart s0", "skip-setup s0")
}
