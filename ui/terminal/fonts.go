package terminal

import (
	"fyne.io/fyne/v2"

	"perch/internal/base/latest"
	"perch/ui/terminal/raster"
)

// Glyphs returns the terminals' font as it is drawn on a canvas, with the device pixels to a unit there.
func (w *Windows) Glyphs(c fyne.Canvas) (glyphs *raster.Set, scale float32) {
	at := w.host.geometry(w.host.Settings.Current().Get().Terminal, false, c)
	return at.glyphs, at.scale
}

// FontArrivals changes whenever Glyphs may have gained characters.
func (w *Windows) FontArrivals() latest.Reader[struct{}] { return w.host.fonts.Arrivals() }
