package glyph

import "math"

// link is distance for the shapes that tell of the hub, tabs and pull requests.
func (s Shape) link(p point) float64 {
	const fine = 1.4
	pin := []float64{5, 2.5, 11, 2.5, 10.2, 7, 12.5, 10, 3.5, 10, 5.8, 7, 5, 2.5}
	needle := p.stroke(fine, 8, 10, 8, 14.5)
	switch s {
	case Grid:
		quarter := point{math.Abs(p.x - 8), math.Abs(p.y - 8)}
		return quarter.stroke(1.2, 1.5, 1.5, 5.5, 1.5, 5.5, 5.5, 1.5, 5.5, 1.5, 1.5)
	case Server:
		return min(p.stroke(1.2, 2, 3, 14, 3, 14, 13, 2, 13, 2, 3), p.stroke(1.2, 2, 8, 14, 8), p.disc(5, 5.5, 0.9), p.disc(5, 10.5, 0.9))
	case Raise:
		return p.stroke(fine, 4, 9.8, 8, 5.8, 12, 9.8)
	case Columns:
		return min(p.stroke(2.6, 3.2, 3, 3.2, 13), p.stroke(2.6, 8, 3, 8, 9.5), p.stroke(2.6, 12.8, 3, 12.8, 6))
	case PlayOutline:
		return p.stroke(fine, 5, 3.8, 12, 8, 5, 12.2, 5, 3.8)
	case Tab:
		return min(p.stroke(fine, 2, 3.3, 14, 3.3, 14, 12.7, 2, 12.7, 2, 3.3), p.stroke(fine, 2, 6, 14, 6))
	case Pin:
		return min(p.stroke(1.2, pin...), needle)
	case Pinned:
		return min(p.stroke(1.2, pin...), needle, p.stroke(4.4, 8, 4.6, 8, 8), p.stroke(2, 5.5, 9, 10.5, 9))
	case Pull:
		return min(p.stroke(fine, 3.5, 3, 3.5, 13), p.stroke(fine, 8, 3.5, 11, 3.5, 12.5, 5, 12.5, 13),
			p.disc(3.5, 3, 2), p.disc(3.5, 13, 2), p.disc(12.5, 13, 2))
	case Seal:
		return max(p.disc(8, 8, 7), -p.stroke(1.9, 4.8, 8.2, 7.2, 10.6, 11.2, 5.6))
	case Eye:
		lens := max(p.disc(8, 11.6, 8), p.disc(8, 4.4, 8))
		return min(math.Abs(lens)-0.6, p.disc(8, 8, 2.1))
	case Warning:
		sign := p.triangle(point{8, 1}, point{15.8, 14.6}, point{0.2, 14.6})
		return max(sign, -p.stroke(1.7, 8, 6.2, 8, 9.4), -p.disc(8, 12.2, 1.05))
	}
	return math.Inf(1)
}
