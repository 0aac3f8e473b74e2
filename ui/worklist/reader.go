package worklist

import (
	"slices"

	"fyne.io/fyne/v2"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/markdown"
)

const readerMargin float32 = 16

// Head is what a Reader shows above an item's text.
type Head struct {
	Title, Details, Error string
}

// Reader shows one card or issue whole.
type Reader struct {
	*fyne.Container
	// More is the button for the item's menu.
	More *kit.IconButton
	Text *markdown.View
	// empty state stands in for the text, after ShowEmpty.
	EmptyState *kit.EmptyState

	head     Head
	commands Keys
	// width is that which top was laid out for, and is zero when that is out of date.
	width       float32
	top         *fyne.Container
	back        *kit.Box
	closeButton *kit.IconButton
}

// NewReader returns a reader of nothing.
func NewReader(openLink func(url string), showMenu func(at fyne.Position), shut func()) *Reader {
	r := &Reader{
		Text: markdown.NewView(openLink), EmptyState: kit.NewEmptyState(),
		top: &fyne.Container{}, back: kit.NewBox(kit.Tile, 8), closeButton: kit.NewIconButton(glyph.Close, shut).WithHint("Close"),
	}
	r.More = kit.NewIconButton(glyph.More, func() { showMenu(Under(r.More)) }).WithHint("Menu")
	r.Container = kit.Panel(r.place, r.back, r.top, r.More, r.closeButton, r.Text, r.EmptyState.Container)
	r.Hidden = true
	return r
}

// SetHead gives each command a button.
func (r *Reader) SetHead(head Head, commands Keys) {
	if head != r.head || !slices.EqualFunc(commands, r.commands, func(a, b Keyed) bool { return a.Label == b.Label }) {
		r.width = 0
	}
	r.head, r.commands = head, commands
	r.place(r.Size())
}

// SetText shows Markdown.
func (r *Reader) SetText(text string) {
	r.Text.SetText(text)
	kit.SetVisible(r.Container, r.EmptyState.Container, false)
}

// ShowEmpty shows why there is no text.
func (r *Reader) ShowEmpty(heading, advice string, steps ...kit.Command) {
	r.Text.SetText("")
	r.EmptyState.Set(glyph.None, heading, advice, steps...)
	kit.SetVisible(r.Container, r.EmptyState.Container, true)
}

func (r *Reader) place(size fyne.Size) {
	if size.IsZero() {
		return
	}
	if size.Width != r.width {
		r.layOutHead(size.Width)
	}
	y := r.top.Size().Height
	r.back.Resize(size)
	kit.Put(r.closeButton, size.Width-kit.ButtonHeight-Gap, Gap, kit.ButtonHeight, kit.ButtonHeight)
	kit.Put(r.More, size.Width-2*kit.ButtonHeight-Gap, Gap, kit.ButtonHeight, kit.ButtonHeight)
	kit.Put(r.Text, readerMargin, y, size.Width-readerMargin-6, max(size.Height-y-Gap, 0))
	kit.Put(r.EmptyState.Container, 0, y, size.Width, max(size.Height-y, 0))
}

func (r *Reader) layOutHead(width float32) {
	column := kit.Column{X: readerMargin, Y: readerMargin - 3, Width: width - readerMargin - 2*kit.ButtonHeight - 2*Gap}
	column.Add(r.head.Title, kit.Font{Size: 15, Bold: true}, kit.Ink, 4)
	column.Width = width - 2*readerMargin
	column.Add(r.head.Details, detailFont, kit.Muted, Gap)
	column.Add(r.head.Error, detailFont, kit.Failed, Gap)
	buttons := make([]*kit.Button, len(r.commands))
	for i, c := range r.commands {
		buttons[i] = kit.NewButton(c.Label, func() { r.commands[i].Run() }) // another item may have the same head
		buttons[i].SetPrimary(i == 0)
	}
	column.AddButtons(12, buttons...)
	column.Put(kit.NewBox(kit.Line, 0), 1, 12)
	r.width, r.top.Objects = width, column.Objects
	r.top.Resize(fyne.NewSize(width, column.Y))
	r.top.Refresh()
}
