// Package glyph draws Perch's icons from their geometry, so that they are sharp
// at every scale and in every colour.
package glyph

import (
	"image"
	"image/color"
	"math"
)

// Shape names an icon.
type Shape int

// The shapes.
const (
	None Shape = iota
	Diamond
	Dot
	Tick
	Cross
	Ring
	Dash
	Plus
	More
	Close
	Left
	Right
	Up
	Folder
	Clock
	Bird
	Plate
	Branch
	Person
	People
	Prompt
	Check
	Flow
	Gauge
	Speech
	Moon
	Square
	CheckedSquare
	Circle
	CheckedCircle
	Grid
	Tab
	Pin
	Pinned
	Pull
	Seal
	Eye
	Warning
	Above
	Down
	Search
	Expand
	Sliders
	Play
	RunNow
	PlayOutline
	Columns
	Raise
	Server
)

// grid is the side of the square on which shapes are laid out.
const grid = 16

// Draw returns the shape in one colour, centred in an image of the given size.
func Draw(s Shape, ink color.Color, width, height int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	pixel := grid / float64(min(width, height))
	r, g, b, a := ink.RGBA()
	for y := range height {
		for x := range width {
			p := point{
				grid/2 + (float64(x)+0.5-float64(width)/2)*pixel,
				grid/2 + (float64(y)+0.5-float64(height)/2)*pixel,
			}
			cover := min(max(0.5-s.distance(p)/pixel, 0), 1)
			part := func(channel uint32) uint8 { return uint8(float64(channel>>8) * cover) }
			img.SetRGBA(x, y, color.RGBA{part(r), part(g), part(b), part(a)})
		}
	}
	return img
}

// distance is how far p lies outside the shape. It is negative inside.
func (s Shape) distance(p point) float64 {
	const thin, thick = 1.5, 2.1
	switch s {
	case Diamond:
		return (math.Abs(p.x-8) + math.Abs(p.y-8) - 6.6) / math.Sqrt2
	case Dot:
		return p.disc(8, 8, 4.6)
	case Tick:
		return p.stroke(thick, 3.4, 8.4, 6.6, 11.6, 12.6, 4.6)
	case Cross:
		return min(p.stroke(thick, 4.2, 4.2, 11.8, 11.8), p.stroke(thick, 4.2, 11.8, 11.8, 4.2))
	case Ring:
		return math.Abs(p.disc(8, 8, 4)) - thin/2
	case Dash:
		return p.stroke(2, 4.5, 8, 11.5, 8)
	case Plus:
		return min(p.stroke(2, 8, 3, 8, 13), p.stroke(2, 3, 8, 13, 8))
	case More:
		return min(p.disc(3, 8, 1.3), p.disc(8, 8, 1.3), p.disc(13, 8, 1.3))
	case Close:
		return min(p.stroke(thin, 4, 4, 12, 12), p.stroke(thin, 4, 12, 12, 4))
	case Left:
		return p.stroke(thin, 10, 3.5, 5.5, 8, 10, 12.5)
	case Right:
		return p.stroke(thin, 6, 3.5, 10.5, 8, 6, 12.5)
	case Up:
		return min(p.stroke(thin, 4, 7, 8, 3, 12, 7), p.stroke(thin, 8, 3, 8, 13))
	case Folder:
		return p.stroke(1.2, 1.5, 3.5, 6, 3.5, 7.5, 5.5, 14.5, 5.5, 14.5, 12.5, 1.5, 12.5, 1.5, 3.5)
	case Clock:
		return min(math.Abs(p.disc(8, 8, 5.8))-0.6, p.stroke(1.2, 8, 4.8, 8, 8.2, 10.2, 9.6))
	case Play:
		return p.triangle(point{4.5, 3}, point{13, 8}, point{4.5, 13})
	case RunNow:
		play := p.triangle(point{9.6, 8.2}, point{16, 12}, point{9.6, 15.8})
		clock := min(math.Abs(p.disc(7, 7, 5.6))-0.65, p.stroke(1.3, 7, 3.9, 7, 7.2, 4.6, 8.4))
		return min(play, max(clock, 1.3-play))
	case Plate:
		return math.Hypot(max(math.Abs(p.x-8)-3.8, 0), max(math.Abs(p.y-8)-3.8, 0)) - 3.7
	case Bird:
		return p.bird()
	}
	return s.outline(p)
}

