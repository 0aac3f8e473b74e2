package tray

import (
	"image"
	"image/draw"
	"strconv"

	"fyne.io/fyne/v2/theme"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const badgeSide = 64

// drawBadge makes the icon. It brings its own background, as a panel may be of any colour.
func drawBadge(b present.Badge) (*image.RGBA, error) {
	ground, ink, emblem := kit.ToneColor(b.Tone), kit.Background, glyph.Bird
	switch b.Tone {
	case present.Idle:
		ground, ink = kit.Line, kit.Ink
	case present.Limited:
		ground, ink, emblem = kit.Line, kit.Ink, glyph.Clock
	case present.Failed:
		emblem = glyph.Cross
	}
	inkColor := kit.Theme{}.Color(ink, theme.VariantDark)
	groundColor := kit.Theme{}.Color(ground, theme.VariantDark)

	// Half-transparent pixels reach the panel in wrong colours, so the plate has a hard edge.
	icon := glyph.Draw(glyph.Plate, groundColor, badgeSide, badgeSide)
	for y := range badgeSide {
		for x := range badgeSide {
			if icon.RGBAAt(x, y).A >= 0x80 {
				icon.Set(x, y, groundColor)
			} else {
				icon.Set(x, y, image.Transparent)
			}
		}
	}
	if b.Tone == present.Waiting {
		return icon, drawNumber(icon, image.NewUniform(inkColor), b.Number)
	}
	inner := icon.Rect.Inset(8)
	draw.Draw(icon, inner, glyph.Draw(emblem, inkColor, inner.Dx(), inner.Dy()), image.Point{}, draw.Over)
	return icon, nil
}

func drawNumber(icon *image.RGBA, ink image.Image, n int) error {
	text, size := strconv.Itoa(n), 54.0
	switch {
	case n > 99:
		text, size = "99+", 30
	case n > 9:
		size = 44
	}
	bold, err := opentype.Parse(theme.DefaultTextBoldFont().Content())
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(bold, &opentype.FaceOptions{Size: size, DPI: 72})
	if err != nil {
		return err
	}
	bounds, _ := font.BoundString(face, text)
	origin := fixed.P(badgeSide/2, badgeSide/2).Sub(bounds.Min.Add(bounds.Max).Div(fixed.I(2)))
	(&font.Drawer{Dst: icon, Src: ink, Face: face, Dot: origin}).DrawString(text)
	return nil
}
