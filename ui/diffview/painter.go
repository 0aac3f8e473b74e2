package diffview

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strconv"

	"perch/internal/tool/diff"
	"perch/internal/tool/diff/syntax"
	"perch/ui/kit"
	"perch/ui/terminal/raster"
)

// painter draws rows into one image, which it reuses. Fyne's own text would
// keep a texture for every word that had scrolled by in the last minute.
type painter struct {
	glyphs     *raster.Set
	image, row image.RGBA
	cells      []raster.Cell
}

func rgba(t kit.Token) color.RGBA { return color.RGBAModel.Convert(kit.Color(t)).(color.RGBA) }

func (p *painter) begin(width, height int) {
	size := 4 * width * height
	p.image = image.RGBA{Rect: image.Rect(0, 0, width, height), Stride: 4 * width, Pix: slices.Grow(p.image.Pix[:0], size)[:size]}
}

func (p *painter) fill(r image.Rectangle, paper color.RGBA) {
	draw.Draw(&p.image, r, image.NewUniform(paper), image.Point{}, draw.Src)
}

// entry draws those rows of an entry that fall within the image, the first being at y.
func (p *painter) entry(on *page, e entry, spans []syntax.Span, selected bool, y int) {
	paper, sign := applyStyle(e, selected)
	blank := raster.Cell{Ink: rgba(kit.Muted), Paper: rgba(paper)}
	inks := inksFor(e, selected)
	if selected {
		blank.Ink = inks[syntax.Plain]
	}
	flush := func() {
		if y > -p.glyphs.Height {
			p.cells = append(p.cells, blank)
			raster.Reorder(p.cells)
			p.glyphs.Paint(&p.row, p.cells)
			p.fill(image.Rect(p.row.Rect.Dx(), y, p.image.Rect.Dx(), y+p.glyphs.Height), blank.Paper)
			draw.Draw(&p.image, p.row.Rect.Add(image.Pt(0, y)), &p.row, image.Point{}, draw.Src)
		}
		y += p.glyphs.Height
	}

	column := 0
	p.beginRow(on, e, blank, numberText(e.Old), numberText(e.New), sign)
	for text, from := range e.cells() {
		if column == on.room(e) {
			flush()
			if y >= p.image.Rect.Dy() || e.role == hunkHeader {
				return
			}
			p.beginRow(on, e, blank, "", "", '↪')
			column = 0
		}
		cell := blank
		cell.Text = text
		switch from {
		case ofRemark:
		case ofHidden:
			cell.Ink, cell.Paper = rgba(kit.PillInk), rgba(kit.Pill)
		default:
			for len(spans) > 0 && origin(spans[0].End) <= from {
				spans = spans[1:]
			}
			cell.Ink = inks[syntax.Plain]
			if len(spans) > 0 {
				cell.Ink = inks[spans[0].Class]
			}
		}
		p.cells, column = append(p.cells, cell), column+1
	}
	flush()
}

func (p *painter) beginRow(on *page, e entry, blank raster.Cell, before, after string, sign rune) {
	gutter := " "
	if e.role == code {
		gutter = fmt.Sprintf(" %*s %*s %c ", on.digits, before, on.digits, after, sign)
	}
	p.cells = p.cells[:0]
	for _, r := range gutter {
		cell := blank
		cell.Rune = r
		if r == '+' || r == '–' {
			cell.Ink = rgba(kit.Ink)
		}
		p.cells = append(p.cells, cell)
	}
}

func numberText(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func applyStyle(e entry, selected bool) (paper kit.Token, sign rune) {
	paper, sign = kit.Terminal, ' '
	switch {
	case e.role == heading:
		paper = kit.Selected
	case e.Kind == diff.Added:
		paper, sign = kit.Added, '+'
	case e.Kind == diff.Removed:
		paper, sign = kit.Removed, '–'
	}
	if selected && e.role == code {
		paper = kit.Border
	}
	return paper, sign
}

func inksFor(e entry, selected bool) (inks [syntax.Comment + 1]color.RGBA) {
	for class, ink := range [...]kit.Token{
		syntax.Plain: kit.Ink, syntax.Keyword: kit.CodeKeyword, syntax.Name: kit.CodeName,
		syntax.String: kit.CodeString, syntax.Number: kit.CodeNumber, syntax.Comment: kit.Muted,
	} {
		if e.role == note || e.role == hunkHeader {
			ink = kit.Muted
		} else if selected {
			ink = kit.Ink
		}
		inks[class] = rgba(ink)
	}
	return inks
}
