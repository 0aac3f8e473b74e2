//go:build !ci && !darwin && !windows

package native

import (
	"math"

	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"
)

// cutCorners shapes the window, since it cannot be translucent without a compositor.
func (o *overlay) cutCorners() {
	if !o.desktop.shapes {
		return
	}
	radius, width, height := Pixels(o, o.radius), o.frame.Dx(), o.frame.Dy()
	var bands []xproto.Rectangle
	for y := range radius + 1 {
		r := float64(radius)
		rise := max(r-float64(y)-0.5, 0)
		x := int(r - math.Sqrt(r*r-rise*rise) + 0.25)
		bands = append(bands, xproto.Rectangle{X: int16(x), Y: int16(y), Width: uint16(width - 2*x), Height: uint16(height - 2*y)})
	}
	shape.Rectangles(o.desktop.conn, shape.SoSet, shape.SkBounding, xproto.ClipOrderingUnsorted, windowID(o.window), 0, 0, bands)
}
