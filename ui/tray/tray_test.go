package tray

import (
	"image"
	"testing"

	"perch/ui/present"
)

func TestEachBadgeLooksDifferentAndHasNoHalfTransparentPixel(t *testing.T) {
	badges := []present.Badge{{Tone: present.Idle}, {Tone: present.Working}, {Tone: present.Failed}, {Tone: present.Limited}}
	for _, n := range []int{1, 2, 10, 99, 100} {
		badges = append(badges, present.Badge{Tone: present.Waiting, Number: n})
	}
	seen := map[string]present.Badge{}
	for _, badge := range badges {
		icon, err := drawBadge(badge)
		if err != nil {
			t.Fatal(err)
		}
		if other, ok := seen[string(icon.Pix)]; ok {
			t.Errorf("%v looks like %v", badge, other)
		}
		seen[string(icon.Pix)] = badge
		for i := range badgeSide * badgeSide {
			at := image.Pt(i%badgeSide, i/badgeSide)
			if alpha := icon.RGBAAt(at.X, at.Y).A; alpha != 0 && alpha != 0xFF {
				t.Fatalf("%v has alpha %d at %v", badge, alpha, at)
			}
		}
	}
}

func TestNamesKeepTheirAccessKeyCharacters(t *testing.T) {
	for system, want := range map[string]string{"linux": "fix__a & b", "windows": "fix_a && b", "darwin": "fix_a & b"} {
		if got := literal(system, "fix_a & b"); got != want {
			t.Errorf("%s gets %q, want %q", system, got, want)
		}
	}
}
