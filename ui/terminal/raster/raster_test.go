package raster

import (
	"bytes"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	"fyne.io/fyne/v2/theme"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
)

func bundled() Sources {
	return Sources{Mono: theme.DefaultTextMonospaceFont().Content(), Emoji: theme.DefaultEmojiFont().Content()}
}

// paint draws one cell in white on black.
func paint(s *Set, c Cell) *image.RGBA {
	white := color.RGBA{0xFF, 0xFF, 0xFF, 0xFF}
	c.Ink, c.LineInk = white, white
	cells := []Cell{c}
	if c.Wide {
		cells = append(cells, Cell{})
	}
	var row image.RGBA
	s.Paint(&row, cells)
	return &row
}

func paintRune(s *Set, r rune) *image.RGBA { return paint(s, Cell{Text: Text{Rune: r}}) }

// levels returns the brightness of each pixel of a part of a picture.
func levels(img *image.RGBA, part image.Rectangle) (levels []byte) {
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			levels = append(levels, img.RGBAAt(x, y).R)
		}
	}
	return levels
}

func ink(img *image.RGBA) (sum int) {
	for _, level := range levels(img, img.Rect) {
		sum += int(level)
	}
	return sum
}

func install(t *testing.T, family string, weight font.Weight, ttf []byte, runes ...rune) fontscan.Footprint {
	f := fontscan.Footprint{Family: font.NormalizeFamily(family), Aspect: font.Aspect{Weight: weight}}
	f.Location.File = filepath.Join(t.TempDir(), "font.ttf")
	if err := os.WriteFile(f.Location.File, ttf, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, r := range runes {
		f.Runes.Add(r)
	}
	return f
}

// settle repeats a question, as a window does on each arrival, until every font it needs is read.
func settle[T any](l *Library, ask func() T) T {
	for {
		_, arrived := l.Arrivals().Next()
		answer := ask()
		synctest.Wait()
		select {
		case <-arrived:
		default:
			return answer
		}
	}
}

func TestEveryBoxCharacterMeetsItsNeighboursAtEverySize(t *testing.T) {
	library := NewLibrary(bundled())
	for _, size := range []float64{9, 13, 14, 19.5, 26, 39} {
		s := library.Set("", size)
		across := map[weight]rune{none: ' ', light: '─', heavy: '━', double: '═'}
		upright := map[weight]rune{none: ' ', light: '│', heavy: '┃', double: '║'}
		for r := '─'; r <= '╿'; r++ {
			if dashed, diagonal := r >= '┄' && r <= '┋' || r >= '╌' && r <= '╏', r >= '╱' && r <= '╳'; dashed || diagonal {
				continue
			}
			a := armsOf(r)
			for edge, line := range map[image.Rectangle]rune{
				image.Rect(0, 0, 1, s.Height):                across[a.left],
				image.Rect(s.Width-1, 0, s.Width, s.Height):  across[a.right],
				image.Rect(0, 0, s.Width, 1):                 upright[a.up],
				image.Rect(0, s.Height-1, s.Width, s.Height): upright[a.down],
			} {
				got, want := levels(paintRune(s, r), edge), levels(paintRune(s, line), edge)
				if !bytes.Equal(got, want) {
					t.Errorf("size %g: the edge %v of %c is %v, and that of %q is %v", size, edge, r, got, line, want)
				}
			}
		}
	}
}

func TestStraightLinesAreTheSameAllAlong(t *testing.T) {
	s := NewLibrary(bundled()).Set("", 19.5)
	for _, r := range "─━═" {
		img := paintRune(s, r)
		for x := range s.Width {
			if !bytes.Equal(levels(img, image.Rect(x, 0, x+1, s.Height)), levels(img, image.Rect(0, 0, 1, s.Height))) {
				t.Errorf("%c has a flaw in column %d", r, x)
			}
		}
	}
}

func TestOppositeBlocksFillACellExactly(t *testing.T) {
	library := NewLibrary(bundled())
	for _, size := range []float64{11, 13, 19.5} {
		s := library.Set("", size)
		for _, pair := range []string{"█ ", "▀▄", "▌▐", "▛▗", "▜▖", "▙▝", "▟▘", "▚▞"} {
			a, b := paintRune(s, []rune(pair)[0]), paintRune(s, []rune(pair)[1])
			other := levels(b, b.Rect)
			for i, level := range levels(a, a.Rect) {
				if int(level)+int(other[i]) != 0xFF {
					t.Fatalf("size %g: %s leave a gap or overlap at pixel %d", size, pair, i)
				}
			}
		}
	}
}

func TestClaudesSymbolsAndBrailleNeedNoInstalledFont(t *testing.T) {
	s := NewLibrary(bundled()).Set("", 13)
	seen := map[string]rune{string(paintRune(s, ' ').Pix): ' '}
	for _, r := range "·…—←↑→↓∷⎿⏵⏸⏺⧉╌▰▱◐◑◯⚠✔✢✳✶✻✽❯⠁⠂⠄⠈⠐⠠⡀⢀⣿" {
		pixels := string(paintRune(s, r).Pix)
		if other, ok := seen[pixels]; ok {
			t.Errorf("%c looks like %q", r, other)
		}
		seen[pixels] = r
	}
}

func TestEveryStyleAndLineLooksDifferent(t *testing.T) {
	s := NewLibrary(bundled()).Set("", 13)
	cells := []Cell{{}, {Style: Bold}, {Style: Italic}, {Style: Bold | Italic}, {Text: Text{Cluster: "n\u0301"}}}
	for line := Underline; line <= HollowCursor; line <<= 1 {
		cells = append(cells, Cell{Lines: line})
	}
	seen := map[string]Cell{}
	for _, c := range cells {
		c.Rune = 'n'
		pixels := string(paint(s, c).Pix)
		if other, ok := seen[pixels]; ok {
			t.Errorf("%+v looks like %+v", c, other)
		}
		seen[pixels] = c
	}
}

func TestTheTopsOfLettersFallBetweenPixels(t *testing.T) {
	library := NewLibrary(bundled())
	for size := 11.0; size <= 27; size += 0.5 {
		s := library.Set("", size)
		img := paintRune(s, 'T')
		for _, level := range levels(img, image.Rect(s.Width/4, 0, s.Width/4+1, s.Height)) {
			if level > 0 {
				if level < 0xD0 {
					t.Errorf("size %g: the top of T is a blur of brightness %d", size, level)
				}
				break
			}
		}
	}
}

func TestInstalledFontsAreReadOnlyForACharacterThatNeedsOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const rare = '✻' // Go Mono lacks it
		fonts := []fontscan.Footprint{
			install(t, "Broken Mono", font.WeightNormal, []byte("not a font"), rare),
			install(t, "Other", font.WeightNormal, bundled().Mono, rare),
		}
		listed := false
		library := NewLibrary(Sources{Mono: gomono.TTF, Installed: func() ([]fontscan.Footprint, error) {
			listed = true
			return fonts, nil
		}})
		s := library.Set("", 13)
		settle(library, func() int { return ink(paintRune(s, 'a')) + ink(paintRune(s, '┼')) })
		if listed {
			t.Error("plain text had the fonts listed")
		}
		if ink(paintRune(s, rare)) != 0 {
			t.Error("painting waited for the font")
		}
		found := settle(library, func() *image.RGBA { return paintRune(s, rare) })
		missing := paintRune(s, '中')
		if ink(found) == 0 || ink(missing) == 0 || bytes.Equal(found.Pix, missing.Pix) {
			t.Error("want the installed font's glyph for one character, and a placeholder for the other")
		}
	})
}

