// Package transcript shows a conversation: as the History tab of a session's side panel, and in a
// window of its own if no session has it. It is for the UI thread only.
package transcript

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/service"
	"perch/sessions/history"
	"perch/sessions/search"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/markdown"
)

const (
	headerHeight, findHeight, footerHeight = 38, 34, 44
	space, inset                           = 5, 12
)

// Config is what a panel needs of its window.
type Config struct {
	Machine      *api.Client
	Conversation service.ConversationRef
	Canvas       fyne.Canvas
	Clipboard    fyne.Clipboard
	// Do is kit.Do outside tests.
	Do func(func())
	// Table is every command that a key can give there.
	Table    func() kit.Commands
	OpenLink func(url string)
	// Resume is for Enter, and Leave for Esc.
	Resume, Leave func()
	// Focused is notified when the panel takes the keyboard, and FindEnded when the user closes the find bar.
	Focused, FindEnded func()
	// FindOnScreen marks a phrase in the session's terminal, and returns how often it is there.
	FindOnScreen func(phrase string) int
}

// Panel is one conversation.
type Panel struct {
	widget.BaseWidget
	config Config
	// ctx lasts while the panel is active, and life for as long as it can be.
	ctx, life context.Context
	stop      context.CancelFunc

	// state is nil until it is known.
	state   *service.HistoryState
	pages   pages
	failure string
	// cancelRead is set while a page is on its way.
	cancelRead context.CancelFunc
	unfolded   bool

	// right is the room that the header leaves for its owner.
	right                        float32
	header, footer, ground, rule *kit.Box
	tools                        *kit.Segment
	search                       *kit.IconButton
	find                         *findBar
	thread                       *markdown.Thread
	emptyState                   *kit.EmptyState
	latest, resume               *kit.Button
	resumeNote                   *kit.Text
}

// New returns a panel that is not active. It lasts until ctx ends.
func New(ctx context.Context, config Config) *Panel {
	p := &Panel{
		config: config, life: ctx, thread: markdown.NewThread(config.OpenLink), emptyState: kit.NewEmptyState(),
		header: kit.NewBox(kit.Tile, 0), footer: kit.NewBox(kit.Tile, 0), ground: kit.NewBox(kit.Terminal, 0), rule: kit.NewBox(kit.Line, 0),
		resume: kit.NewButton("Resume", config.Resume), resumeNote: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
	}
	p.ctx, p.stop = context.WithCancel(ctx)
	p.stop()
	p.tools, p.search = kit.NewSegment("Unfold tools", p.toggleTools), kit.NewIconButton(glyph.Search, p.Find).WithHint("Find")
	p.find, p.latest = newFindBar(p), kit.NewButton("Go to the latest", p.showEnd)
	p.thread.OnScrolled, p.thread.OnPress = p.scrolled, p.TakeKeyboard
	p.resume.SetPrimary(true)
	p.ExtendBaseWidget(p)
	p.SetFooter("", false)
	return p
}

// SetFooter says what Resume would do, and whether to have a button for it. With no note there is no footer.
func (p *Panel) SetFooter(note string, button bool) {
	p.resumeNote.Set(note, kit.Muted)
	kit.SetVisible(p, p.footer, note != "")
	kit.SetVisible(p, p.resumeNote, note != "")
	kit.SetVisible(p, p.resume, note != "" && button)
	p.place(p.Size())
}

// SetInsets leaves room at the ends of the header.
func (p *Panel) SetInsets(_, right float32) {
	p.right = right
	p.place(p.Size())
}

// Find opens the find bar, and gives it the keyboard.
func (p *Panel) Find() {
	if !p.find.Visible() {
		p.showFindBar()
		p.find.search()
	}
	p.config.Focused()
	p.config.Canvas.Focus(p.find.field)
	p.find.field.TypedShortcut(&fyne.ShortcutSelectAll{})
}

// Recount is for when the session's terminal has changed.
func (p *Panel) Recount() { p.find.showCount() }

// ShowHit shows the place of a search's hit, with its words in the find bar.
func (p *Panel) ShowHit(hit search.Hit) {
	p.find.field.Replace(hit.Match)
	p.showFindBar()
	p.find.search()
	p.find.show(history.Match{Position: hit.Position})
	p.TakeKeyboard()
}

func (p *Panel) showFindBar() {
	kit.SetVisible(p, p.find.Container, true)
	p.place(p.Size())
}

func (p *Panel) endFind() {
	p.find.close()
	p.place(p.Size())
	p.TakeKeyboard()
	p.config.FindEnded()
}

func (p *Panel) toggleTools() {
	p.unfolded = !p.unfolded
	p.tools.Set(p.tools.String(), p.unfolded)
	p.thread.SetUnfolded(p.unfolded)
	p.fill()
}

