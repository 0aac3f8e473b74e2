// Package popup has the small windows that reach beyond another's edge, where
// Fyne's own would be cut off: hover cards, menus and panes. Each keeps one window.
package popup

import (
	"image"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/base/plain"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/present"
)

const (
	cardWidth   = 360
	cardPadding = 10
	cardGap     = 6
	cardRadius  = 8
	listWidth   = 240
	entryHeight = 21
	entryIndent = 20
	smallIcon   = 14

	// A Body of more than longBody bytes gets a wideCard. It leaves belowBody of the screen's height for what follows it.
	longBody     = 600
	wideCard     = 560
	belowBody    = 160
	promptIndent = 9
	promptLines  = 4
)

// Note is the content of a card. Any part may be left out.
type Note struct {
	Title string
	// Status goes under the title, in its own ink.
	Status    string
	StatusInk kit.Token
	// Prompt is what the user said, to which Body is the reply.
	Prompt   string
	Body     string
	Warnings []string
	Links    Links
	Lists    []present.List
	Footnote string
}

// Equal reports whether two notes read the same.
func (n Note) Equal(other Note) bool { return reflect.DeepEqual(n, other) }

// IsEmpty reports whether there is nothing to show.
func (n Note) IsEmpty() bool {
	return n.Title+n.Status+n.Prompt+n.Body+n.Footnote == "" && len(n.Warnings)+len(n.Lists) == 0 && !n.Links.Any()
}

// Card shows text whole, beside the thing that it explains.
type Card struct {
	// OnUsed is notified before a click on a link is passed on.
	OnUsed func()

	overlay  native.Overlay
	commands LinkCommands
}

// NewCard returns a card that appears in a panel overlay.
func NewCard(overlay native.Overlay, commands LinkCommands) *Card {
	return &Card{overlay: overlay, commands: commands, OnUsed: func() {}}
}

func (c *Card) used(do func()) func() {
	return func() {
		c.OnUsed()
		do()
	}
}

func headingFont() kit.Font { return kit.Font{Size: kit.TailSize, Bold: true} }

// Show puts the note beside a rectangle of the screen, on the side that has room.
func (c *Card) Show(note Note, beside image.Rectangle) {
	title, body, small := kit.Font{Size: kit.NameSize, Bold: true}, kit.Font{Size: kit.TailSize}, kit.Font{Size: kit.ChipSize}
	width := max(title.Width(note.Title), body.Width(note.Status))
	for line := range strings.Lines(note.Body) {
		width = max(width, body.Width(strings.TrimSpace(line)))
	}
	if note.Prompt != "" {
		width = max(width, promptIndent+body.Width(note.Prompt)+1)
	}
	for line := range strings.SplitSeq(note.Footnote, "\n") {
		width = max(width, small.Width(line))
	}
	for _, list := range note.Lists {
		width = max(width, headingFont().Width(plain.LastLine(list.Title)))
		for _, item := range list.Items {
			width = max(width, listWidth, entryIndent+body.Width(item.Text)+max(40, body.Width(item.Age)+12))
		}
	}
	for _, warning := range note.Warnings {
		width = max(width, entryIndent+body.Width(warning))
	}
	if note.Links.Any() {
		width = max(width, linksWidth)
		for _, p := range note.Links.Pulls {
			width = max(width, entryIndent+body.Width(present.PullTitle(p)))
		}
	}

	const gap = 3
	column := kit.Column{X: cardPadding, Y: cardPadding - gap, Width: min(width, cardWidth)}
	if len(note.Body) > longBody {
		column.Width = min(width, wideCard)
	}
	column.Add(note.Title, title, kit.Ink, gap)
	column.Add(note.Status, body, note.StatusInk, gap)
	addPrompt(&column, note.Prompt)
	screen := float32(c.overlay.WorkArea(beside.Min).Dy()) / c.overlay.Window().Canvas().Scale()
	addBody(&column, note.Body, max(screen-column.Y-belowBody, screen/4))
	section := func(add func()) {
		if len(column.Objects) > 0 {
			column.Y += gap
		}
		add()
		column.Y += 2 * gap
	}
	for _, warning := range note.Warnings {
		section(func() { addWarning(&column, warning) })
	}
	if len(note.Links.Pulls) > 0 {
		section(func() { c.addPulls(&column, note.Links) })
	}
	if len(note.Links.Tabs) > 0 {
		section(func() { c.addTabs(&column, note.Links) })
	}
	for _, list := range note.Lists {
		section(func() { addList(&column, list) })
	}
	column.Add(note.Footnote, small, kit.Muted, gap)
	size := fyne.NewSize(column.Width+2*cardPadding, column.Y+cardPadding-gap)

	fill(c.overlay, column.Objects)
	c.overlay.Show(func() image.Rectangle {
		gap := native.Pixels(c.overlay, cardGap)
		return frame(c.overlay, size, image.Rect(beside.Min.X-gap, beside.Min.Y, beside.Max.X+gap, beside.Max.Y))
	})
}

