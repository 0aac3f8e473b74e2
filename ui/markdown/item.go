package markdown

import (
	"math"
	"sort"
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/base/match"
	"perch/internal/base/plain"
)

type itemKind uint8

const (
	replyItem itemKind = iota
	promptItem
	noteItem
	foldItem
)

// promptInset is between a prompt and the edge of its box.
const promptInset float32 = 10

// Item is one message of a Thread. It may be made on any goroutine, and belongs to the UI thread once it is in one.
type Item struct {
	kind     itemKind
	blocks   []block
	unfolded bool
	// text is all its blocks as plain text. The first searched bytes, which are a prompt's heading, are not searched.
	text     string
	searched int

	page page
	// matches are where term is in text.
	term    match.Term
	matches []match.Span
}

// NewReply returns Markdown.
func NewReply(source string) *Item { return newItem(replyItem, parse(source)...) }

// NewPrompt returns plain text in a box, under a heading.
func NewPrompt(heading, text string) *Item {
	blocks := []block{labelBlock(span{heading, style{muted: true}})}
	for line := range strings.Lines(text) {
		blocks = append(blocks, block{tight: true, cells: [][]span{{{visible(strings.TrimRight(line, "\r\n")), style{}}}}})
	}
	item := newItem(promptItem, blocks...)
	item.searched = len(heading)
	return item
}

// NewNote returns a remark.
func NewNote(text string, failed bool) *Item {
	return newItem(noteItem, block{cells: [][]span{{verbatim(text, style{italic: true, muted: true, failed: failed})}}})
}

// NewFold returns one line, which opens at a click to show some programs' text.
func NewFold(name, summary string, failed bool, texts ...string) *Item {
	blocks := []block{labelBlock(span{visible(name) + " ", style{bold: true, muted: true, failed: failed}}, span{visible(summary), style{mono: true, muted: true}})}
	for _, text := range texts {
		var lines []string
		for line := range strings.Lines(text) {
			lines = append(lines, plain.Unstyled(strings.TrimRight(line, "\r\n")))
		}
		if len(lines) > 0 {
			blocks = append(blocks, block{kind: code, cells: [][]span{{verbatim(strings.Join(lines, "\n"), style{mono: true})}}})
		}
	}
	return newItem(foldItem, blocks...)
}

func labelBlock(spans ...span) block { return block{kind: label, cells: [][]span{spans}} }

func newItem(k itemKind, blocks ...block) *Item {
	var text strings.Builder
	for i := range blocks {
		b := &blocks[i]
		if i > 0 {
			text.WriteString("\n")
		}
		if i > 0 && !b.tight && k != foldItem {
			text.WriteString("\n")
		}
		if b.marker != "" {
			text.WriteString(strings.Repeat("  ", len(b.margin)-1) + strings.Replace(b.marker, "•", "-", 1) + " ")
		}
		for j, cell := range b.cells {
			if j > 0 {
				text.WriteString("\t")
			}
			b.starts = append(b.starts, text.Len())
			for _, s := range cell {
				text.WriteString(s.text)
			}
		}
	}
	return &Item{kind: k, blocks: blocks, text: text.String()}
}

func (it *Item) folded() bool { return it.kind == foldItem && !it.unfolded }

// String returns what shows of it, as plain text.
func (it *Item) String() string {
	if it.folded() {
		line, _, _ := strings.Cut(it.text, "\n")
		return line
	}
	return it.text
}

func (it *Item) find(term match.Term) []match.Span {
	if it.term != term {
		it.term, it.matches = term, term.In(it.text[it.searched:])
		for i, m := range it.matches {
			it.matches[i] = match.Span{From: m.From + it.searched, To: m.To + it.searched}
		}
	}
	return it.matches
}

// margins are those around its page: above, at the sides, and below.
func (it *Item) margins() (top, side, bottom float32) {
	switch it.kind {
	case promptItem:
		return blockGap + promptInset - 2, promptInset, blockGap + promptInset - 4
	case foldItem:
		return 2, indent - 2, 2
	}
	return blockGap / 2, 0, blockGap / 2
}

// layOut lays out all of it, for a thread of some width.
func (it *Item) layOut(widths ruler, width float32) {
	_, side, _ := it.margins()
	blocks := it.blocks
	if it.folded() {
		blocks = blocks[:1]
	}
	width -= side
	if it.kind == promptItem {
		width -= side
	}
	if it.page.width != width || len(it.page.blocks) != len(blocks) {
		it.page = page{blocks: blocks, width: width, ruler: widths}
		it.page.between(0, math.MaxFloat32)
	}
}

// height is that of its last layout, and a guess if it has had none.
func (it *Item) height() float32 {
	const lettersInLine = 70
	top, _, bottom := it.margins()
	switch {
	case it.page.width != 0:
		return top + it.page.bottom() + bottom
	case it.folded():
		return top + style{}.lineHeight() + bottom
	}
	return top + float32(len(it.blocks)+len(it.text)/lettersInLine)*style{}.lineHeight() + bottom
}

// lineAt returns the line of its page that is nearest to a point.
func (it *Item) lineAt(at fyne.Position) (nearest line, found bool) {
	strips := it.page.strips
	if len(strips) == 0 {
		return nearest, false
	}
	i := sort.Search(len(strips)-1, func(i int) bool { return strips[i].bottom > at.Y })
	for _, lines := range strips[i].columns {
		l := lines[sort.Search(len(lines)-1, func(j int) bool { return lines[j].y+lines[j].height > at.Y })]
		if l.start >= 0 && (!found || l.x <= at.X && l.y <= max(at.Y, nearest.y)) {
			nearest, found = l, true
		}
	}
	return nearest, found
}

// topOf returns how far down its page an offset of its text is.
func (it *Item) topOf(offset int) (y float32) {
	for _, s := range it.page.strips {
		for _, lines := range s.columns {
			for _, l := range lines {
				if l.start > offset {
					return y
				}
				y = l.y
			}
		}
	}
	return y
}

func (l line) end() int {
	end := l.start
	for _, s := range l.spans {
		end += len(s.text)
	}
	return end
}

// xOf returns where an offset of the text is drawn, or the nearer end of the line.
func (l line) xOf(offset int) float32 {
	x := l.x
	offset -= l.start
	for _, s := range l.spans {
		if offset <= 0 {
			break
		}
		x += fyne.MeasureText(s.text[:min(offset, len(s.text))], s.size(), s.face()).Width
		offset -= len(s.text)
	}
	return x
}

// offsetAt returns the gap between letters that is nearest to x, and any link there.
func (l line) offsetAt(x float32) (offset int, link string) {
	var gaps []int
	start := l.start
	for _, s := range l.spans {
		for i := range s.text {
			gaps = append(gaps, start+i)
		}
		if l.xOf(start) <= x && x < l.xOf(start+len(s.text)) {
			link = s.link
		}
		start += len(s.text)
	}
	gaps = append(gaps, start)
	return gaps[sort.Search(len(gaps)-1, func(i int) bool { return l.xOf(gaps[i])+l.xOf(gaps[i+1]) > 2*x })], link
}
