//go:build ignore

// Draw writes icon.png from the emblem that the windows and the tray use.
package main

import (
	"bytes"
	"image/color"
	"image/draw"
	"image/png"
	"log"
	"os"

	"perch/ui/glyph"
)

func main() {
	const side = 256
	icon := glyph.Draw(glyph.Plate, color.RGBA{0x1A, 0x1E, 0x24, 0xFF}, side, side)
	inner := icon.Rect.Inset(38)
	bird := glyph.Draw(glyph.Bird, color.RGBA{0xF5, 0xB0, 0x3E, 0xFF}, inner.Dx(), inner.Dy())
	draw.Draw(icon, inner, bird, bird.Rect.Min, draw.Over)

	var file bytes.Buffer
	if err := png.Encode(&file, icon); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("icon.png", file.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}
