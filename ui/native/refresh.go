//go:build !ci

package native

import (
	"context"
	"time"
	_ "unsafe" // for go:linkname

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"perch/ui/kit"
)

//go:linkname cacheLife fyne.io/fyne/v2/internal/cache.ValidDuration
var cacheLife time.Duration

type (
	beforeChildren = func(fyne.CanvasObject, fyne.Position, fyne.Position, fyne.Size) (stop bool)
	afterChildren  = func(fyne.CanvasObject, fyne.Position, fyne.CanvasObject)
)

//go:linkname walkAll fyne.io/fyne/v2/internal/driver.WalkCompleteObjectTree
func walkAll(fyne.CanvasObject, beforeChildren, afterChildren) (stopped bool)

//go:linkname walkVisible fyne.io/fyne/v2/internal/driver.WalkVisibleObjectTree
func walkVisible(fyne.CanvasObject, beforeChildren, afterChildren) (stopped bool)

// KeepRefreshing sees to it that every change to a window is drawn, until ctx ends. Fyne forgets which
// window an object is in a minute after it last asked, and then drops the object's Refresh. It asks again
// for a window that has gone undrawn, but never for one that is drawn often. It needs a goroutine of its own.
func KeepRefreshing(ctx context.Context, driver fyne.Driver) {
	ask := func(o fyne.CanvasObject, _ fyne.Position, _ fyne.CanvasObject) { driver.CanvasForObject(o) }
	forgotten := func(o fyne.CanvasObject, _, _ fyne.Position, _ fyne.Size) bool {
		return driver.CanvasForObject(o) == nil
	}
	kit.Every(ctx, cacheLife/2, func() {
		for _, w := range driver.AllWindows() {
			v, canvas := viewport(w), w.Canvas()
			if v == nil || !fyneRunning.Load() {
				continue
			}
			for _, root := range append([]fyne.CanvasObject{canvas.Content()}, canvas.Overlays().List()...) {
				walkAll(root, nil, ask)
				// It can be too late, after the process was stopped. Drawing reminds Fyne of everything.
				if v.GetAttrib(glfw.Visible) == glfw.True && walkVisible(root, forgotten, nil) {
					canvas.Refresh(root)
				}
			}
		}
	})
}
