package transcript

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/base/match"
	"perch/internal/service"
	"perch/sessions/history"
	"perch/ui/glyph"
	"perch/ui/kit"
)

// findBar looks for a phrase in the whole of a panel's conversation, read or not.
type findBar struct {
	*fyne.Container
	panel *Panel
	field *kit.Field
	count *kit.Text

	term match.Term
	// matches are newest first, and current is the one that was last shown, if any.
	matches []history.Match
	current *history.Match
	// cancel is set while a search runs. It began when the transcript had the size seen, and end is how far it got.
	cancel    context.CancelFunc
	seen, end int64
	failed    bool
}

func newFindBar(p *Panel) *findBar {
	b := &findBar{panel: p, field: kit.NewField("Find in this conversation"), count: kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted)}
	b.field.OnChanged = func(string) { b.search() }
	b.field.OnPress = p.config.Focused
	b.field.OnChord = func(key fyne.KeyName) { p.config.Table().PressInField(key) }
	b.field.OnKey = b.typedKey
	older := kit.NewIconButton(glyph.Above, func() { b.step(true) }).WithHint("Older match")
	newer := kit.NewIconButton(glyph.Down, func() { b.step(false) }).WithHint("Newer match")
	dismiss := kit.NewIconButton(glyph.Close, p.endFind).WithHint("Stop finding")
	b.Container = kit.Panel(func(size fyne.Size) {
		const countWidth = 84
		right, height := size.Width-space, b.field.MinSize().Height
		for _, button := range []*kit.IconButton{dismiss, newer, older} {
			right -= kit.ButtonHeight
			kit.Put(button, right, 0, kit.ButtonHeight, kit.ButtonHeight)
		}
		kit.Put(b.count, right-countWidth, 0, countWidth, kit.ButtonHeight)
		kit.Put(b.field, inset, (kit.ButtonHeight-height)/2, right-countWidth-2*inset, height)
	}, b.field, b.count, older, newer, dismiss)
	b.Hide()
	return b
}

func (b *findBar) typedKey(key fyne.KeyName) bool {
	switch {
	case key == fyne.KeyEscape:
		b.panel.endFind()
	case kit.IsEnter(key):
		b.step(!kit.ShiftHeld())
	case key == fyne.KeyUp, key == fyne.KeyDown:
		b.step(key == fyne.KeyUp)
	case key == fyne.KeyTab:
		b.panel.TakeKeyboard()
	default:
		return (key == fyne.KeyPageUp || key == fyne.KeyPageDown) && b.panel.thread.Scroll(key)
	}
	return true
}

func (b *findBar) close() {
	b.Hide()
	b.search()
}

// search starts afresh, and shows the newest match as soon as there is one. A hidden bar marks nothing.
func (b *findBar) search() {
	if b.cancel != nil {
		b.cancel()
	}
	b.term, b.matches, b.current, b.cancel, b.end, b.failed = "", nil, nil, nil, 0, false
	if b.Visible() {
		b.term = match.Phrase(b.field.Text)
	}
	b.panel.thread.Mark(b.term)
	b.look()
}

// catchUp looks through what has been said since the last search.
func (b *findBar) catchUp() {
	if state := b.panel.state; b.cancel == nil && b.term != "" && state != nil && state.Size != b.seen {
		b.look()
	}
}

func (b *findBar) look() {
	defer b.showCount()
	if b.term == "" {
		return
	}
	p := b.panel
	ctx, cancel := context.WithCancel(p.ctx)
	b.cancel, b.seen = cancel, -1
	if p.state != nil {
		b.seen = p.state.Size
	}
	query := service.FindQuery{ConversationRef: p.config.Conversation, Phrase: b.field.Text, From: b.end}
	go func() {
		last := service.FindResult{Error: "the search was cut off"}
		for found := range api.FindInHistory.Watch(ctx, p.config.Machine, query) {
			if found.Done {
				last = found
			} else {
				p.deliver(ctx, func() { b.add(found.Matches) })
			}
		}
		p.deliver(ctx, func() {
			cancel()
			b.cancel, b.end, b.failed = nil, max(b.end, last.End), last.Error != ""
			b.showCount()
			b.catchUp()
		})
	}()
}

func newestFirst(a, b history.Match) int {
	if a.Position == b.Position {
		return b.Nth - a.Nth
	}
	return b.Compare(a.Position)
}

func (b *findBar) add(matches []history.Match) {
	b.matches = append(b.matches, matches...)
	slices.SortFunc(b.matches, newestFirst)
	b.matches = slices.Compact(b.matches)
	if b.current == nil && len(b.matches) > 0 {
		b.show(b.matches[0])
	}
	b.showCount()
}

func (b *findBar) show(m history.Match) {
	b.current = &m
	b.panel.showMatch(m)
	b.showCount()
}

// step goes round the ends.
func (b *findBar) step(older bool) {
	n := len(b.matches)
	if n == 0 {
		return
	}
	i, listed := slices.BinarySearchFunc(b.matches, *b.current, newestFirst)
	if !older {
		i--
	} else if listed {
		i++
	}
	b.show(b.matches[(i+n)%n])
}

func (b *findBar) showCount() {
	phrase := ""
	if b.term != "" {
		phrase = b.field.Text
	}
	onScreen, n, i := b.panel.config.FindOnScreen(phrase), len(b.matches), -1
	if b.current != nil {
		i = slices.Index(b.matches, *b.current)
	}
	var text string
	switch {
	case b.term == "":
	case b.failed:
		text = "Cannot search"
	case n >= history.MaxMatches:
		text = fmt.Sprintf("%d or more", history.MaxMatches)
	case i >= 0 && (b.cancel == nil || b.end > 0):
		text = fmt.Sprintf("%d of %d", n-i, n)
	case n > 0:
		text = fmt.Sprintf("%d so far", n)
	case onScreen > 0: // a reply reaches the transcript only once it is whole
		text = fmt.Sprintf("%d on screen", onScreen)
	case b.cancel != nil && b.end == 0:
		text = "Searching…"
	default:
		text = "No matches"
	}
	b.count.Set(text, kit.Muted)
}
