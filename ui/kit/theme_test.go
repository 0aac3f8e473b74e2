package kit

import (
	"image/color"
	"math"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"perch/ui/present"
)

// luminance and contrast are as WCAG 2 defines them.
func luminance(c color.Color) float64 {
	linear := func(channel uint32) float64 {
		v := float64(channel) / 0xFFFF
		if v <= 0.04045 {
			return v / 12.92
		}
		return math.Pow((v+0.055)/1.055, 2.4)
	}
	r, g, b, _ := c.RGBA()
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}

func checkContrast(t *testing.T, ink, surface Token, least float64) {
	t.Helper()
	for name, variant := range map[string]fyne.ThemeVariant{"dark": theme.VariantDark, "light": theme.VariantLight} {
		a, b := luminance(Theme{}.Color(ink, variant))+0.05, luminance(Theme{}.Color(surface, variant))+0.05
		if ratio := max(a, b) / min(a, b); ratio < least {
			t.Errorf("%s: %s on %s is %.2f:1, want %.1f:1", name, ink, surface, ratio, least)
		}
	}
}

func TestTextAndMarksAreReadableOnEverySurface(t *testing.T) {
	for _, surface := range []Token{Background, Tile, Hovered, Selected, Terminal, WaitingTile, WaitingLit} {
		checkContrast(t, Ink, surface, 4.5)
		for tone := range present.Tones {
			checkContrast(t, ToneInk(tone), surface, 4.5)
			checkContrast(t, ToneColor(tone), surface, 3)
		}
	}
}

func TestButtonsAndFieldsAreReadable(t *testing.T) {
	checkContrast(t, Ink, Line, 4.5)
	checkContrast(t, Muted, Line, 4.5)
	checkContrast(t, Background, Ink, 4.5)
	checkContrast(t, PillInk, Pill, 4.5)
	for _, change := range []Token{Added, Removed} {
		checkContrast(t, Ink, change, 4.5)
		checkContrast(t, Muted, change, 4.5)
	}
	checkContrast(t, theme.ColorNameForeground, theme.ColorNameSelection, 4.5)
	checkContrast(t, theme.ColorNamePlaceHolder, theme.ColorNameInputBackground, 4.5)
}

func TestCodeIsReadableOnEveryRowOfADiff(t *testing.T) {
	for _, row := range []Token{Terminal, Added, Removed} {
		for _, ink := range []Token{CodeKeyword, CodeName, CodeString, CodeNumber} {
			checkContrast(t, ink, row, 4.5)
		}
	}
}

func TestNoTwoTonesShareAShape(t *testing.T) {
	for a := range present.Tones {
		for b := range a {
			if ToneShape(a) == ToneShape(b) {
				t.Errorf("%s and %s differ only in colour", a, b)
			}
		}
	}
}
