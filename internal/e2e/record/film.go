//go:build e2e

package main

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"maps"
	"slices"
	"time"
)

// film is a GIF in the making. Each frame holds only what changed, in a palette of its own, so text stays crisp without dithering.
type film struct {
	gif  gif.GIF
	last *image.RGBA
}

// add shows a picture for a while.
func (f *film) add(picture *image.RGBA, d time.Duration) {
	changed := func(x, y int) bool { return f.last == nil || picture.RGBAAt(x, y) != f.last.RGBAAt(x, y) }
	var area image.Rectangle
	uses := map[color.RGBA]int{}
	for p := range points(picture.Rect) {
		if changed(p.X, p.Y) {
			area = area.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
			uses[picture.RGBAAt(p.X, p.Y)]++
		}
	}
	delay := int(d / (10 * time.Millisecond))
	if area.Empty() {
		f.gif.Delay[len(f.gif.Delay)-1] += delay
		return
	}
	palette := choose(uses)
	frame, nearest := image.NewPaletted(area, append(color.Palette{color.Transparent}, palette...)), map[color.RGBA]uint8{}
	for c := range uses {
		nearest[c] = uint8(1 + palette.Index(c))
	}
	for p := range points(area) {
		if changed(p.X, p.Y) {
			frame.SetColorIndex(p.X, p.Y, nearest[picture.RGBAAt(p.X, p.Y)])
		}
	}
	f.gif.Image, f.gif.Delay, f.last = append(f.gif.Image, frame), append(f.gif.Delay, delay), picture
	f.gif.Disposal = append(f.gif.Disposal, gif.DisposalNone)
}

// choose starts from the commonest colour, and keeps adding the one whose absence would show most.
func choose(uses map[color.RGBA]int) (palette color.Palette) {
	type candidate struct {
		color.RGBA
		uses, gap int
	}
	var all []candidate
	packed := func(c color.RGBA) int { return int(c.R)<<16 | int(c.G)<<8 | int(c.B) }
	for _, c := range slices.SortedFunc(maps.Keys(uses), func(a, b color.RGBA) int { return packed(a) - packed(b) }) {
		all = append(all, candidate{c, uses[c], 1 << 20})
	}
	for range min(len(all), 255) {
		best := slices.MaxFunc(all, func(a, b candidate) int { return cmp.Compare(a.uses*a.gap, b.uses*b.gap) })
		palette = append(palette, best.RGBA)
		for i, c := range all {
			r, g, b := int(c.R)-int(best.R), int(c.G)-int(best.G), int(c.B)-int(best.B)
			all[i].gap = min(c.gap, r*r+g*g+b*b)
		}
	}
	return palette
}

func (f *film) encode() ([]byte, error) {
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &f.gif)
	return file.Bytes(), err
}