// outline is distance for the shapes that are drawn small, in a fine line.
func (s Shape) outline(p point) float64 {
	const fine = 1.4
	ring := func(x, y, radius float64) float64 { return math.Abs(p.disc(x, y, radius)) - fine/2 }
	figure := func(x, size float64) float64 {
		return min(ring(x, 14-9*size, 2.6*size), max(ring(x, 15.4, 5.2*size), p.y-14.2))
	}
	square := math.Hypot(max(math.Abs(p.x-8)-4, 0), max(math.Abs(p.y-8)-4, 0)) - 3
	switch s {
	case Branch:
		return min(p.stroke(fine, 4.5, 3, 4.5, 13), p.stroke(fine, 11.5, 4.5, 11.2, 7, 9.5, 8.6, 4.5, 10),
			p.disc(4.5, 3, 1.7), p.disc(4.5, 13, 1.7), p.disc(11.5, 4.5, 1.7))
	case Person:
		return figure(8, 1)
	case People:
		return min(figure(5.6, 0.95), max(figure(10.4, 0.95), 11.2-p.x))
	case Prompt:
		return min(p.stroke(fine, 2.5, 4.5, 6.5, 8, 2.5, 11.5), p.stroke(fine, 8.5, 12, 14, 12))
	case Check:
		return p.stroke(fine, 2.8, 8.4, 6.4, 12, 13.2, 4.2)
	case Flow:
		return min(p.stroke(fine, 12.5, 3.5, 3.5, 8, 12.5, 12.5), p.disc(3.5, 8, 2.3), p.disc(12.5, 3.5, 2.3), p.disc(12.5, 12.5, 2.3))
	case Gauge:
		return min(max(ring(8, 9.5, 6.2), p.y-13), p.stroke(fine, 8, 10, 10.6, 6.8), p.disc(8, 10, 1.4))
	case Speech:
		return p.stroke(fine, 2.5, 3.5, 13.5, 3.5, 13.5, 10.5, 8, 10.5, 5, 13.5, 5, 10.5, 2.5, 10.5, 2.5, 3.5)
	case Moon:
		return max(p.disc(8, 8, 6), -p.disc(11.6, 4.8, 5))
	case Square:
		return math.Abs(square+fine/2) - fine/2
	case CheckedSquare:
		return max(square, -p.stroke(1.8, 4.6, 8.2, 7, 10.6, 11.4, 5.6))
	case Circle:
		return ring(8, 8, 6.2)
	case Above:
		return p.stroke(fine, 4, 9.8, 8, 5.8, 12, 9.8)
	case Down:
		return p.stroke(fine, 4, 6.2, 8, 10.2, 12, 6.2)
	case Search:
		return min(ring(7, 7, 4.4), p.stroke(fine, 10.4, 10.4, 13.8, 13.8))
	case Expand:
		return min(p.stroke(fine, 9, 3.5, 12.5, 3.5, 12.5, 7), p.stroke(fine, 3.5, 9, 3.5, 12.5, 7, 12.5))
	case Sliders:
		return min(p.stroke(fine, 2.5, 5, 13.5, 5), p.stroke(fine, 2.5, 11, 13.5, 11), p.disc(10.5, 5, 2.2), p.disc(5.5, 11, 2.2))
	case CheckedCircle:
		return min(ring(8, 8, 6.2), p.disc(8, 8, 3.6))
	}
	return s.link(p)
}

type point struct{ x, y float64 }

func (p point) disc(x, y, radius float64) float64 { return math.Hypot(p.x-x, p.y-y) - radius }

// stroke is the distance to a line with round ends through the given x, y pairs.
func (p point) stroke(width float64, path ...float64) float64 {
	nearest := math.Inf(1)
	for ; len(path) >= 4; path = path[2:] {
		x, y, dx, dy := path[0], path[1], path[2]-path[0], path[3]-path[1]
		along := min(max(((p.x-x)*dx+(p.y-y)*dy)/(dx*dx+dy*dy), 0), 1)
		nearest = min(nearest, p.disc(x+along*dx, y+along*dy, width/2))
	}
	return nearest
}

// triangle is the distance to a triangle whose corners run clockwise.
func (p point) triangle(a, b, c point) float64 {
	beyond := func(from, to point) float64 {
		dx, dy := to.x-from.x, to.y-from.y
		return ((p.x-from.x)*dy - (p.y-from.y)*dx) / math.Hypot(dx, dy)
	}
	return max(beyond(a, b), beyond(b, c), beyond(c, a))
}

// bird is the app's emblem: a small bird on a bar.
func (p point) bird() float64 {
	body := min(
		p.disc(10, 4.6, 2.7),
		p.disc(8.5, 7.3, 3.9),
		p.triangle(point{1, 11.2}, point{8, 2.8}, point{8.5, 11.2}),
		p.triangle(point{12, 3.5}, point{15, 4.8}, point{12, 5.9}),
	)
	eye := p.disc(10.7, 4.2, 0.62)
	legs := min(p.stroke(0.8, 7.5, 11, 7.5, 13.6), p.stroke(0.8, 9.5, 10.5, 9.5, 13.6))
	return min(max(body, -eye), legs, p.stroke(1.3, 2.5, 14, 13.5, 14))
}
