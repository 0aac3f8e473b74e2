package changes

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/ui/diffview/difftest"
	"perch/ui/kit"
)

type rig struct {
	*window
	t       *testing.T
	windows *Windows
	queue   difftest.Queue
	patches map[git.Since]string
	err     error
	due     func()
}

func (r *rig) Changes(_ context.Context, c service.ChangesQuery) (git.Changes, error) {
	return git.Changes{Branch: "topic", Patch: []byte(r.patches[c.Since])}, r.err
}

func newRig(t *testing.T) *rig {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(kit.Theme{})
	r := &rig{t: t, patches: map[git.Since]string{git.BranchPoint: difftest.Patch("committed", "+a")}}
	machine := api.Unconnected()
	api.Changes.Handle(machine, r.Changes)
	r.windows = New(t.Context(), Config{App: app, Machine: machine, Fonts: difftest.NewFonts(), Async: r.queue.Async,
		After: func(_ time.Duration, f func()) func() {
			r.due = f
			return func() { r.due = nil }
		},
	})
	ctx, stop := context.WithCancel(t.Context())
	r.window = r.windows.create(ctx, "s1", git.LastCommit, stop)
	return r
}

func (r *rig) press(key fyne.KeyName) { r.TypedKey(&fyne.KeyEvent{Name: key}) }

func (r *rig) expect(want string) {
	r.t.Helper()
	r.queue.Finish()
	got := r.emptyState.String()
	if r.view.Visible() {
		got = r.summary.String() + ": " + r.view.File()
	}
	if !strings.Contains(got, want) {
		r.t.Errorf("it shows %q, want %q", got, want)
	}
}

func TestTheWindowKeepsUpWithTheCheckoutAndItsFaults(t *testing.T) {
	r := newRig(t)
	r.expect("Nothing is uncommitted")
	r.patches[git.LastCommit] = difftest.Patch("edited", "-a", "+b", "+c")
	r.due()
	r.expect("topic · 1 file · +2 −1: edited")
	shown := r.last.document
	r.due()
	r.queue.Finish()
	if r.last.document != shown {
		t.Error("the same patch was read again, which drops the selection")
	}
	r.err = errors.New("git is not installed")
	r.due()
	r.expect("git is not installed")
	r.err = nil
	r.press(fyne.KeyReturn)
	r.expect("edited")
}

func TestASlowReadingNeverShowsUnderTheOtherHeading(t *testing.T) {
	r := newRig(t)
	r.press(fyne.KeyTab)
	r.queue[0], r.queue[1] = r.queue[1], r.queue[0]
	r.expect("committed")
}

func TestNothingIsReadWhileMinimisedOrOnceTheSessionIsClosed(t *testing.T) {
	r := newRig(t)
	r.queue.Finish()
	r.setMinimised(true)
	if r.due != nil || len(r.queue) > 0 {
		t.Error("it reads while minimised")
	}
	r.setMinimised(false)
	r.follow(nil)
	if jobs := r.queue.Finish(); jobs != 1 || r.due != nil || len(r.windows.open) > 0 {
		t.Error("it outlives its session")
	}
}
