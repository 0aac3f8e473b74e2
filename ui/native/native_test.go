package native

import (
	"image"
	"testing"
)

func TestTheScaleIsXftDPIIfThatIsSane(t *testing.T) {
	for resources, want := range map[string]float32{
		"Xcursor.size:\t48\nXft.dpi:\t192\nXft.hinting:\t1\n": 2,
		"Xft.dpi : 120.0": 1.25,
		"Xft.dpi:\t96\n":  1,
		"Xft.dpi:\t0\n":   0,
		"Xft.dpi: NaN":    0,
		"rofi.dpi: 192":   0,
		"":                0,
	} {
		if scale, found := scaleIn(resources); found != (want > 0) || found && scale != want {
			t.Errorf("%q gives %v, %t", resources, scale, found)
		}
	}
}

func TestAPointerWasLeavingIfItsNextStepIsOutsideAndOnTheScreen(t *testing.T) {
	window, screen := image.Rect(0, 32, 300, 900), image.Rect(0, 0, 1600, 900)
	for _, c := range []struct {
		name     string
		from, to image.Point
		want     bool
	}{
		{"a flick", image.Pt(180, 90), image.Pt(240, 95), true},
		{"a slow exit", image.Pt(299, 90), image.Pt(299, 91), true},
		{"up to the top bar", image.Pt(90, 44), image.Pt(90, 36), true},
		{"come to rest", image.Pt(281, 90), image.Pt(282, 90), false},
		{"just come in", image.Pt(295, 90), image.Pt(280, 90), false},
		{"thrown at the screen's edge", image.Pt(70, 90), image.Pt(0, 90), false},
	} {
		if got := wasLeaving(c.from, c.to, window, screen); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}