func (p *Panel) copySelection() {
	if text := p.thread.Selected(); text != "" {
		p.config.Clipboard.SetContent(text)
	}
}

// TakeKeyboard sends the keys to the panel.
func (p *Panel) TakeKeyboard() { p.config.Canvas.Focus(p) }

// HasKeyboard reports whether the keys go to the panel, or to its find bar.
func (p *Panel) HasKeyboard() bool {
	return p.config.Canvas.Focused() == p || p.config.Canvas.Focused() == p.find.field
}

// Commands are for a palette and for their shortcuts, while the panel has the keyboard.
func (p *Panel) Commands() kit.Commands {
	both := func(key fyne.KeyName) []*desktop.CustomShortcut {
		return append(kit.On(key), &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault})
	}
	return kit.Commands{
		{Label: "Copy", Chords: both(fyne.KeyC), Run: p.copySelection},
		{Label: "Select all", Chords: both(fyne.KeyA), Run: p.thread.SelectAll},
		{Label: "Find", Chords: both(fyne.KeyF), Run: p.Find},
		{Label: "Fold or unfold tool calls", Detail: "T", Run: p.toggleTools},
		{Label: "Go to the latest message", Detail: "End", Run: p.showEnd},
	}
}

func (p *Panel) draw() {
	switch {
	case p.failure != "":
		p.emptyState.Set(glyph.Warning, "The conversation cannot be read", plain.Sentence(plain.Line(p.failure, 400)), kit.Command{Label: "Try again", Run: p.retry})
	case !p.pages.ready:
		p.emptyState.Set(glyph.None, "", "Reading the conversation…")
	case len(p.pages.rows) == 0:
		p.emptyState.Set(glyph.Speech, "Nothing has been said yet", "Prompts and replies show here as they come.")
	}
	full := p.failure == "" && len(p.pages.rows) > 0
	_, below := p.thread.Beyond()
	kit.SetVisible(p, p.emptyState.Container, !full)
	kit.SetVisible(p, p.thread, full)
	kit.SetVisible(p, p.latest, full && !p.thread.Following() && (below > 0.2 || !p.pages.last))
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
func (p *Panel) TypedRune(r rune) {
	switch r {
	case 't', 'T':
		p.toggleTools()
	case 'n', 'N':
		p.find.step(r == 'n')
	case '/':
		p.Find()
	}
}

// TypedKey implements fyne.Focusable.
func (p *Panel) TypedKey(e *fyne.KeyEvent) {
	switch key := e.Name; {
	case p.failure != "" && p.emptyState.TypedKey(key):
	case kit.IsEnter(key):
		p.config.Resume()
	case key == fyne.KeyEscape:
		p.config.Leave()
	case key == fyne.KeyTab:
		p.Find()
	case key == fyne.KeyHome:
		p.showStart()
	case key == fyne.KeyEnd:
		p.showEnd()
	default:
		p.thread.Scroll(key)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (p *Panel) TypedShortcut(s fyne.Shortcut) { p.config.Table().PressShortcut(s) }

func (p *Panel) place(size fyne.Size) {
	const side, y = kit.ButtonHeight, (headerHeight - kit.ButtonHeight) / 2
	right := size.Width - p.right - space - side
	kit.Put(p.search, right, y, side, side)
	kit.Put(p.tools, right-2-p.tools.Width(), y, p.tools.Width(), side)
	top, bottom := float32(headerHeight), size.Height
	if p.find.Visible() {
		kit.Put(p.find.Container, 0, top, size.Width, findHeight)
		top += findHeight
	}
	if p.footer.Visible() {
		bottom -= footerHeight
		width := p.resume.MinSize().Width
		kit.Put(p.footer, 0, bottom, size.Width, footerHeight)
		kit.Put(p.resumeNote, inset, bottom, size.Width-width-3*inset, footerHeight)
		kit.Put(p.resume, size.Width-width-inset, bottom+(footerHeight-side)/2, width, side)
	}
	kit.Put(p.header, 0, 0, size.Width, top)
	kit.Put(p.rule, 0, 0, 1, size.Height)
	for _, part := range []fyne.CanvasObject{p.ground, p.thread, p.emptyState.Container} {
		kit.Put(part, 1, top, size.Width-1, bottom-top)
	}
	width := p.latest.MinSize().Width
	kit.Put(p.latest, size.Width-width-2*inset, bottom-side-inset, width, side)
}

// CreateRenderer implements fyne.Widget.
func (p *Panel) CreateRenderer() fyne.WidgetRenderer {
	parts := []fyne.CanvasObject{
		p.ground, p.thread, p.emptyState.Container, p.latest, p.header, p.tools, p.search, p.find.Container, p.footer, p.resumeNote, p.resume, p.rule,
	}
	return &kit.Parts{Of: parts, Place: func(size fyne.Size) {
		p.place(size)
		p.fill()
	}}
}