func TestEmojiAreInColourUnlessAskedAsText(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		library := NewLibrary(bundled())
		s := library.Set("", 13)
		for text, want := range map[Text]bool{
			{Rune: '😀', Wide: true}:                     true,
			{Rune: '⚠', Cluster: "⚠\uFE0F", Wide: true}: true,
			{Rune: '⚠'}: false,
			{Rune: '⚡', Cluster: "⚡\uFE0E", Wide: true}: false,
		} {
			img := settle(library, func() *image.RGBA { return paint(s, Cell{Text: text}) })
			coloured := false
			for i := 0; i < len(img.Pix); i += 4 {
				coloured = coloured || img.Pix[i] != img.Pix[i+2]
			}
			if coloured != want || ink(img) == 0 {
				t.Errorf("%+v: in colour is %t, with %d of ink", text, coloured, ink(img))
			}
		}
	})
}

func TestAChosenFamilyBringsItsOwnBold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sources := bundled()
		fonts := []fontscan.Footprint{
			install(t, "Go Mono", font.WeightBold, gomonobold.TTF),
			install(t, "Go Mono", font.WeightNormal, gomono.TTF),
		}
		sources.Installed = func() ([]fontscan.Footprint, error) { return fonts, nil }
		library := NewLibrary(sources)
		for _, c := range []struct {
			family string
			style  Style
			want   []byte
		}{{"go mono", Regular, gomono.TTF}, {"Go Mono", Bold, gomonobold.TTF}, {"Not Installed", Regular, sources.Mono}} {
			got := paint(settle(library, func() *Set { return library.Set(c.family, 13) }), Cell{Text: Text{Rune: 'g'}, Style: c.style})
			if want := paintRune(NewLibrary(Sources{Mono: c.want}).Set("", 13), 'g'); !bytes.Equal(got.Pix, want.Pix) {
				t.Errorf("%s in style %d came from another font", c.family, c.style)
			}
		}
	})
}

func TestTheCacheIsBounded(t *testing.T) {
	s := NewLibrary(bundled()).Set("", 6)
	for mark := range rune(maxCached + 1) {
		paint(s, Cell{Text: Text{Rune: '█', Cluster: "█" + string(0x300+mark)}})
	}
	if len(s.others) > maxCached {
		t.Errorf("%d glyphs are kept", len(s.others))
	}
}

func BenchmarkPaintRow(b *testing.B) {
	s := NewLibrary(bundled()).Set("", 13)
	cells := make([]Cell, 120)
	for i := range cells {
		cells[i].Rune = '!' + rune(i%90)
	}
	var row image.RGBA
	for b.Loop() {
		s.Paint(&row, cells)
	}
}
