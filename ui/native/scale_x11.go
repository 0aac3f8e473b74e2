//go:build !ci && !darwin && !windows

package native

import (
	"cmp"
	"image"
	"os"
	"reflect"
	"unsafe"

	"fyne.io/fyne/v2"

	"perch/internal/base/environ"
)

// desktopScale is the scale that the desktop has asked for. Left to itself, Fyne goes by a monitor's millimetres.
type desktopScale struct {
	// factor is zero while Fyne chooses.
	factor float32
	// chosen says that Fyne has been given it, and changed that windows have been shown at another.
	chosen, changed bool
}

// scaledApp multiplies the scale in Fyne's settings by the desktop's. FYNE_SCALE still overrides both.
type scaledApp struct {
	fyne.App
	scale *desktopScale
}

type scaledSettings struct {
	fyne.Settings
	scale *desktopScale
}

func (a scaledApp) Settings() fyne.Settings { return scaledSettings{a.App.Settings(), a.scale} }
func (s scaledSettings) Scale() float32 {
	return cmp.Or(s.Settings.Scale(), 1) * cmp.Or(s.scale.factor, 1)
}

//go:linkname calculatedScale fyne.io/fyne/v2/internal/driver/glfw.(*window).calculatedScale
func calculatedScale(window unsafe.Pointer) float32

// chooseScale is called before each window is made.
func chooseScale() {
	if d := connected; !d.scale.chosen {
		d.scale.chosen = true
		d.readScale()
		fyne.SetCurrentApp(scaledApp{fyne.CurrentApp(), &d.scale})
	}
}

// readScale reports whether the scale has changed.
func (d *Desktop) readScale() bool {
	factor, stated := scaleIn(string(d.property(d.root, "RESOURCE_MANAGER")))
	// A compositor that states none enlarges the windows itself.
	if factor == d.scale.factor || !stated && d.scale.factor == 0 && !environ.OnWayland() {
		return false
	}
	os.Setenv("FYNE_DISABLE_DPI_DETECTION", "1")
	d.scale.factor = factor
	return true
}

// followScale redraws the shown windows if the desktop's scale has changed.
func (d *Desktop) followScale() {
	if fyneRunning.Load() && d.readScale() {
		d.scale.changed = true
		settings := fyne.CurrentApp().Settings()
		settings.SetTheme(settings.Theme()) // at which Fyne works out each scale again
	}
}

// catchUpWithScale does the same for an overlay that was hidden at the time, which Fyne passes over.
func (d *Desktop) catchUpWithScale(o *overlay) {
	if !d.scale.changed {
		return
	}
	scale := (*float32)(unsafe.Pointer(reflect.ValueOf(o.window.Canvas()).Elem().FieldByName("scale").UnsafeAddr()))
	if now := calculatedScale(reflect.ValueOf(o.window).UnsafePointer()); now != *scale {
		*scale, o.frame = now, image.Rectangle{}
		viewport(o.window).MakeContextCurrent()
		deleteTextTextures(o.window.Canvas())
		o.window.Content().Refresh()
	}
}
