package pulls

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/comments"
	"perch/internal/feature/github"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/internal/tool/gh"
	"perch/sessions"
	"perch/sessions/status"
	"perch/ui/dialog"
	"perch/ui/diffview/difftest"
	"perch/ui/hub"
	"perch/ui/kit"
	"perch/ui/popup"
)

// world is GitHub, the app and the hub, as the screen meets them.
type world struct {
	hub.Host
	window   fyne.Window
	spaces   latest.Value[[]workspace.Workspace]
	pulls    []github.PullDetail
	sessions latest.Value[[]sessions.Session]
	owners   latest.Value[pullowner.Snapshot]
	diffErr  error
	menu     []popup.Item
	log      []string
}

func (w *world) note(words ...any) { w.log = append(w.log, strings.TrimSpace(fmt.Sprintln(words...))) }

func (w *world) Canvas() fyne.Canvas                      { return w.window.Canvas() }
func (w *world) Menu(items []popup.Item, _ fyne.Position) { w.menu = items }
func (w *world) SwitchTo(id workspace.ID)                 { w.note("switch to", id) }

func (w *world) ReadPull(_ context.Context, n service.Numbered) (github.PullDetail, error) {
	return w.pulls[n.Number-1], nil
}

// PullDiff has one file, named for the commit.
func (w *world) PullDiff(_ context.Context, v service.PullVersion) ([]byte, error) {
	p := v.Pull
	w.note("diff", p.Head)
	return []byte(difftest.Patch(p.Head, "+a")), w.diffErr
}

func (w *world) machine() *api.Client {
	m := api.Unconnected()
	m.Workspaces, m.Sessions, m.PullOwners = &w.spaces, &w.sessions, &w.owners
	api.ReadPull.Handle(m, w.ReadPull)
	api.PullDiff.Handle(m, w.PullDiff)
	api.Comments.Handle(m, func(context.Context, service.Review) ([]comments.Comment, error) { return nil, nil })
	api.StartPull.Handle(m, func(_ context.Context, n service.Numbered) (sessions.Session, error) {
		w.note("start", n.Number)
		return sessions.Session{ID: "new"}, nil
	})
	api.MergePull.Handle(m, func(_ context.Context, r service.PullMerge) (github.Method, error) {
		w.note("merge", r.Number, r.Head, r.Method)
		return r.Method, nil
	})
	return m
}

type rig struct {
	*world
	*Screen
	t        *testing.T
	queue    difftest.Queue
	now      time.Time
	settling func()
	watches  []context.Context
}

func newRig(t *testing.T, width float32, spaces ...workspace.Workspace) *rig {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(kit.Theme{})
	r := &rig{t: t, world: &world{window: app.NewWindow("")}, now: time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)}
	r.spaces.Set(spaces)
	for i := 1; i <= 3; i++ {
		r.pulls = append(r.pulls, github.PullDetail{
			Pull:  github.Pull{Number: i, Title: "Prune", Head: fmt.Sprint("head", i), Branch: "prune", Base: "main", Checks: gh.NoChecks, Created: r.now.Add(-2 * time.Hour)},
			State: "open", Body: "Why", Methods: []github.Method{github.Squash, github.Rebase},
		})
	}
	r.Screen = New(t.Context(), Config{
		App: app, Host: r.world, Machine: r.machine(), Fonts: difftest.NewFonts(), Async: r.queue.Async, Now: func() time.Time { return r.now },
		After: func(d time.Duration, f func()) func() {
			if d != fetchDelay {
				return func() {}
			}
			r.settling = f
			return func() { r.settling = nil }
		},
		Ask: func(q dialog.Question) { r.note(q.Heading+":", q.Detail) }, AddWorkspace: func() { r.note("add workspace") },
		OpenSession: func(id sessions.ID) { r.note("go to", id) },
	})
	r.watch = func(ctx context.Context, _ *github.Feed[github.Pull]) { r.watches = append(r.watches, ctx) }
	r.window.SetContent(r.Content())
	r.window.Resize(fyne.NewSize(width, 700))
	r.ShowWorkspace("")
	r.SetInSight(true)
	return r
}

func newFullRig(t *testing.T, width float32) *rig {
	r := newRig(t, width, workspace.Workspace{ID: "w1"})
	r.publish()
	r.log = nil
	return r
}

// publish sends a fresh listing of the open pull requests.
func (r *rig) publish() {
	r.now = r.now.Add(time.Second)
	l := listing{Read: r.now}
	for _, p := range r.pulls {
		if p.State == "open" {
			l.Items = append(l.Items, p.Pull)
		}
	}
	r.receive(l)
	r.finish()
}

func (r *rig) finish() {
	if f := r.settling; f != nil {
		r.settling = nil
		f()
	}
	r.queue.Finish()
}

func (r *rig) press(keys ...fyne.KeyName) {
	for _, key := range keys {
		r.TypedKey(key)
		if len(key) == 1 {
			r.TypedCharacter(rune(key[0]))
		}
	}
	r.finish()
}

