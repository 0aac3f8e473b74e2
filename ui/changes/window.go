package changes

import (
	"bytes"
	"context"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/ui/diffview"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/present"
)

const (
	headerHeight = 44
	// Nothing reports an edit made outside a session, so the checkout is polled, at an
	// interval of at least pollFactor times as long as a read takes.
	minPollInterval = 2 * time.Second
	pollFactor      = 20
)

// result is the outcome of one read of the checkout.
type result struct {
	git.Changes
	document *diffview.Document
	err      error
}

// window is one session's changes.
type window struct {
	widget.BaseWidget
	config  Config
	ctx     context.Context
	session sessions.ID
	fyne    fyne.Window

	since git.Since
	last  result
	// cancel ends the reading that is on its way.
	cancel    context.CancelFunc
	timer     kit.Timer
	minimised bool

	uncommitted, branch *kit.Segment
	summary             *kit.Text
	view                *diffview.View
	emptyState          *kit.EmptyState
}

func newWindow(ctx context.Context, config Config, id sessions.ID) *window {
	w := &window{
		config: config, ctx: ctx, session: id, fyne: config.App.NewWindow("Changes"), cancel: func() {}, timer: kit.Timer{After: config.After},
		summary: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted), emptyState: kit.NewEmptyState(),
	}
	w.uncommitted = kit.NewSegment("Uncommitted", func() { w.setView(git.LastCommit) })
	w.branch = kit.NewSegment("Branch", func() { w.setView(git.BranchPoint) })
	w.view = diffview.New(diffview.Config{Canvas: w.fyne.Canvas(), Clipboard: config.App.Clipboard(), Fonts: config.Fonts, Async: config.Async})
	w.ExtendBaseWidget(w)
	return w
}

// follow keeps the session's name in the title, and closes the window with the session.
func (w *window) follow(list []sessions.Session) {
	if s, listed := sessions.ByID(list, w.session); !listed {
		w.fyne.Close()
	} else if title := "Changes in " + present.ShortName(s) + " - Perch"; title != w.fyne.Title() {
		w.fyne.SetTitle(title)
	}
}

func (w *window) setView(since git.Since) {
	if since != w.since {
		w.since, w.last = since, result{}
	}
	w.draw()
	w.read()
}

func (w *window) toggleView() {
	if w.since == git.LastCommit {
		w.setView(git.BranchPoint)
	} else {
		w.setView(git.LastCommit)
	}
}

func (w *window) setMinimised(minimised bool) {
	if w.minimised != minimised {
		w.minimised = minimised
		w.read()
	}
}

// read starts a reading in place of any other, unless there is nobody to see it.
func (w *window) read() {
	w.cancel()
	w.timer.Stop()
	if w.minimised {
		return
	}
	ctx, abandon := context.WithCancel(w.ctx)
	w.cancel = abandon
	since, next := w.since, w.last
	w.config.Async(func() func() {
		began, before := time.Now(), next.Patch
		next.Changes, next.err = api.Changes.Call(ctx, w.config.Machine, service.ChangesQuery{Session: w.session, Since: since})
		if next.err != nil {
			next.document = nil
		} else if next.document == nil || !bytes.Equal(before, next.Patch) {
			next.document, next.err = diffview.Read(next.Patch)
		}
		rest := max(minPollInterval, pollFactor*time.Since(began))
		return func() {
			if ctx.Err() == nil {
				w.showResult(next)
				w.timer.Start(rest, w.read)
			}
		}
	})
}

func (w *window) showResult(next result) {
	switch {
	case next.document == nil || next.document == w.last.document:
	case w.last.document == nil:
		w.view.Open(next.document)
	default:
		w.view.Update(next.document)
	}
	w.last = next
	w.draw()
}

func (w *window) draw() {
	w.uncommitted.Set("Uncommitted", w.since == git.LastCommit)
	w.branch.Set("Branch", w.since == git.BranchPoint)
	r, facts := w.last, []string{w.last.Branch}
	full := r.document != nil && len(r.document.Files) > 0
	switch {
	case r.err != nil:
		w.emptyState.Set(glyph.Warning, "The changes cannot be read", plain.Line(r.err.Error(), 400), kit.Command{Label: "Try again", Run: w.read})
	case r.document == nil:
		w.emptyState.Set(glyph.None, "", "Reading the changes…")
	case full:
		facts = append(facts, r.document.Summary())
	case r.LeftOut > 0:
		w.emptyState.Set(glyph.Branch, "No changes that can be shown", "")
	case w.since == git.LastCommit:
		w.emptyState.Set(glyph.Branch, "Nothing is uncommitted", "Edits show here as they are made.", kit.Command{Label: "Show the branch", Run: w.toggleView})
	default:
		w.emptyState.Set(glyph.Branch, "No changes on this branch", "It has nothing that the default branch lacks. Edits show here as they are made.")
	}
	if r.LeftOut > 0 {
		facts = append(facts, present.Plural(r.LeftOut, "untracked file")+" left out as too large, too many or unreadable")
	}
	w.summary.Set(strings.Join(facts, " · "), kit.Muted)
	kit.SetVisible(w, w.view, full)
	kit.SetVisible(w, w.emptyState.Container, !full)
}

// The window holds the keyboard, so that it gets Tab and every shortcut.
func (*window) FocusGained()     {}
func (*window) FocusLost()       {}
func (*window) TypedRune(rune)   {}
func (*window) AcceptsTab() bool { return true }

func (w *window) TypedKey(e *fyne.KeyEvent) {
	switch {
	case w.view.Visible() && w.view.TypedKey(e.Name):
	case w.emptyState.Visible() && w.emptyState.TypedKey(e.Name):
	case e.Name == fyne.KeyTab:
		w.toggleView()
	case e.Name == fyne.KeyEscape:
		w.fyne.Close()
	}
}

func (w *window) TypedShortcut(s fyne.Shortcut) {
	if named, ok := s.(fyne.KeyboardShortcut); ok {
		own := append(w.view.Commands(), kit.Command{Label: "Switch between uncommitted and branch", Detail: "Tab", Run: w.toggleView}, kit.Closing(w.fyne))
		table := w.config.Table(palette.Origin{Canvas: w.fyne.Canvas(), Session: w.session, Own: own})
		table.Press(&desktop.CustomShortcut{KeyName: named.Key(), Modifier: named.Mod()})
	}
}

func (w *window) CreateRenderer() fyne.WidgetRenderer {
	rule := kit.NewBox(kit.Line, 0)
	parts := []fyne.CanvasObject{w.uncommitted, w.branch, w.summary, rule, w.view, w.emptyState.Container}
	return &kit.Parts{Of: parts, Min: fyne.NewSize(420, 260), Place: func(size fyne.Size) {
		const space = 8
		x := float32(5)
		for _, s := range []*kit.Segment{w.uncommitted, w.branch} {
			kit.Put(s, x, space, s.Width(), kit.ButtonHeight)
			x += s.Width() + 2
		}
		kit.Put(w.summary, x+2*space, space, size.Width-x-3*space, kit.ButtonHeight)
		kit.Put(rule, 0, headerHeight-1, size.Width, 1)
		kit.Put(w.view, 0, headerHeight, size.Width, size.Height-headerHeight)
		kit.Put(w.emptyState.Container, 0, headerHeight, size.Width, size.Height-headerHeight)
	}}
}
