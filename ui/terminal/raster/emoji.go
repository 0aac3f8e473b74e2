package raster

import (
	"image"
	"image/color"
	"strings"

	"github.com/go-text/render"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/draw"
)

// emojiSize is the size at which emoji are drawn before they are shrunk into their cells.
const emojiSize = 96

// isEmoji leans on the emulator: of the symbols that exist both as text and as emoji,
// it makes wide exactly those that are to be shown in colour.
func isEmoji(t Text) bool {
	r := t.Rune
	if strings.ContainsRune(t.Cluster, '\uFE0E') {
		return false
	}
	return r >= 0x1F1E6 && r <= 0x1FAFF ||
		t.Wide && (r >= 0x231A && r <= 0x2B55 || strings.ContainsRune(t.Cluster, '\uFE0F'))
}

// drawEmoji fits a run shaped at emojiSize into box.
func drawEmoji(run shaping.Output, box image.Rectangle) *image.RGBA {
	run.Glyphs = run.Glyphs[:min(len(run.Glyphs), 1)] // a sequence the font cannot join shows its first part
	large := image.NewRGBA(image.Rect(0, 0, 2*emojiSize, 2*emojiSize))
	renderer := render.Renderer{FontSize: emojiSize, Color: color.White}
	renderer.DrawShapedRunAt(run, large, emojiSize/4, emojiSize*3/2)

	fitted := image.NewRGBA(box)
	ink := inkBounds(large.Rect, func(x, y int) uint8 { return large.RGBAAt(x, y).A })
	if ink.Empty() {
		return fitted
	}
	side := float64(min(box.Dx(), box.Dy()))
	scale := side / float64(max(ink.Dx(), ink.Dy(), emojiSize))
	size := image.Pt(round(float64(ink.Dx())*scale), round(float64(ink.Dy())*scale))
	corner := box.Size().Sub(size).Div(2)
	draw.CatmullRom.Scale(fitted, image.Rectangle{Min: corner, Max: corner.Add(size)}, large, ink, draw.Src, nil)
	return fitted
}
