package raster

import "image"

func (p pen) block(r rune) {
	w, h := p.Width, p.Height
	// Every block cuts the cell at the same places, so that halves and quadrants line up.
	x := func(eighths rune) int { return min(max((w*int(eighths)+4)/8, 1), w) }
	y := func(eighths rune) int { return min((h*int(eighths)+4)/8, h-1) }
	switch {
	case r == '▀':
		p.fill(0, 0, w, y(4))
	case r <= '█':
		p.fill(0, y('█'-r), w, h)
	case r <= '▏':
		p.fill(0, 0, x('▐'-r), h)
	case r == '▐':
		p.fill(x(4), 0, w, h)
	case r <= '▓':
		p.tint(p.Rect, uint8(r-'▐')*0x40)
	case r == '▔':
		p.fill(0, 0, w, max(y(1), 1))
	case r == '▕':
		p.fill(min(x(7), w-1), 0, w, h)
	default:
		const upperLeft, upperRight, lowerLeft, lowerRight, all = 1, 2, 4, 8, 15
		filled := [...]int{ // ▖▗▘▙▚▛▜▝▞▟
			lowerLeft, lowerRight, upperLeft, all - upperRight, upperLeft + lowerRight,
			all - lowerRight, all - lowerLeft, upperRight, upperRight + lowerLeft, all - upperLeft,
		}[r-'▖']
		for i, corner := range [...]image.Point{{0, 0}, {w, 0}, {0, h}, {w, h}} {
			if filled&(1<<i) != 0 {
				p.fill(corner.X, corner.Y, x(4), y(4))
			}
		}
	}
}

func (p pen) braille(r rune) {
	side := max(round(float64(p.Width)/4), 1)
	for bit, dot := range [...]image.Point{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}} {
		if r&(1<<bit) != 0 {
			x := ((2*dot.X+1)*p.Width/2 - side) / 2
			y := ((2*dot.Y+1)*p.Height/4 - side) / 2
			p.fill(x, y, x+side, y+side)
		}
	}
}
