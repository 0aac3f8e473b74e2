package raster

import (
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/language"
)

// maxWord bounds the cells that are shaped as one, since some scripts have no spaces.
const maxWord = 32

// joinsUp reports whether the letters of r's script change shape or place with their neighbours.
func joinsUp(r rune) bool {
	return r >= 0x0600 && r <= 0x0DFF || // Arabic to Sinhala
		r >= 0x1000 && r <= 0x109F || // Myanmar
		r >= 0x1780 && r <= 0x17FF // Khmer
}

// wordLength returns how many cells at the start have to be shaped together, which is at least one.
func wordLength(cells []Cell) int {
	const thaiAm, laoAm = 'ำ', 'ຳ' // vowels whose ring goes over the letter before
	first, n := &cells[0], 1
	if first.Rune < 0x0600 || first.Wide || !unicode.IsLetter(first.Rune) {
		return 1
	}
	script := language.LookupScript(first.Rune)
	for ; n < min(len(cells), maxWord); n++ {
		r := cells[n].Rune
		joins := r == thaiAm || r == laoAm || unicode.Is(unicode.Mc, r) || joinsUp(r) && unicode.IsLetter(r)
		if s := language.LookupScript(r); !joins || cells[n].Style != first.Style || s != script && s != language.Common {
			break
		}
	}
	return n
}

// paintWord draws cells as one run of text. Each cell inks the part that lies over it.
func (s *Set) paintWord(dst *image.RGBA, cells []Cell, corner image.Point) {
	parts := make([]string, len(cells))
	for i := range cells {
		parts[i] = string(cells[i].runes())
	}
	if rightToLeft(cells[0].Rune) {
		slices.Reverse(parts)
	}
	p := s.picture(key{text: Text{Rune: cells[0].Rune, Cluster: strings.Join(parts, "")}, style: cells[0].Style, word: uint8(len(cells))})
	if p == nil {
		return
	}
	for i := range cells {
		part := p.mask.Rect
		if i > 0 {
			part.Min.X = i * s.Width
		}
		if i < len(cells)-1 {
			part.Max.X = (i + 1) * s.Width
		}
		stamp(dst, p.mask.SubImage(part).(*image.Alpha), corner, cells[i].Ink)
	}
}
