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
	"perch/internal/feature/comments"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/ui/diffview"
	"perch/ui/diffview/difftest"
	"perch/ui/kit"
	"perch/ui/review"
)

type rig struct {
	*Panel
	t       *testing.T
	queue   difftest.Queue
	patches map[git.Since]string
	asked   service.ChangesQuery
	err     error
	due     func()
}

func (r *rig) Changes(_ context.Context, c service.ChangesQuery) (git.Changes, error) {
	r.asked = c
	return git.Changes{Branch: "topic", Patch: []byte(r.patches[c.Since])}, r.err
}

func newRig(t *testing.T) *rig {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(kit.Theme{})
	r := &rig{t: t, patches: map[git.Since]string{git.BranchPoint: difftest.Patch("committed", "+a"), git.LastPrompt: difftest.Patch("latest", "+a")}}
	machine, window := api.Unconnected(), app.NewWindow("")
	api.Changes.Handle(machine, r.Changes)
	api.Comments.Handle(machine, func(context.Context, service.Review) ([]comments.Comment, error) { return nil, nil })
	r.Panel = New(t.Context(), Config{
		Config:  review.Config{Config: diffview.Config{Canvas: window.Canvas(), Fonts: difftest.NewFonts(), Async: r.queue.Async}, Machine: machine},
		Session: "s1",
		After: func(_ time.Duration, f func()) func() {
			r.due = f
			return func() { r.due = nil }
		},
	})
	window.SetContent(r.Panel)
	window.Resize(fyne.NewSize(600, 500))
	r.queue.Finish()
	r.SetInSight(true)
	return r
}

func (r *rig) press(key fyne.KeyName) { r.TypedKey(&fyne.KeyEvent{Name: key}) }

func (r *rig) expect(want string) {
	r.t.Helper()
	r.queue.Finish()
	got := r.emptyState.String()
	if r.review.Diff.Visible() {
		got = r.Title() + ": " + r.review.Diff.File()
	}
	if !strings.Contains(got, want) {
		r.t.Errorf("it shows %q, want %q", got, want)
	}
}

func TestThePanelKeepsUpWithTheCheckoutAndItsFaults(t *testing.T) {
	r := newRig(t)
	r.expect("Nothing is uncommitted")
	r.patches[git.LastCommit] = difftest.Patch("edited", "-a", "+b", "+c")
	r.due()
	r.expect("Changes +2 –1: edited")
	shown := r.last.document
	r.due()
	r.queue.Finish()
	if r.last.document != shown {
		t.Error("the same patch was parsed again")
	}
	r.err = errors.New("git is not installed")
	r.due()
	r.expect("Git is not installed")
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

func TestTheKeysChooseWhatIsComparedAndHowMuchContextIsShown(t *testing.T) {
	r := newRig(t)
	r.press(fyne.KeyTab)
	r.press(fyne.KeyTab)
	r.TypedRune('+')
	r.expect("latest")
	if r.asked.Context != 20 || r.since.String() != "Since my last prompt" {
		t.Errorf("it asked for %+v under %q", r.asked, r.since)
	}
}

func TestNothingIsReadOutOfSight(t *testing.T) {
	r := newRig(t)
	r.queue.Finish()
	r.SetInSight(false)
	if r.due != nil || len(r.queue) > 0 {
		t.Error("it reads out of sight")
	}
	r.SetInSight(true)
	r.SetInSight(false)
	if jobs := r.queue.Finish(); jobs != 1 || r.due != nil {
		t.Error("a reading that was on its way led to another")
	}
}