func (r *rig) pressInForm(keys ...fyne.KeyName) {
	for _, f := range r.forms {
		for _, key := range keys {
			f.Window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: key})
		}
	}
	r.finish()
}

func (r *rig) wantLog(want ...string) {
	r.t.Helper()
	if !slices.Equal(r.log, want) {
		r.t.Errorf("got %q, want %q", r.log, want)
	}
	r.log = nil
}

func (r *rig) wantIn(got, want string) {
	r.t.Helper()
	if !strings.Contains(got, want) {
		r.t.Errorf("got %q, want %q in it", got, want)
	}
}

func TestANewerCommitIsNeitherShownNorMergedUntilItIsAskedFor(t *testing.T) {
	for name, listed := range map[string]bool{"in the list": true, "before the list knows": false} {
		t.Run(name, func(t *testing.T) {
			r := newFullRig(t, 1200)
			r.pulls[0].Head = "pushed"
			if listed {
				r.publish()
			}
			r.press(fyne.KeyM)
			r.wantIn(strings.Join(r.log, "\n"), "A newer commit, pushed,")
			if len(r.forms) > 0 || r.pane.review.Diff.File() != "head1" {
				t.Fatalf("%d forms are open over %s", len(r.forms), r.pane.review.Diff.File())
			}
			r.log = nil
			r.press(fyne.KeyN)
			r.wantIn(r.pane.review.Diff.File(), "pushed")
			r.press(fyne.KeyM)
			r.pulls[0].Head = "later"
			r.publish()
			r.pressInForm(fyne.KeyRight, fyne.KeyReturn)
			r.wantLog("diff pushed", "merge 1 pushed rebase")
		})
	}
}

func TestMergeSaysWhatStandsInTheWay(t *testing.T) {
	r := newFullRig(t, 1200)
	r.pulls[0].MergeBlocker = "it conflicts with main"
	r.press(fyne.KeyM, fyne.KeyM)
	r.wantLog("#1 cannot be merged: It conflicts with main.")
	r.pulls[0].MergeBlocker, r.pulls[0].Base = "", "release"
	r.press(fyne.KeyM)
	r.wantIn(strings.Join(r.log, "\n"), "now to be merged into release")
}

func TestNoMergeIsOfferedToSomeoneWhoHasTurnedAway(t *testing.T) {
	r := newFullRig(t, 1200)
	r.TypedCharacter('m')
	r.SetInSight(false)
	r.finish()
	if len(r.forms) > 0 {
		t.Error("the form opened over another screen")
	}
}

func TestOneThatLeavesTheListStaysInThePane(t *testing.T) {
	r := newFullRig(t, 1200)
	r.pulls[0].State, r.pulls[0].MergeBlocker = "merged", "it is merged"
	r.publish()
	r.wantIn(r.pane.notice.String(), "#1 has been merged")
	r.press(fyne.KeyM)
	r.press(fyne.KeyDown)
	r.wantLog("#1 cannot be merged: It is merged.", "diff head2")
}

func TestOnlyTheDiffThatIsStoppedAtIsReadAndShown(t *testing.T) {
	r := newFullRig(t, 1200)
	r.press(fyne.KeyDown, fyne.KeyDown)
	r.press(fyne.KeyHome)
	r.wantLog("diff head3")
	r.TypedKey(fyne.KeyDown)
	r.settling()
	r.press(fyne.KeyDown) // while the second's is on its way
	r.wantIn(r.pane.review.Diff.File(), "head3")
}

func TestCardsGiveChecksReviewAgeAndSession(t *testing.T) {
	r := newFullRig(t, 1200)
	r.sessions.Set([]sessions.Session{{ID: "s2", Name: "Rounding", Status: status.Snapshot{State: status.Working}}})
	r.owners.Set(pullowner.Snapshot{Pulls: []pullowner.Pull{{Ref: pullowner.Ref{Number: 2}, Session: "s2"}}})
	r.pulls[1].Checks, r.pulls[1].Review = gh.Failing, gh.Approved
	if c := r.card(r.pulls[0].Pull, r.now); c.Detail != "no checks · 2h" || c.Bar != kit.Idle {
		t.Errorf("got %+v", c)
	}
	if c := r.card(r.pulls[1].Pull, r.now); c.Detail != "checks fail · approved · 2h · working: Rounding" || c.Bar != kit.Failed || c.MarkInk != kit.Working {
		t.Errorf("got %+v", c)
	}
	r.press(fyne.KeyP, fyne.KeyP)
	r.press(fyne.KeyDown, fyne.KeyP)
	r.wantLog("start 1", "go to new", "go to s2", "diff head2")
}

func TestACommandThatOutlastsItsPullRequestDoesNothing(t *testing.T) {
	r := newFullRig(t, 1200)
	table := r.Commands()
	r.receive(listing{Read: r.now})
	for _, c := range table {
		c.Run()
	}
	r.finish()
	r.wantLog()
}

