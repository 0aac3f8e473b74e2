package browser

import (
	"image"
	"testing"
)

func TestAWindowGoesWhereThereIsRoomBesideItsTerminal(t *testing.T) {
	screens := []screen{{Top: 30, Width: 1920, Height: 1050, Scale: 1}, {Left: 1920, Width: 1280, Height: 720, Scale: 1}}
	for name, c := range map[string]struct {
		terminal, want image.Rectangle
		screens        []screen
		nth            int
	}{
		"right":          {image.Rect(300, 100, 1100, 800), image.Rect(1108, 100, 1920, 800), screens, 0},
		"left":           {image.Rect(1000, 700, 1800, 1000), image.Rect(0, 480, 992, 1080), screens, 0},
		"no room":        {image.Rect(1920, 0, 3100, 720), image.Rect(2660, 0, 3200, 720), screens, 0},
		"second":         {image.Rect(300, 100, 1100, 800), image.Rect(1108, 164, 1920, 800), screens, 1},
		"unknown screen": {image.Rect(300, 100, 1100, 800), image.Rect(1108, 100, 1648, 800), nil, 0},
		"no terminal":    {want: image.Rect(384, 135, 1536, 975), screens: screens},
	} {
		if got := beside(c.terminal, c.screens, c.nth); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
