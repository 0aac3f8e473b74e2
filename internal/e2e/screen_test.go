//go:build e2e

package e2e

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

const (
	sidebarTitle = "Perch sidebar"
	editorTitle  = "Editor"
)

// shade is a colour of the dark theme, as 0xRRGGBB.
type shade uint32

const (
	ground shade = 0x111418
	ink    shade = 0xE8EAED
	muted  shade = 0x9AA3AF
	amber  shade = 0xF5B03E
	green  shade = 0x46C88A
	blue   shade = 0x6CB2FF
	red    shade = 0xFF7470
)

func (s shade) rgba() color.RGBA {
	return color.RGBA{R: uint8(s >> 16), G: uint8(s >> 8), B: uint8(s), A: 0xFF}
}

func (s shade) in(picture *image.RGBA) bool { return !desktop.Locate(picture, s.rgba()).Empty() }

// stateBars returns the strip of the sidebar that holds the tiles' state bars and nothing else.
func stateBars(r *rig.Rig) *image.RGBA {
	const header, width = 50, 14
	bounds := r.Desktop.Window(sidebarTitle).Bounds()
	return r.Desktop.Capture(image.Rect(bounds.Min.X, bounds.Min.Y+header, bounds.Min.X+width, bounds.Max.Y))
}

// awaitTile waits for a tile whose state bar has that shade, and returns where the bar is.
func awaitTile(t testing.TB, r *rig.Rig, s shade) image.Rectangle {
	t.Helper()
	return await.Value(t, "a tile to change colour", func() (image.Rectangle, bool) {
		bar := desktop.Locate(stateBars(r), s.rgba())
		return bar, !bar.Empty()
	})
}

func clickTile(t testing.TB, r *rig.Rig, s shade) {
	t.Helper()
	r.Desktop.Click(desktop.Centre(awaitTile(t, r, s)).Add(image.Pt(100, 0)))
}

// awaitBadge waits for the tooltip to hold text, and for the panel itself to draw the shade.
func awaitBadge(t testing.TB, r *rig.Rig, s shade, text string) {
	t.Helper()
	icon := r.Desktop.Tray()
	await.Value(t, "the tray to show "+text, func() (string, bool) {
		tooltip := icon.Tooltip()
		return tooltip, strings.Contains(tooltip, text) && s.in(r.Desktop.Capture(icon.Bounds()))
	})
}

// openEditor gives the focus to another program, as when the user goes back to work.
func openEditor(r *rig.Rig) desktop.Window {
	r.Desktop.Window(sidebarTitle)
	return r.Desktop.OpenWindow(editorTitle, image.Pt(1000, 700))
}
