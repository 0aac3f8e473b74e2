// Package changes is the tab of a session's side panel where its changes are reviewed. It is for the UI thread only.
package changes

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/ui/diffview"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
	"perch/ui/review"
)

const (
	headerHeight, noteHeight = 38, 26
	// Nothing reports an edit made outside a session, so while the panel is in sight the checkout
	// is polled, at an interval of at least pollFactor times as long as a read takes.
	minPollInterval = 2 * time.Second
	pollFactor      = 20
)

// Config is what a panel needs of its view. Its own TakeKeyboard is filled in.
type Config struct {
	review.Config
	Session sessions.ID
	// Leave gives the keyboard back to the terminal.
	Leave func()
	// Focused is notified when the panel takes the keyboard, and Retitled, if set, when its Title changes.
	Focused, Retitled func()
	// After is the wall clock unless it is set.
	After kit.After
}

// result is the outcome of one read of the checkout.
type result struct {
	git.Changes
	document *diffview.Document
	err      error
}

// Panel is one session's changes.
type Panel struct {
	widget.BaseWidget
	config Config
	ctx    context.Context

	last result
	// cancel ends the reading that is on its way.
	cancel  context.CancelFunc
	timer   kit.Timer
	inSight bool
	title   string
	// left and right are the room that the header leaves for its owner.
	left, right float32

	header, ground, rule *kit.Box
	// The options of since are in the order of git.Since.
	since      *kit.Select
	note       *kit.Text
	review     *review.View
	emptyState *kit.EmptyState
}

// New returns a panel that is out of sight. It lasts until ctx ends.
func New(ctx context.Context, config Config) *Panel {
	p := &Panel{
		config: config, ctx: ctx, cancel: func() {}, timer: kit.Timer{After: config.After}, emptyState: kit.NewEmptyState(),
		header: kit.NewBox(kit.Tile, 0), ground: kit.NewBox(kit.Terminal, 0), rule: kit.NewBox(kit.Line, 0),
		note: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
	}
	p.since = kit.NewSelect([]string{"Uncommitted", "Whole branch", "Since my last prompt"}, 0, func(fyne.KeyName) bool { return false })
	p.since.OnClosed, p.since.OnChanged = p.TakeKeyboard, func() {
		p.last = result{}
		p.draw()
		p.read()
	}
	config.TakeKeyboard, config.NoDiff = p.TakeKeyboard, p.emptyState.Container
	p.review = review.New(ctx, config.Config)
	p.review.Context.OnChanged = p.read
	p.review.SetReview(service.Review{Session: config.Session})
	p.ExtendBaseWidget(p)
	return p
}

func (p *Panel) query() service.ChangesQuery {
	return service.ChangesQuery{Session: p.config.Session, Since: git.Since(p.since.Chosen()), Context: p.review.Context.Lines()}
}

// FollowFonts draws the diff again as fonts arrive, until ctx ends. It is for a goroutine of its own.
func (p *Panel) FollowFonts(ctx context.Context) { p.review.Diff.FollowFonts(ctx) }

// SetSince chooses what the changes are taken from.
func (p *Panel) SetSince(since git.Since) {
	if since != p.query().Since {
		p.since.Choose(int(since))
	}
}

// SetInSight starts or stops reading the checkout. Going out of sight saves a comment that is being written.
func (p *Panel) SetInSight(inSight bool) {
	if p.inSight == inSight {
		return
	}
	p.inSight = inSight
	if !inSight {
		p.review.Finish()
	}
	p.draw()
	p.read()
}

// Title is for the panel's tab.
func (p *Panel) Title() string { return p.title }

// SetInsets leaves room at the ends of the header.
func (p *Panel) SetInsets(left, right float32) {
	p.left, p.right = left, right
	p.place(p.Size())
}

// TakeKeyboard sends the keys to the panel.
func (p *Panel) TakeKeyboard() { p.config.Canvas.Focus(p) }

// HasKeyboard reports whether the keys go to the panel, or to a comment in it.
func (p *Panel) HasKeyboard() bool { return p.config.Canvas.Focused() == p || p.review.HasKeyboard() }

// read starts a reading in place of any other, unless there is nobody to see it.
func (p *Panel) read() {
	p.cancel()
	p.timer.Stop()
	if !p.inSight {
		return
	}
	ctx, abandon := context.WithCancel(p.ctx)
	p.cancel = abandon
	query, next := p.query(), p.last
	p.config.Async(func() func() {
		began, before := time.Now(), next.Patch
		next.Changes, next.err = api.Changes.Call(ctx, p.config.Machine, query)
		if next.err != nil {
			next.document = nil
		} else if next.document == nil || !bytes.Equal(before, next.Patch) {
			next.document, next.err = diffview.Read(next.Patch)
		}
		rest := max(minPollInterval, pollFactor*time.Since(began))
		return func() {
			if ctx.Err() == nil {
				p.review.SetDocument(next.document, p.last.document != nil)
				p.review.Reload()
				p.last = next
				p.draw()
				p.timer.Start(rest, p.read)
			}
		}
	})
}

