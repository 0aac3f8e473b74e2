package raster

import (
	"flag"
	"image"
	"image/color"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
	"pgregory.net/rapid"
)

// rowOf gives each rune a cell, in white on black. An emoji takes two.
func rowOf(text string) (cells []Cell) {
	for _, r := range text {
		cells = append(cells, Cell{Text: Text{Rune: r, Wide: r == '😀'}, Ink: color.RGBA{0xFF, 0xFF, 0xFF, 0xFF}})
		if r == '😀' {
			cells = append(cells, Cell{})
		}
	}
	return cells
}

func TestRightToLeftPhrasesAreTurnedRoundInPlace(t *testing.T) {
	// Capitals stand for Hebrew letters, which an editor would itself reorder.
	hebrew := func(text string) string {
		runes := []rune(text)
		for i, r := range runes {
			if r >= 'A' && r <= 'Z' {
				runes[i] = 'א' + r - 'A'
			}
		}
		return string(runes)
	}
	for text, want := range map[string]string{
		"plain (text) 12":   "plain (text) 12",
		"say ABC DE now":    "say ED CBA now",
		"AB 12.5% CD.":      "DC 12.5% BA.",
		"AB $1,200":         "$1,200 BA",
		"AB (CD) x":         "(DC) BA x",
		"AB < CD":           "DC > BA",
		"(AB) x":            "(BA) x",
		"AB 😀 CD":           "DC 😀 BA",
		"│ AB │ CD │ EF  G": "│ BA │ DC │ FE  G",
	} {
		cells := rowOf(hebrew(text))
		Reorder(cells)
		if !slices.Equal(cells, rowOf(hebrew(want))) {
			t.Errorf("%s is not shown as %s", text, want)
		}
	}
}

func TestReorderingLosesNoCellAndMovesNoLatinLetter(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		before := rowOf(rapid.StringOf(rapid.RuneFrom([]rune("אבمa 1٢.%$()😀│"))).Draw(t, "text"))
		for x := range before {
			before[x].Paper.R = uint8(x)
		}
		after := slices.Clone(before)
		for x, from := range Reorder(after) {
			if after[x].Paper != before[from].Paper || after[x].Rune == 'a' && x != from || after[x].Wide && after[x+1].Rune != 0 {
				t.Fatalf("cell %d, from %d, is %+v", x, from, after[x])
			}
		}
	})
}

func TestArabicLettersJoin(t *testing.T) {
	s, cells := NewLibrary(bundled()).Set("", 26), rowOf("سسس")
	Reorder(cells)
	var row image.RGBA
	s.Paint(&row, cells)
	for x := s.Width / 2; x < 5*s.Width/2; x++ {
		if slices.Max(levels(&row, image.Rect(x, s.Baseline-4, x+1, s.Baseline))) < 0x80 {
			t.Fatalf("the stroke breaks at pixel %d", x)
		}
	}
}

func TestAWordIsShapedAsOne(t *testing.T) {
	for text, want := range map[string]int{"किताब x": 5, "ทำงาน": 2, "งาน": 1, "கொட,": 3, "سلام١": 4, "कسل": 1, "abc": 1, "אב": 1} {
		if got := wordLength(rowOf(text)); got != want {
			t.Errorf("%s starts with a word of %d cells, not %d", text, got, want)
		}
	}
}

func TestPromptSeparatorsNeedNoInstalledFont(t *testing.T) {
	s := NewLibrary(Sources{Mono: gomono.TTF}).Set("", 26)
	seen := map[string]rune{string(paintRune(s, ' ').Pix): ' ', string(paintRune(s, '⬞').Pix): '⬞'}
	for _, r := range "⬝\uE0B0\uE0B1\uE0B2\uE0B3\uE0B4\uE0B5\uE0B6\uE0B7\uE0B8\uE0B9\uE0BA\uE0BB\uE0BC\uE0BE" {
		img := paintRune(s, r)
		if other, ok := seen[string(img.Pix)]; ok || ink(img) == 0 {
			t.Errorf("%U looks like %U", r, other)
		}
		seen[string(img.Pix)] = r
	}
	// A cap meets the coloured segment beside it along its whole height.
	for r, x := range map[rune]int{'\uE0B4': 0, '\uE0B6': s.Width - 1} {
		if edge := levels(paintRune(s, r), image.Rect(x, 1, x+1, s.Height-1)); slices.Min(edge) != 0xFF {
			t.Errorf("the flat side of %U is %v", r, edge)
		}
	}
}

func TestAnIconComesFromANerdFontBeforeAnyOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const icon = '\uF800' // the Go fonts have their gopher here
		fonts := []fontscan.Footprint{
			install(t, "Other Mono", font.WeightNormal, gomono.TTF, icon),
			install(t, "Symbols Nerd Font", font.WeightNormal, gomonobold.TTF, icon),
		}
		sources := bundled()
		sources.Installed = func() ([]fontscan.Footprint, error) { return fonts, nil }
		library := NewLibrary(sources)
		face := settle(library, func() *font.Face { f, _ := library.fallback(icon); return f })
		if want, _ := library.open(fonts[1].Location); face == nil || face != want {
			t.Error("it came from the other font")
		}
	})
}
