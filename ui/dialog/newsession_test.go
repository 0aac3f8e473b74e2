package dialog

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/base/plain"
	"perch/internal/feature/drafts"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/ui/kit"
)

// launcher is a NewSession on a machine with the repositories orchard and lantern, and the plain folder notes.
// The machine answers only when the test settles, so every key is typed ahead of it.
type launcher struct {
	*NewSession
	t         *testing.T
	saved     latest.Value[settings.Settings]
	slow      []func() func()
	refusal   error
	starts    []service.Start
	opened    int
	installed []agent.Kind
}

func newLauncher(t *testing.T) *launcher {
	l := &launcher{t: t}
	l.NewSession = &NewSession{
		App: test.NewTempApp(t), Machine: fakeMachine(), Home: t.TempDir(), Settings: &l.saved, Drafts: &drafts.Store{},
		Async: func(work func() func()) { l.slow = append(l.slow, work) },
		Remember: func(n settings.NewSession) {
			l.saved.Set(settings.Settings{NewSession: n, RecentFolders: l.saved.Get().RecentFolders})
		},
		Started: func(sessions.ID) { l.opened++ },
	}
	l.After = func(_ time.Duration, f func()) func() {
		l.Async(func() func() { return f })
		return func() {}
	}
	for _, name := range []string{"orchard", "lantern", "notes"} {
		if err := os.Mkdir(l.in(name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	m := l.Machine
	m.Workspaces = latest.Of([]workspace.Workspace{{ID: "o", Name: "Orchard", Dir: l.in("orchard")}})
	m.Sessions = latest.Of([]sessions.Session{{ID: "busy", Name: "Ledger"}})
	api.PlanStart.Handle(m, l.plan)
	api.FindRepositories.Handle(m, func(_ context.Context, text string) ([]string, error) {
		return slices.DeleteFunc([]string{l.in("lantern"), l.in("orchard")}, func(dir string) bool { return !strings.Contains(filepath.Base(dir), text) }), nil
	})
	api.PastConversations.Handle(m, func(context.Context, string) ([]agent.Conversation, error) {
		return []agent.Conversation{{ID: "new", Title: "Trim the wick"}, {ID: "old", Title: "Polish the glass"}}, nil
	})
	api.New.Handle(m, func(_ context.Context, start service.Start) (sessions.Session, error) {
		l.starts = append(l.starts, start)
		return sessions.Session{}, l.refusal
	})
	return l
}

func (l *launcher) in(name string) string { return filepath.Join(l.Home, name) }

func (l *launcher) plan(_ context.Context, q service.PlanQuery) (service.StartPlan, error) {
	if err := persist.CheckFolder(q.Dir); err != nil || q.Dir == l.in("notes") {
		return service.StartPlan{Dir: q.Dir}, err
	}
	return service.StartPlan{
		Dir: q.Dir, Agents: l.installed, Repository: true, Base: "main", Branch: worktree.BranchName(q.Task) + "-2", Others: []sessions.ID{"busy"},
		Branches: []git.Branch{{Name: "main", Checkout: q.Dir}, {Name: "develop"}, {Name: "dev"}}, Copies: []string{".env"}, Setup: "npm ci",
	}, nil
}

func (l *launcher) settle() {
	for ; len(l.slow) > 0; l.slow = l.slow[1:] {
		l.slow[0]()()
	}
}

// do gives the window a key, a shortcut or text for each step. A nil one waits for the machine, as the end does.
func (l *launcher) do(steps ...any) {
	if l.open == nil {
		l.Show(l.t.Context(), settings.Place{})
	}
	w := l.open.window
	for _, step := range steps {
		switch step := step.(type) {
		case fyne.KeyName:
			press(w, step)
		case fyne.Shortcut:
			w.Canvas().Focused().(fyne.Shortcutable).TypedShortcut(step)
		case string:
			for _, r := range step {
				w.Canvas().Focused().TypedRune(r)
			}
		default:
			l.settle()
		}
	}
	l.settle()
}

// started describes the last start.
func (l *launcher) started() string {
	if len(l.starts) == 0 {
		return "nothing"
	}
	s := l.starts[len(l.starts)-1]
	words := append([]string{s.Workspace, filepath.Base(s.Dir), s.Prompt, s.Conversation}, s.Args...)
	if s.NewWorktree {
		words = append(words, "new worktree")
	}
	if s.Worktree.Base != "" {
		words = append(words, "from "+s.Worktree.Base)
	}
	if s.Worktree.Branch != "" {
		words = append(words, "on "+s.Worktree.Branch)
	}
	return plain.Join(words...)
}

const enter, down, tab, escape = fyne.KeyReturn, fyne.KeyDown, fyne.KeyTab, fyne.KeyEscape

var places, branches, past = kit.Chord(fyne.KeyO), kit.Chord(fyne.KeyB), kit.Chord(fyne.KeyR)

func TestStartingATask(t *testing.T) {
	for name, c := range map[string]struct {
		steps      []any
		want, next string // next is what the task "Again" then starts
	}{
		"in a new worktree":       {[]any{"Prune ", enter, enter}, "o · orchard · Prune · new worktree", "o · orchard · Again · new worktree"},
		"with no task":            {[]any{enter}, "o · orchard · new worktree", ""},
		"in the folder itself":    {[]any{"Prune", nil, branches, down, enter, enter}, "o · orchard · Prune", "o · orchard · Again"},
		"from another base":       {[]any{branches, "dev", enter, nil, enter}, "o · orchard · new worktree · from dev", "o · orchard · Again · new worktree · from dev"},
		"on an existing branch":   {[]any{nil, branches, "dev", down, enter, enter}, "o · orchard · on dev", "o · orchard · Again · new worktree"},
		"on a named branch":       {[]any{nil, branches, "pears ", enter, enter}, "o · orchard · on pears", ""},
		"in a found repository":   {[]any{places, "lant", enter, nil, "Trim", enter}, "lantern · Trim · new worktree", "lantern · Again · new worktree"},
		"in a typed folder":       {[]any{places, "~/notes", enter, nil, "Sort", enter}, "notes · Sort", "notes · Again"},
		"a past conversation":     {[]any{"Keep ", past, "glass", enter}, "o · orchard · old", "o · orchard · Keep Again · new worktree"},
		"not after Esc in a list": {[]any{places, "lant", nil, escape, enter}, "o · orchard · new worktree", ""},
		"with a model and a mode": {
			[]any{nil, tab, tab, tab, " s", enter, tab, tab, tab, tab, down, down, enter, enter},
			"o · orchard · --model · sonnet · --permission-mode · plan · new worktree",
			"o · orchard · Again · --model · sonnet · --permission-mode · plan · new worktree",
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLauncher(t)
			l.do(c.steps...)
			if got := l.started(); got != c.want || len(l.starts) != 1 || l.opened != 1 || l.open != nil {
				t.Fatalf("%d started, the last %q, want %q; %d opened; the window closed: %t", len(l.starts), got, c.want, l.opened, l.open == nil)
			}
			if l.do("Again", enter); c.next != "" && l.started() != c.next {
				t.Errorf("then started %q, want %q", l.started(), c.next)
			}
		})
	}
}

func TestATaskAndItsChoicesSurviveEscAndAFailure(t *testing.T) {
	l := newLauncher(t)
	l.do(places, "lant", enter, nil, branches, "wick", enter, "Trim", escape)
	l.refusal = errors.New("the disk is full")
	l.do(" it", nil, enter, escape)
	if l.open == nil || !strings.Contains(l.open.summary.failure.text, "the disk is full") {
		t.Fatal("the window did not come back and say why")
	}
	l.refusal = nil
	l.do(escape)
	l.do(enter)
	if got, want := l.started(), "lantern · Trim it · on wick"; got != want || len(l.Drafts.List().Get().Drafts) > 0 {
		t.Errorf("started %q, want %q; drafts left: %v", got, want, l.Drafts.List().Get())
	}
}

func TestTheSummarySaysWhatEnterWouldDo(t *testing.T) {
	l := newLauncher(t)
	l.do("Prune the pears")
	if got, want := l.open.preview(), (preview{lead: "On the branch ", subject: "prune-the-pears-2", rest: " · copies .env · runs npm ci first"}); got != want {
		t.Errorf("it says %+v", got)
	}
	l.do(branches, down, enter)
	if got := l.open.preview(); got.subject != filepath.Join("~", "orchard") || !strings.HasPrefix(got.warning, "“Ledger” works here too") {
		t.Errorf("in the folder it says %+v", got)
	}
}

func TestWhatHasGoneIsNotOfferedAgain(t *testing.T) {
	l := newLauncher(t)
	l.saved.Set(settings.Settings{NewSession: settings.NewSession{Model: "retired", Places: []settings.Place{
		{Workspace: "removed", Dir: l.in("deleted")}, {Dir: l.in("lantern"), Checkout: settings.Checkout{Base: "merged"}},
	}}})
	if l.do(enter); l.started() != "lantern · new worktree" {
		t.Errorf("started %q", l.started())
	}
}

func TestTheFirstTaskAsksForItsFolder(t *testing.T) {
	l := newLauncher(t)
	l.Machine.Workspaces = latest.Of([]workspace.Workspace{})
	l.do("Trim", enter, nil, "lant", enter)
	if l.started() != "nothing" {
		t.Fatalf("started %q before the summary could be read", l.started())
	}
	if l.do(enter); l.started() != "lantern · Trim · new worktree" {
		t.Errorf("started %q", l.started())
	}
}

func TestAnotherAgentHasItsOwnModesAndIsRememberedWhileItIsInstalled(t *testing.T) {
	l := newLauncher(t)
	l.installed = []agent.Kind{"claude", "codex"}
	want := func(kind agent.Kind, args string) {
		t.Helper()
		if s := l.starts[len(l.starts)-1]; s.Kind != kind || strings.Join(s.Args, " ") != args {
			t.Fatalf("started %s with %q", s.Kind, s.Args)
		}
	}
	const readOnly = "--sandbox read-only --ask-for-approval on-request"
	l.do(nil, tab, tab, tab, down, down, enter, tab, tab, tab, tab, down, down, enter, enter)
	want("codex", readOnly)
	l.do(enter)
	want("codex", readOnly)
	l.installed = l.installed[:1]
	l.do(enter)
	want("claude", "")
}
