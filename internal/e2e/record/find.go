//go:build e2e

package main

import (
	"image"
	"image/color"
	"iter"
	"slices"

	"perch/internal/e2e/desktop"
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xFF}
}

// The dark theme's colours, by which things are found wherever a layout puts them.
const (
	ink      = 0xE8EAED
	blue     = 0x6CB2FF
	tile     = 0x1A1E24
	selected = 0x252B33
	terminal = 0x0C0E11
	added    = 0x14301F
)

func points(area image.Rectangle) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}

// patches returns the bounds of each connected area of a colour that is no smaller than least, in reading order.
func patches(picture *image.RGBA, hex uint32, least image.Point) (found []image.Rectangle) {
	seen := image.NewAlpha(picture.Rect)
	for start := range points(picture.Rect) {
		var bounds image.Rectangle
		for todo := []image.Point{start}; len(todo) > 0; {
			p := todo[len(todo)-1]
			todo = todo[:len(todo)-1]
			if p.In(picture.Rect) && seen.AlphaAt(p.X, p.Y).A == 0 && desktop.Alike(picture.RGBAAt(p.X, p.Y), rgb(hex)) {
				seen.SetAlpha(p.X, p.Y, color.Alpha{A: 1})
				bounds = bounds.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
				todo = append(todo, p.Add(image.Pt(1, 0)), p.Add(image.Pt(-1, 0)), p.Add(image.Pt(0, 1)), p.Add(image.Pt(0, -1)))
			}
		}
		if bounds.Dx() >= least.X && bounds.Dy() >= least.Y {
			found = append(found, bounds)
		}
	}
	return found
}

// labels returns the runs of words and icons in a bar, from the left.
func labels(bar *image.RGBA) (found []image.Rectangle) {
	const gap, faintest = 12, 0x70
	for x := bar.Rect.Min.X; x < bar.Rect.Max.X; x++ {
		column := image.Rect(x, bar.Rect.Min.Y, x+1, bar.Rect.Max.Y)
		if !slices.ContainsFunc(slices.Collect(points(column)), func(p image.Point) bool { return bar.RGBAAt(p.X, p.Y).G > faintest }) {
			continue
		}
		if last := len(found) - 1; last >= 0 && x-found[last].Max.X < gap {
			found[last].Max.X = x + 1
		} else {
			found = append(found, column)
		}
	}
	return found
}
