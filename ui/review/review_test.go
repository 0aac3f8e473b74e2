package review

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/feature/comments"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/ui/diffview"
	"perch/ui/diffview/difftest"
	"perch/ui/kit"
)

type rig struct {
	*View
	t       *testing.T
	queue   difftest.Queue
	saved   []comments.Comment
	refusal error
	log     []string
}

func (r *rig) machine() *api.Client {
	m := api.Unconnected()
	index := func(id string) int {
		return slices.IndexFunc(r.saved, func(c comments.Comment) bool { return c.ID == id })
	}
	api.Comments.Handle(m, func(context.Context, service.Review) ([]comments.Comment, error) { return slices.Clone(r.saved), nil })
	api.AddComment.Handle(m, func(_ context.Context, n service.NewComment) (comments.Comment, error) {
		c := comments.Comment{ID: n.Text, Lines: n.Lines, More: n.More, Text: n.Text}
		if r.refusal == nil {
			r.saved = append(r.saved, c)
		}
		return c, r.refusal
	})
	api.EditComment.Handle(m, func(_ context.Context, c service.CommentChange) error {
		r.saved[index(c.ID)].Text = c.Text
		return nil
	})
	api.RemoveComment.Handle(m, func(_ context.Context, c service.CommentChange) error {
		r.saved = slices.Delete(r.saved, index(c.ID), index(c.ID)+1)
		return nil
	})
	api.SendComments.Handle(m, func(_ context.Context, to service.Review) (agent.Delivery, error) {
		r.log, r.saved = append(r.log, strconv.Itoa(len(r.saved))+" to "+string(to.Session)), nil
		return agent.Delivery{}, nil
	})
	api.StartPull.Handle(m, func(context.Context, service.Numbered) (sessions.Session, error) {
		return sessions.Session{ID: "new"}, nil
	})
	api.SessionFolder.Handle(m, func(context.Context, sessions.ID) (string, error) { return "/top", nil })
	api.OpenEditorAt.Handle(m, func(_ context.Context, at service.Editing) error {
		r.log = append(r.log, at.File+":"+strconv.Itoa(at.Line))
		return nil
	})
	return m
}

func newRig(t *testing.T, review service.Review) *rig {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(kit.Theme{})
	r, window := &rig{t: t}, app.NewWindow("")
	r.View = New(t.Context(), Config{
		Config:  diffview.Config{Canvas: window.Canvas(), Fonts: difftest.NewFonts(), Async: r.queue.Async},
		Machine: r.machine(), TakeKeyboard: window.Canvas().Unfocus,
	})
	window.SetContent(r.Container)
	window.Resize(fyne.NewSize(600, 500))
	r.SetReview(review)
	r.showPatch(" a", "-b", "+c", " d")
	return r
}

func (r *rig) showPatch(lines ...string) {
	d, err := diffview.Read([]byte(difftest.Patch("f", lines...)))
	if err != nil {
		r.t.Fatal(err)
	}
	r.SetDocument(d, r.document != nil)
	r.queue.Finish()
}

// keys types text wherever the keyboard is. A newline is Enter.
func (r *rig) keys(text string) {
	for _, c := range text {
		key, field := map[rune]fyne.KeyName{'\n': fyne.KeyReturn, '↓': fyne.KeyDown, '⌦': fyne.KeyDelete}[c], r.config.Canvas.Focused()
		switch {
		case field != nil && key != "":
			field.TypedKey(&fyne.KeyEvent{Name: key})
		case field != nil:
			field.TypedRune(c)
		case key != "":
			r.TypedKey(key)
		default:
			r.TypedRune(c)
		}
	}
	r.queue.Finish()
}

func (r *rig) wantCards(want ...string) {
	r.t.Helper()
	var got []string
	for _, c := range r.cards {
		got = append(got, c.heading()+": "+c.comment.Text)
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("the comments are %q, want %q", got, want)
	}
}

func TestCommentsAreWrittenEditedAndRemovedByKeys(t *testing.T) {
	r := newRig(t, service.Review{Session: "s"})
	r.keys("vcKeep\n")
	r.keys("v↓cWhy\n")
	r.wantCards("Line 2, removed: Keep", "Line 2: Why")
	if first, second := r.cards[0], r.cards[1]; second.Position().Y <= first.Position().Y+first.Size().Height {
		t.Errorf("the comments overlap, at %v and %v", first.Position(), second.Position())
	}
	r.keys("]⌦")
	r.keys("]\n not?\n")
	r.wantCards("Line 2: Why not?")

	r.saved[0].Outdated = true
	r.Reload()
	r.queue.Finish()
	r.wantCards("Out of date · f:2: Why not?")
}

