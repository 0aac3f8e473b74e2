package kit

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

const outlineRadius = 8

// Outline outlines what lies under it, and rounds its corners against the background. It
// touches only the edge: without a GPU, an outlined Box costs as much as all that is
// within it.
type Outline struct {
	widget.BaseWidget
	ink   Token
	sides [4]*Box
}

// NewOutline returns an outline in a colour.
func NewOutline(ink Token) *Outline {
	r := &Outline{ink: ink}
	for i := range r.sides {
		r.sides[i] = NewBox(ink, 0)
	}
	r.ExtendBaseWidget(r)
	return r
}

// SetInk changes the colour.
func (r *Outline) SetInk(ink Token) {
	if r.ink != ink {
		r.ink = ink
		for _, side := range r.sides {
			side.SetFill(ink)
		}
		r.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (r *Outline) CreateRenderer() fyne.WidgetRenderer {
	parts := []fyne.CanvasObject{r.sides[0], r.sides[1], r.sides[2], r.sides[3]}
	corners := []image.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}}
	for _, at := range corners {
		corner := canvas.NewRaster(func(side, _ int) image.Image { return r.corner(at, side) })
		corner.ScaleMode = canvas.ImageScalePixels
		parts = append(parts, corner)
	}
	return &Parts{Of: parts, Place: func(size fyne.Size) {
		Put(r.sides[0], 0, 0, size.Width, 1)
		Put(r.sides[1], 0, size.Height-1, size.Width, 1)
		Put(r.sides[2], 0, 0, 1, size.Height)
		Put(r.sides[3], size.Width-1, 0, 1, size.Height)
		for i, at := range corners {
			Put(parts[len(r.sides)+i], float32(at.X)*(size.Width-outlineRadius), float32(at.Y)*(size.Height-outlineRadius), outlineRadius, outlineRadius)
		}
	}}
}

// corner is clear within the arc, and the background beyond it.
func (r *Outline) corner(at image.Point, side int) image.Image {
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	ink, ground := color.RGBAModel.Convert(Color(r.ink)).(color.RGBA), color.RGBAModel.Convert(Color(Background)).(color.RGBA)
	centre, thickness := image.Pt(1, 1).Sub(at).Mul(side), float64(side)/outlineRadius
	for y := range side {
		for x := range side {
			beyond := math.Hypot(float64(x-centre.X)+0.5, float64(y-centre.Y)+0.5) - float64(side) + 0.5
			outside, covered := min(max(beyond, 0), 1), min(max(beyond+thickness, 0), 1)
			mix := func(ink, ground uint8) uint8 { return uint8(float64(ink)*(covered-outside) + float64(ground)*outside) }
			img.SetRGBA(x, y, color.RGBA{mix(ink.R, ground.R), mix(ink.G, ground.G), mix(ink.B, ground.B), mix(ink.A, ground.A)})
		}
	}
	return img
}
