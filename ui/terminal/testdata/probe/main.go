// Probe checks, on a real desktop, that the ways round Fyne's tick still work.
// It ends cleanly once a key has been read ahead of the tick.
package main

import (
	"context"
	"image"
	"log"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/canvas"

	"perch/ui/kit"
	"perch/ui/native"
)

func main() {
	a := app.NewWithID("probe")
	w := a.NewWindow("Probe")
	painted, prompt := false, false
	picture := canvas.NewRaster(func(int, int) image.Image {
		painted = true
		return image.NewRGBA(image.Rect(0, 0, 1, 1))
	})
	w.SetContent(picture)
	w.Resize(fyne.NewSquareSize(200))
	w.Canvas().SetOnTypedRune(func(rune) {
		if !prompt {
			return
		}
		kit.Do(func() {
			painted = false
			picture.Refresh()
			native.PaintNow()
			if !painted {
				log.Fatal("PaintNow left the window for the next tick")
			}
			a.Quit()
		})
	})
	go func() {
		err := native.ReadInputPromptly(context.Background(), func(ctx context.Context, read func()) {
			kit.DoAndWait(ctx, func() {
				prompt = true
				read()
				prompt = false
			})
		})
		if err != nil {
			log.Fatal(err)
		}
	}()
	w.ShowAndRun()
	native.PaintNow() // must be harmless now that glfw has gone
	native.SetPrimary("")
}
