package issues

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
	"perch/internal/feature/drafts"
	"perch/internal/feature/github"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/status"
	"perch/ui/dialog"
	"perch/ui/hub"
	"perch/ui/kit"
	"perch/ui/popup"
)

// rig is a screen whose lists the test hands it, and which notes what it asks for.
type rig struct {
	*Screen
	t         *testing.T
	sessions  latest.Value[[]sessions.Session]
	worktrees latest.Value[[]worktree.Worktree]
	fail      error
	asked     []string
	menu      []popup.Item
	// queued is the slow work and the timers that wait for settle.
	queued []func()
}

type host struct {
	hub.Host
	*rig
}

func (host) TakeKeyboard()                              {}
func (h host) Menu(items []popup.Item, _ fyne.Position) { h.menu = items }

func noon() time.Time { return time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC) }

func newRig(t *testing.T) *rig {
	r := &rig{t: t}
	r.Screen = New(t.Context(), Config{
		Drafts: &drafts.Store{},
		App:    test.NewTempApp(t), Host: host{rig: r}, Machine: r.machine(), Now: noon,
		Async:       func(work func() func()) { r.queued = append(r.queued, func() { work()() }) },
		Ask:         func(q dialog.Question) { r.note("tell", q.Heading, q.Detail) },
		OpenSession: func(id sessions.ID) { r.note("open", id) }, OpenLink: func(url string) { r.note("link", url) },
	})
	r.tick.After = func(time.Duration, func()) func() { return func() {} }
	r.reader.wait.After = func(_ time.Duration, f func()) (cancel func()) {
		r.queued = append(r.queued, func() { f() })
		return func() { f = func() {} }
	}
	asked := map[*github.Feed[github.Issue]]bool{}
	r.follow = func(ctx context.Context, column int, feed *github.Feed[github.Issue]) {
		if column == closed || asked[feed] {
			return
		}
		asked[feed] = true
		for l := range feed.Watch(ctx) { // only so that what it asks for is noted
			if !l.Loading {
				return
			}
		}
	}
	test.NewTempWindow(t, r.panel).Resize(fyne.NewSize(1200, 600))
	r.ShowWorkspace("orchard")
	r.SetInSight(true)
	r.asked = nil
	return r
}

func (r *rig) note(words ...any) {
	r.asked = append(r.asked, strings.TrimSpace(fmt.Sprintln(words...)))
}

func (r *rig) machine() *api.Client {
	m := api.Unconnected()
	m.Sessions, m.Worktrees = &r.sessions, &r.worktrees
	api.IssuePage.Handle(m, func(_ context.Context, q service.Query) (github.Page[github.Issue], error) {
		r.note("list", q.Workspace, q.Filter.Labels)
		return github.Page[github.Issue]{}, nil
	})
	api.IssueLabels.Handle(m, func(context.Context, workspace.ID) ([]string, error) { return []string{"bug", "idea"}, r.fail })
	api.ReadIssue.Handle(m, func(_ context.Context, n service.Numbered) (github.IssueDetail, error) {
		r.note("read", n.Number)
		return github.IssueDetail{Body: fmt.Sprint("text of ", n.Number)}, r.fail
	})
	api.FileIssue.Handle(m, func(_ context.Context, f service.NewIssue) (github.Issue, error) {
		r.note("file", f.Draft.Title)
		return github.Issue{Number: 9}, r.fail
	})
	api.CloseIssue.Handle(m, func(_ context.Context, c service.IssueClose) error {
		r.note("close", c.Workspace, c.Number, c.Reason)
		return r.fail
	})
	api.ReopenIssue.Handle(m, func(_ context.Context, n service.Numbered) error {
		r.note("reopen", n.Number)
		return r.fail
	})
	api.StartIssue.Handle(m, func(_ context.Context, n service.Numbered) (sessions.Session, error) {
		r.note("start", n.Number)
		return sessions.Session{ID: "new"}, r.fail
	})
	return m
}

// workOn puts a session in an issue's worktree.
func (r *rig) workOn(number int, s sessions.Session) {
	s.Dir = r.t.TempDir()
	r.worktrees.Set([]worktree.Worktree{{Dir: s.Dir, For: github.Issue{Number: number}.ID()}})
	r.sessions.Set([]sessions.Session{s})
}

