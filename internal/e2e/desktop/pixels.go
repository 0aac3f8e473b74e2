//go:build e2e

package desktop

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"

	"github.com/jezek/xgb/xproto"

	"perch/internal/e2e/await"
)

// Capture returns what the screen shows in area, with the screen's coordinates.
func (d *Desktop) Capture(area image.Rectangle) *image.RGBA {
	d.t.Helper()
	return d.capture(area.Intersect(d.screen), d.zoom)
}

// capture reads the first of every zoom pixels of the hardware, across and down.
func (d *Desktop) capture(area image.Rectangle, zoom int) *image.RGBA {
	d.t.Helper()
	picture := image.NewRGBA(area)
	if area.Empty() {
		return picture
	}
	corner, size := area.Min.Mul(zoom), area.Size().Mul(zoom)
	reply, err := xproto.GetImage(d.hardware, xproto.ImageFormatZPixmap, xproto.Drawable(d.hardwareRoot),
		int16(corner.X), int16(corner.Y), uint16(size.X), uint16(size.Y), math.MaxUint32).Reply()
	await.Must(d.t, err)
	for y := range area.Dy() {
		for x := range area.Dx() {
			bgr := reply.Data[4*zoom*(y*size.X+x):]
			copy(picture.Pix[y*picture.Stride+4*x:], []byte{bgr[2], bgr[1], bgr[0], 0xff})
		}
	}
	return picture
}

// Capture returns what the screen shows where the window is.
func (w Window) Capture() *image.RGBA { return w.d.Capture(w.Bounds()) }

// Pixel returns the colour at a point of the screen.
func (d *Desktop) Pixel(at image.Point) color.RGBA {
	d.t.Helper()
	return d.Capture(image.Rectangle{at, at.Add(image.Pt(1, 1))}).RGBAAt(at.X, at.Y)
}

// Screenshot writes the whole screen to a PNG file.
func (d *Desktop) Screenshot(path string) {
	d.t.Helper()
	var file bytes.Buffer
	await.Must(d.t, png.Encode(&file, d.capture(image.Rectangle{Max: d.screen.Max.Mul(d.zoom)}, 1)))
	await.Must(d.t, os.WriteFile(path, file.Bytes(), 0o644))
}

// Locate returns the smallest rectangle that holds every pixel close to want.
// It is empty if there is none.
func Locate(picture *image.RGBA, want color.RGBA) image.Rectangle {
	var found image.Rectangle
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y++ {
		for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x++ {
			if Alike(picture.RGBAAt(x, y), want) {
				found = found.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}

// Alike reports whether two colours differ by no more than rounding.
func Alike(a, b color.RGBA) bool {
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 3 }
	return near(a.R, b.R) && near(a.G, b.G) && near(a.B, b.B)
}

// Centre returns the middle of area.
func Centre(area image.Rectangle) image.Point { return area.Min.Add(area.Max).Div(2) }