func (p *Panel) draw() {
	r, title := p.last, "Changes"
	full := r.document != nil && len(r.document.Files) > 0
	showBranch := kit.Command{Label: "Show the whole branch", Run: func() { p.SetSince(git.BranchPoint) }}
	switch since := p.query().Since; {
	case r.err != nil:
		p.emptyState.Set(glyph.Warning, "The changes cannot be read", plain.Sentence(plain.Line(r.err.Error(), 400)), kit.Command{Label: "Try again", Run: p.read})
	case r.document == nil:
		p.emptyState.Set(glyph.None, "", "Reading the changes…")
	case full:
		title = strings.TrimSpace(title + " " + r.document.Counts())
	case r.LeftOut > 0:
		p.emptyState.Set(glyph.Branch, "No changes that can be shown", "")
	case since == git.LastCommit:
		p.emptyState.Set(glyph.Branch, "Nothing is uncommitted", "Edits show here as they are made.", showBranch)
	case since == git.BranchPoint:
		p.emptyState.Set(glyph.Branch, "No changes on this branch", "It has nothing that its base lacks. Edits show here as they are made.")
	default:
		p.emptyState.Set(glyph.Branch, "No changes since your last prompt", "Edits show here as they are made.", showBranch)
	}
	p.review.SetDocument(r.document, true)
	retitled := title != p.title
	p.title = title
	if retitled && p.config.Retitled != nil {
		p.config.Retitled()
	}
	p.note.Set(present.Plural(r.LeftOut, "untracked file")+" left out as too large, too many or unreadable", kit.Muted)
	kit.SetVisible(p, p.note, r.LeftOut > 0)
	kit.SetVisible(p, p.emptyState.Container, !full)
	p.place(p.Size())
}

func (p *Panel) nextSince() { p.since.OnKey(fyne.KeyRight) }

// Commands are for a palette and for their shortcuts, while the panel has the keyboard.
func (p *Panel) Commands() kit.Commands {
	return slices.Concat(p.review.Commands(), kit.Commands{
		{Label: "Switch between uncommitted, branch and last prompt", Detail: "Tab", Run: p.nextSince},
	})
}

// FocusGained implements fyne.Focusable.
func (p *Panel) FocusGained() {
	p.rule.SetFill(kit.Idle)
	p.config.Focused()
}

// FocusLost implements fyne.Focusable.
func (p *Panel) FocusLost() { p.rule.SetFill(kit.Line) }

// AcceptsTab implements fyne.Tabbable.
func (*Panel) AcceptsTab() bool { return true }

// TypedRune implements fyne.Focusable.
func (p *Panel) TypedRune(r rune) { p.review.TypedRune(r) }

// TypedKey implements fyne.Focusable.
func (p *Panel) TypedKey(e *fyne.KeyEvent) {
	switch {
	case p.review.TypedKey(e.Name):
	case p.emptyState.Visible() && p.emptyState.TypedKey(e.Name):
	case e.Name == fyne.KeyTab:
		p.nextSince()
	case e.Name == fyne.KeyEscape:
		p.config.Leave()
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (p *Panel) TypedShortcut(s fyne.Shortcut) { p.config.Table().PressShortcut(s) }

func (p *Panel) place(size fyne.Size) {
	const space, y, side = 5, (headerHeight - kit.ButtonHeight) / 2, kit.ButtonHeight
	right := size.Width - p.right - space
	// What does not fit is all cut in proportion.
	scale := min((right-p.left-space)/(p.since.Width()+p.review.Context.Width()), 1)
	for _, s := range []*kit.Select{p.since, p.review.Context.Select} {
		width := float32(int(s.Width() * scale))
		kit.Put(s, right-width, y, width, side)
		right -= width + space
	}
	top := float32(headerHeight)
	if p.note.Visible() {
		kit.Put(p.note, 12, top, size.Width-12, noteHeight)
		top += noteHeight
	}
	kit.Put(p.header, 0, 0, size.Width, top)
	kit.Put(p.rule, 0, 0, 1, size.Height)
	kit.Put(p.review.Container, 1, top, size.Width-1, size.Height-top)
	kit.Put(p.ground, 0, top, size.Width, size.Height-top)
}

// CreateRenderer implements fyne.Widget.
func (p *Panel) CreateRenderer() fyne.WidgetRenderer {
	parts := []fyne.CanvasObject{p.ground, p.header, p.review.Context.Select, p.since, p.note, p.review.Container, p.rule}
	return &kit.Parts{Of: parts, Place: p.place}
}