func TestACommentThatIsNotSavedKeepsItsTextAndIsNotSentWithout(t *testing.T) {
	r := newRig(t, service.Review{Session: "s"})
	r.refusal = errors.New("the disk is full")
	r.keys("vcPrecious")
	r.send()
	r.queue.Finish()
	if !r.HasKeyboard() || r.writing.field.Text != "Precious" || !strings.Contains(r.footer.hint.String(), "disk is full") || len(r.log) > 0 {
		t.Fatalf("it says %q, and did %q", r.footer.hint, r.log)
	}
	r.refusal = nil
	r.send()
	r.send()
	r.queue.Finish()
	if !slices.Equal(r.log, []string{"1 to s"}) {
		t.Errorf("it sent %q", r.log)
	}
	r.wantCards()
}

func TestSentGoesOnceTheFilesChange(t *testing.T) {
	r := newRig(t, service.Review{Session: "s"})
	r.keys("vcWhy?\n")
	r.send()
	r.queue.Finish()
	sent := r.footer.hint.String()
	r.showPatch(" a", "-b", "+e", " d")
	if now := r.footer.hint.String(); sent != "Sent" || now == sent {
		t.Errorf("the footer said %q, and then %q", sent, now)
	}
}

func TestASelectionFollowsItsLinesToTheEditor(t *testing.T) {
	r := newRig(t, service.Review{Session: "s"})
	r.keys("v↓")
	r.showPatch("+new", " a", "-b", "+c", " d")
	r.keys("e")
	if !slices.Equal(r.log, []string{"/top/f:3"}) {
		t.Errorf("it opened %q", r.log)
	}
	r.showPatch("+new", " a", "-b", "+other", " d")
	if lines := r.Diff.Selection(); len(lines) > 0 {
		t.Errorf("other lines are selected: %v", lines)
	}
}

type linePointer interface {
	desktop.Mouseable
	fyne.Draggable
}

func TestACommentCoversEveryHunkOfItsSelection(t *testing.T) {
	r := newRig(t, service.Review{Session: "s"})
	d, err := diffview.Read([]byte("diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1,0 +2 @@\n+a\n@@ -8,0 +10 @@\n+b\n"))
	if err != nil {
		t.Fatal(err)
	}
	r.SetDocument(d, false)
	for _, o := range test.LaidOutObjects(r.Diff) {
		if lines, ok := o.(linePointer); ok && o.Size().Width > 300 {
			lines.MouseDown(&desktop.MouseEvent{Button: desktop.MouseButtonPrimary})
			lines.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(0, 200)}})
		}
	}
	r.keys("cBoth\n")
	r.wantCards("f:2, f:10: Both")
}

func TestCommentsCanBeReadAndRemovedWithNoDiff(t *testing.T) {
	r := newRig(t, service.Review{Session: "s"})
	r.keys("v↓cWhy\n")
	r.SetDocument(&diffview.Document{}, true)
	r.wantCards("f:2: Why")
	if card := r.cards[0]; !slices.Contains(r.stack.Area.Objects, fyne.CanvasObject(card)) || r.stack.Size().Height < card.Size().Height {
		t.Errorf("the comment is out of sight, in %v", r.stack.Size())
	}
	r.keys("]⌦")
	r.wantCards()
}

func TestAHalfWrittenCommentIsBackInTheNextView(t *testing.T) {
	first := newRig(t, service.Review{Session: "s"})
	first.keys("v↓cWh")
	next := newRig(t, service.Review{Session: "s"})
	next.config.Drafts = first.config.Drafts
	next.SetDocument(next.document, false)
	next.keys("\ny\n")
	next.wantCards("Line 2: Why")
	if left := next.config.Drafts.List().Get().Drafts; len(left) > 0 {
		t.Errorf("it is still a draft: %+v", left)
	}
}

func TestAPullRequestWithNoSessionGetsOneForItsComments(t *testing.T) {
	r := newRig(t, service.Review{Pull: &service.PullVersion{}})
	r.keys("vcWhy\n")
	test.Tap(r.footer.send)
	r.queue.Finish()
	if !slices.Equal(r.log, []string{"1 to new"}) {
		t.Errorf("it sent %q", r.log)
	}
}