func listing(column int, numbers ...int) github.Listing[github.Issue] {
	l := github.Listing[github.Issue]{Read: noon().Add(-25 * time.Second)}
	for _, n := range numbers {
		l.Items = append(l.Items, github.Issue{Number: n, Title: "Pears", Author: "bo", Closed: column == closed})
	}
	l.Total = len(numbers)
	return l
}

func (r *rig) list(column int, numbers ...int) { r.receive(column, listing(column, numbers...)) }

func (r *rig) press(keys ...fyne.KeyName) {
	for _, key := range keys {
		r.TypedKey(key)
	}
}

// expect lets the slow work run, and checks what has been asked for since the last time.
func (r *rig) expect(want ...string) {
	r.t.Helper()
	for ; len(r.queued) > 0; r.queued = r.queued[1:] {
		r.queued[0]()
	}
	if !slices.Equal(r.asked, want) {
		r.t.Errorf("asked for %q, want %q", r.asked, want)
	}
	r.asked = nil
}

func (r *rig) expectOn(number int) {
	r.t.Helper()
	if i, _ := r.current(); i.Number != number {
		r.t.Errorf("the keys act on #%d, want #%d", i.Number, number)
	}
}

func TestThePlacardSaysWhyThereIsNothingToShow(t *testing.T) {
	r := newRig(t)
	says := func(text string) {
		t.Helper()
		if !r.emptyState.Visible() || !strings.Contains(r.emptyState.String(), text) {
			t.Errorf("it says %q, want %q", r.emptyState, text)
		}
	}
	says("Reading")
	r.receive(open, github.Listing[github.Issue]{Err: github.MissingGH()})
	says("gh is not installed; install it")
	r.list(open)
	says("Reading")
	r.list(closed)
	says("No issues yet")
	r.list(closed, 1)
	if r.emptyState.Visible() {
		t.Error("it covers a closed issue")
	}
	r.expectOn(1)
}

func TestAFaultLeavesTheIssuesTheirTotalAndTheirAge(t *testing.T) {
	r := newRig(t)
	l := listing(open, 2, 1)
	l.Total, l.Next, l.Err = 730, "more", &github.Error{Kind: github.Offline, Cause: "no route"}
	r.receive(open, l)
	c := r.columns[open]
	if got := []string{c.heading("Open"), c.footer(), r.age.String(), r.banner.Cause()}; !c.list.Visible() ||
		!slices.Equal(got, []string{"OPEN · 730", "2 of 730", "Updated 20s ago", "no route."}) {
		t.Errorf("it shows %q", got)
	}
}

func TestTheMarkStaysOnItsIssueAsTheListChanges(t *testing.T) {
	r := newRig(t)
	r.list(closed, 1) // which may be read first
	r.list(open, 4, 3, 2)
	r.press(fyne.KeyDown, fyne.KeyReturn)
	r.list(open, 5, 4, 3, 2)
	r.expectOn(3)
	r.list(open, 5, 4, 2)
	if r.reading {
		t.Error("another issue took the place of the one that was being read")
	}
	r.expectOn(2)
	r.press(fyne.KeyRight)
	r.expectOn(1)
}

func TestOnlyTheIssueThatTheKeysRestOnIsRead(t *testing.T) {
	r := newRig(t)
	r.list(open, 3, 2, 1)
	r.press(fyne.KeyReturn, fyne.KeyDown, fyne.KeyDown)
	r.expect("read 1")
	r.list(open, 3, 2, 1)
	r.expect()
	if r.reader.Text.Text() != "text of 1" {
		t.Errorf("it shows %q", r.reader.Text.Text())
	}

	r.fail = errors.New("no route")
	r.press(fyne.KeyUp)
	r.expect("read 2")
	if r.reader.Text.Text() != "" || !strings.Contains(r.reader.EmptyState.String(), "no route") {
		t.Errorf("it shows %q and %q", r.reader.Text.Text(), r.reader.EmptyState)
	}
	r.TypedCharacter('r')
	r.expect("read 2")
}

