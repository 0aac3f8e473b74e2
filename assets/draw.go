//go:build ignore

// Draw writes icon.png and icon.ico from the emblem that the windows and the tray use.
package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image/color"
	"image/draw"
	"image/png"
	"log"
	"os"

	"perch/ui/glyph"
)

func main() {
	err := errors.Join(os.WriteFile("icon.png", drawPNG(256), 0o644), os.WriteFile("icon.ico", drawICO(16, 24, 32, 48, 64, 256), 0o644))
	if err != nil {
		log.Fatal(err)
	}
}

func drawPNG(side int) []byte {
	icon := glyph.Draw(glyph.Plate, color.RGBA{0x1A, 0x1E, 0x24, 0xFF}, side, side)
	inner := icon.Rect.Inset(side * 38 / 256)
	bird := glyph.Draw(glyph.Bird, color.RGBA{0xF5, 0xB0, 0x3E, 0xFF}, inner.Dx(), inner.Dy())
	draw.Draw(icon, inner, bird, bird.Rect.Min, draw.Over)

	var file bytes.Buffer
	if err := png.Encode(&file, icon); err != nil {
		log.Fatal(err)
	}
	return file.Bytes()
}

func drawICO(sides ...int) []byte {
	const headerSize, entrySize = 6, 16
	index, images := []byte{0, 0, 1, 0, byte(len(sides)), 0}, []byte{}
	for _, side := range sides {
		image := drawPNG(side)
		index = append(index, byte(side), byte(side), 0, 0, 1, 0, 32, 0) // 256 is written as 0
		index = binary.LittleEndian.AppendUint32(index, uint32(len(image)))
		index = binary.LittleEndian.AppendUint32(index, uint32(headerSize+len(sides)*entrySize+len(images)))
		images = append(images, image...)
	}
	return append(index, images...)
}
