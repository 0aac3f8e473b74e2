package kit

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"
)

func TestUnderscoresInCodeCanBeSeen(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(Theme{})
	for _, scale := range []float32{1, 1.25, 1.5, 2} {
		c := software.NewCanvas()
		c.SetScale(scale)
		c.SetContent(NewText("___", Font{Size: TailSize, Mono: true}, Ink))
		c.Resize(fyne.NewSize(60, 30))
		picture, ground, most := c.Capture(), luminance(Color(Background))+0.05, 0.0
		for y := range picture.Bounds().Dy() {
			pixel := luminance(picture.At(int(14*scale), y)) + 0.05
			most = max(most, pixel/ground, ground/pixel)
		}
		if most < 3 {
			t.Errorf("at scale %v their contrast is %.1f:1", scale, most)
		}
	}
}
