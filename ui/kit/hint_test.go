package kit

import (
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/ui/glyph"
)

func TestAHintStaysInItsWindowAndGoesWithTheClick(t *testing.T) {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(Theme{})
	clicks := 0
	button := NewIconButton(glyph.Close, func() { clicks++ }).WithHint("Hide the changes")
	hints := WithHints(Panel(func(size fyne.Size) { Put(button, size.Width-28, size.Height-28, 28, 28) }, button))
	var due func()
	hints.timer.After = func(_ time.Duration, f func()) func() { due = f; return func() {} }
	window := app.NewWindow("")
	window.SetPadded(false)
	window.SetContent(hints)
	window.Resize(fyne.NewSize(300, 200))

	test.MoveMouse(window.Canvas(), fyne.NewPos(290, 190))
	due()
	if corner := hints.back.Position().Add(hints.back.Size()); !hints.label.Visible() || corner.X > 300 || corner.Y > button.Position().Y {
		t.Errorf("the hint ends at %v, and shows: %t", corner, hints.label.Visible())
	}
	test.TapCanvas(window.Canvas(), fyne.NewPos(290, 190))
	if clicks != 1 || hints.label.Visible() {
		t.Errorf("after %d clicks the hint shows: %t", clicks, hints.label.Visible())
	}
}