func TestPlayStartsOnceAndThenGoesToTheSession(t *testing.T) {
	r := newRig(t)
	r.list(open, 1)
	detail := func() string { return r.columns[open].list.Row(0).Card().Detail }
	r.fail = errors.New("no route")
	r.TypedCharacter('p')
	r.expect("start 1", "tell No session was started on #1 no route")

	r.fail = nil
	r.TypedCharacter('p')
	r.TypedCharacter('p')
	if detail() != "starting · bo" {
		t.Errorf("the card says %q", detail())
	}
	r.expect("start 1")
	r.workOn(1, sessions.Session{ID: "old", Status: status.Snapshot{State: status.NeedsPermission}})
	r.ShowWorkspace("orchard")
	if detail() != "needs permission · bo" {
		t.Errorf("the card says %q", detail())
	}
	r.TypedCharacter('p')
	r.expect("open old")
	r.workOn(1, sessions.Session{ID: "old", Status: status.Snapshot{State: status.Error, Ended: true}})
	r.TypedCharacter('p')
	r.expect("start 1", "open new")
}

func TestClosingAsksFirstAndKeepsToItsWorkspace(t *testing.T) {
	r := newRig(t)
	r.list(open, 2)
	r.list(closed, 1)
	r.TypedCharacter('c')
	r.press(fyne.KeyRight)
	r.TypedCharacter('u')
	r.ShowWorkspace("ledger")
	r.expect("list ledger []", "reopen 1")

	f := r.forms[github.Issue{Number: 2}.ID()]
	f.Window.Canvas().Focused().(*kit.Select).Choose(1)
	f.Confirm()
	r.expect("close orchard 2 not_planned")
	if !f.Closed() {
		t.Error("the question is still there")
	}
}

func TestARefusedIssueStaysInItsFormAndAFiledOneIsGoneTo(t *testing.T) {
	r := newRig(t)
	r.filter([]string{"bug"})
	r.TypedCharacter('n')
	f := r.forms["orchard"]
	test.Type(f.Window.Canvas().Focused(), "Plums")
	r.fail = errors.New("no route")
	f.Confirm()
	r.expect("list orchard [bug]", "file Plums")

	r.fail = nil
	f.Confirm()
	r.expect("file Plums", "list orchard []")
	r.list(open, 10, 9, 8)
	r.expectOn(9)
}

func TestLabelsAddUpAndEachWorkspaceHasItsOwn(t *testing.T) {
	r := newRig(t)
	choose := func(item int, want string) {
		t.Helper()
		r.TypedCharacter('l')
		r.expect()
		r.menu[item].Run()
		r.expect(want)
	}
	choose(1, "list orchard [bug]")
	choose(2, "list orchard [bug idea]")
	choose(1, "list orchard [idea]")
	r.ShowWorkspace("ledger")
	r.ShowWorkspace("orchard")
	r.press(fyne.KeyEscape)
	r.expect("list ledger []", "list orchard [idea]", "list orchard []")
}

func TestNothingIsFollowedOutOfSight(t *testing.T) {
	r := newRig(t)
	var following []context.Context
	r.follow = func(ctx context.Context, _ int, _ *github.Feed[github.Issue]) { following = append(following, ctx) }
	r.ShowWorkspace("ledger")
	r.SetInSight(false)
	r.ShowWorkspace("orchard")
	if len(following) != 2 || following[open].Err() == nil || following[closed].Err() == nil {
		t.Errorf("it follows %v", following)
	}
}

func TestATitleThatIsTypedAheadReachesItsForm(t *testing.T) {
	r := newRig(t)
	r.list(open, 1)
	for _, letter := range "nPlums" {
		r.TypedCharacter(letter)
	}
	r.expect()
	r.press(fyne.KeyReturn)
	r.expect("file Plums")
}

func TestTheMenuOpensByKey(t *testing.T) {
	r := newRig(t)
	r.TypedCharacter('.')
	if r.menu != nil {
		t.Error("there is a menu of no issue")
	}
	r.list(open, 2, 1)
	r.press(fyne.KeyDown)
	r.TypedCharacter('.')
	r.menu[1].Run()
	r.expect("start 1")
}

func TestAHalfWrittenIssueComesBack(t *testing.T) {
	before, r := newRig(t), newRig(t)
	before.TypedCharacter('n')
	test.Type(before.forms["orchard"].Window.Canvas().Focused(), "Plums")
	r.Drafts = before.Drafts
	r.TypedCharacter('n')
	r.forms["orchard"].Confirm()
	r.expect("file Plums")
}