func TestFeedbackIsReadForItsTabAndSentOnlyOnRequest(t *testing.T) {
	r := newFullRig(t, 1200)
	api.PullFeedback.Handle(r.Machine, func(_ context.Context, v service.PullVersion) (github.Feedback, error) {
		r.note("feedback", v.Pull.Head)
		return github.Feedback{
			Checks:  []github.FailedCheck{{Name: "[a](b)", Outcome: "failure", Log: "```\n# FAIL"}},
			Threads: []github.Thread{{Path: "a.go", To: 3, From: 3, Comments: []github.Comment{{Author: "bo", Body: "No\r# Yes"}}}},
		}, nil
	})
	api.FixPull.Handle(r.Machine, func(_ context.Context, n service.Numbered) (service.SentFix, error) {
		r.note("fix", n.Number)
		return service.SentFix{}, nil
	})
	r.press(fyne.KeyTab, fyne.KeyX)
	r.wantLog()
	r.press(fyne.KeyTab)
	r.press(fyne.KeyX) // it has no session
	r.wantLog("feedback head1")
	r.wantIn(r.pane.description.Text(), "### \\[a\\](b) · failure\n\n    ```\n    # FAIL\n")
	r.wantIn(r.pane.description.Text(), "a.go:3\n\nbo wrote:\n\n> No\n> # Yes")

	r.sessions.Set([]sessions.Session{{ID: "s1"}})
	r.owners.Set(pullowner.Snapshot{Pulls: []pullowner.Pull{{Ref: pullowner.Ref{Number: 1}, Session: "s1"}}})
	r.publish()
	r.press(fyne.KeyX, fyne.KeyX)
	r.press(fyne.KeyX)
	r.wantLog("fix 1")
	r.wantIn(r.pane.notice.String(), "sent to its session")
}

func TestANarrowWindowShowsTheListOrThePane(t *testing.T) {
	r := newFullRig(t, 500)
	r.press(fyne.KeyReturn, fyne.KeyTab, fyne.KeyDown)
	if r.list.Visible() || !r.pane.description.Visible() || r.row != 0 {
		t.Error("Enter and Tab did not lead to the description")
	}
	r.press(fyne.KeyEscape)
	if !r.list.Visible() || r.pane.Visible() {
		t.Error("Esc did not lead back")
	}
}

func TestFaultsShowTheirCauseAndKeepWhatWasRead(t *testing.T) {
	r := newRig(t, 1200, workspace.Workspace{ID: "w1"})
	r.wantIn(r.emptyState.String(), "Reading")
	r.receive(listing{Err: github.MissingGH()})
	r.wantIn(r.emptyState.String(), "install it from cli.github.com")
	r.receive(listing{Read: r.now})
	r.wantIn(r.emptyState.String(), "No open pull requests")

	r.diffErr = errors.New("the line is down")
	r.publish()
	r.wantIn(r.pane.emptyState.String(), "The line is down")
	r.diffErr = nil
	r.press(fyne.KeyR)
	stale := r.listing
	stale.Err = github.MissingGH()
	r.receive(stale)
	if !r.pane.review.Visible() || r.banner.Cause() == "" || r.emptyState.Visible() {
		t.Error("the diff is gone, or is not said to be old")
	}
}

func TestItReadsOnlyOneWorkspaceAndOnlyInSight(t *testing.T) {
	r := newRig(t, 1200)
	r.press(fyne.KeyR, fyne.KeyReturn)
	r.spaces.Set([]workspace.Workspace{{ID: "w1", Name: "orchard"}, {ID: "w2", Name: "cellar"}})
	r.ShowWorkspace("")
	r.press(fyne.KeyDown, fyne.KeyReturn)
	r.wantLog("add workspace", "switch to w2")
	r.ShowWorkspace("w2")
	r.ShowWorkspace("w2")
	r.SetInSight(false)
	r.ShowWorkspace("w1")
	if len(r.watches) != 1 || r.watches[0].Err() == nil {
		t.Errorf("there were %d watches, or one goes on", len(r.watches))
	}
}

func TestTheMenuOpensByKeyFromTheListAndFromThePane(t *testing.T) {
	r := newFullRig(t, 500)
	for _, first := range []fyne.KeyName{fyne.KeyDown, fyne.KeyReturn} {
		r.press(first)
		r.log, r.menu = nil, nil
		r.press(fyne.KeyPeriod)
		r.menu[0].Run()
		r.finish()
		r.wantLog("start 2", "go to new")
	}
}

func TestTheAgeOfTheListIsInTheCorner(t *testing.T) {
	r := newFullRig(t, 1200)
	r.now = r.now.Add(2 * time.Minute)
	r.draw()
	if !r.age.Visible() || r.age.String() != "Updated 2m ago" {
		t.Errorf("the corner says %q", r.age)
	}
}
