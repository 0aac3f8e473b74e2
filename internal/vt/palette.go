package vt

import "image/color"

// Background returns the default background colour.
func Background() color.RGBA { return RGB(0x0c, 0x0e, 0x11).rgba() }

// Foreground returns the default colour of text and of the cursor.
func Foreground() color.RGBA { return RGB(0xe8, 0xea, 0xed).rgba() }

// Palette returns colour i of 256: sixteen chosen to read well on Background,
// then xterm's colour cube and greys.
func Palette(i uint8) color.RGBA {
	const cube, greys = 16, 232
	switch {
	case i < cube:
		return [cube]Color{
			0x282c34, 0xf0717a, 0x7fd18b, 0xe8c26e, 0x6aa9f4, 0xc792ea, 0x5fc9d4, 0xc5c9d0,
			0x6f7785, 0xff8f96, 0x9be6a5, 0xf7d98f, 0x8fc1ff, 0xdcb0f7, 0x86e0e8, 0xffffff,
		}[i].rgba()
	case i < greys:
		levels := [6]uint8{0, 95, 135, 175, 215, 255}
		i -= cube
		return RGB(levels[i/36], levels[i/6%6], levels[i%6]).rgba()
	}
	grey := 8 + 10*(i-greys)
	return RGB(grey, grey, grey).rgba()
}

func (c Color) rgba() color.RGBA {
	r, g, b := c.channels()
	return color.RGBA{R: r, G: g, B: b, A: 0xff}
}

// Or returns the colour to paint for c, which is fallback if c is the default.
func (c Color) Or(fallback color.RGBA) color.RGBA {
	switch {
	case c&indexedColor != 0:
		return Palette(uint8(c))
	case c&rgbColor != 0:
		return c.rgba()
	}
	return fallback
}

// Colors returns the colours to paint, with Inverse, Faint and Hidden applied.
func (s Style) Colors() (fg, bg color.RGBA) {
	fg, bg = s.FG.Or(Foreground()), s.BG.Or(Background())
	if s.Attr&Inverse != 0 {
		fg, bg = bg, fg
	}
	switch {
	case s.Attr&Hidden != 0:
		fg = bg
	case s.Attr&Faint != 0:
		fade := func(f, b uint8) uint8 { return uint8((3*int(f) + 2*int(b)) / 5) }
		fg.R, fg.G, fg.B = fade(fg.R, bg.R), fade(fg.G, bg.G), fade(fg.B, bg.B)
	}
	return fg, bg
}