// addPrompt sets the start of a prompt apart, with a rule down its side.
func addPrompt(c *kit.Column, prompt string) {
	font := kit.Font{Size: kit.TailSize}
	lines := font.WrapTo(prompt, c.Width-promptIndent, promptLines)
	if len(lines) == 0 {
		return
	}
	rule := kit.NewBox(kit.Border, 1)
	kit.Put(rule, c.X, c.Y+3, 2, float32(len(lines))*font.LineHeight())
	c.Objects, c.Y = append(c.Objects, rule), c.Y+3
	for _, line := range lines {
		text := kit.NewText(line, font, kit.Muted)
		kit.Put(text, c.X+promptIndent, c.Y, c.Width-promptIndent, font.LineHeight())
		c.Objects, c.Y = append(c.Objects, text), c.Y+font.LineHeight()
	}
	c.Y += 6
}

// addBody adds paragraphs. If they are higher than room it keeps their end, where a message has its conclusion.
func addBody(c *kit.Column, text string, room float32) {
	const gap = 5
	font := kit.Font{Size: kit.TailSize}
	paragraphs := strings.Split(text, "\n\n")
	for i, paragraph := range slices.Backward(paragraphs) {
		lines := font.Wrap(paragraph, c.Width)
		if fit := max(int(room/font.LineHeight()), 0); len(lines) > fit {
			paragraphs = append([]string{"…\n" + strings.Join(lines[len(lines)-fit:], "\n")}, paragraphs[i+1:]...)
			break
		}
		room -= float32(len(lines))*font.LineHeight() + gap
	}
	for _, paragraph := range paragraphs {
		c.Add(paragraph, font, kit.Ink, gap)
	}
	if text != "" {
		c.Y -= gap - 3
	}
}

func addWarning(c *kit.Column, text string) {
	icon := kit.NewIcon(glyph.Warning, kit.Ink)
	kit.Put(icon, c.X, c.Y+1, smallIcon, smallIcon)
	c.Objects = append(c.Objects, icon)
	addIndented(c, text, kit.Font{Size: kit.TailSize}, kit.Ink)
}

func addIndented(c *kit.Column, text string, font kit.Font, ink kit.Token) {
	c.X, c.Width = c.X+entryIndent, c.Width-entryIndent
	c.Add(text, font, ink, 0)
	c.X, c.Width = c.X-entryIndent, c.Width+entryIndent
}

func addList(c *kit.Column, list present.List) {
	font := kit.Font{Size: kit.TailSize}
	c.Add(list.Title, headingFont(), kit.Ink, 2)
	for _, item := range list.Items {
		mark, text, age := kit.NewMark(item.Tone), kit.NewText(item.Text, font, kit.Ink), kit.NewText(item.Age, font, kit.Muted)
		kit.Put(mark, c.X-1, c.Y+3, kit.IconSize, kit.IconSize)
		kit.Put(text, c.X+entryIndent, c.Y, c.Width-entryIndent-age.Width()-8, entryHeight)
		kit.Put(age, c.X+c.Width-age.Width(), c.Y, age.Width(), entryHeight)
		c.Objects, c.Y = append(c.Objects, mark, text, age), c.Y+entryHeight
	}
	c.Add(list.More, font, kit.Muted, 0)
}

// Hide takes the card away.
func (c *Card) Hide() { c.overlay.Hide() }

// fill gives a popup its background and border, with objects that are already in place.
func fill(o native.Overlay, objects []fyne.CanvasObject) {
	back := kit.NewBox(kit.Tile, cardRadius)
	back.SetOutline(kit.Border)
	o.Round(cardRadius)
	o.Window().SetContent(kit.Panel(back.Resize, append([]fyne.CanvasObject{back}, objects...)...))
}

// frame places a popup to the right of anchor, or to its left if only that fits, and on the screen.
func frame(o native.Overlay, size fyne.Size, anchor image.Rectangle) image.Rectangle {
	area := o.WorkArea(anchor.Min.Add(anchor.Max).Div(2))
	r := image.Rect(0, 0, native.Pixels(o, size.Width), native.Pixels(o, size.Height)).Add(image.Pt(anchor.Max.X, anchor.Min.Y))
	// The anchor may lie in a strip that the work area leaves out.
	area.Min.X, area.Max.X = min(area.Min.X, anchor.Min.X), max(area.Max.X, anchor.Max.X)
	if r.Max.X > area.Max.X {
		r = r.Sub(image.Pt(r.Max.X-anchor.Min.X, 0))
	}
	return native.Within(r, area)
}
