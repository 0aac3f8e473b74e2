//go:build !ci

package native

import (
	_ "unsafe" // for go:linkname

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

//go:linkname deleteTextTextures fyne.io/fyne/v2/internal/cache.DeleteTextTexturesFor
func deleteTextTextures(fyne.Canvas)

// OnClosed is SetOnClosed for a window that is to be freed. Fyne caches drawn text for
// good once its window is gone, and through it keeps the window and all that it showed.
func OnClosed(w fyne.Window, closed func()) {
	w.SetOnClosed(func() {
		closed()
		beforeClose(w)
		if v := viewport(w); v != nil && fyneRunning.Load() {
			removeCallbacks(v)
			v.MakeContextCurrent() // other windows have textures with the same numbers
			deleteTextTextures(w.Canvas())
			glfw.DetachCurrentContext()
			trimSoon()
		}
	})
}

// removeCallbacks covers the last frame of a closed window. In it, Fyne would crash at a resize
// or a move of the pointer, and take a second click on the close button as a reason to
// keep the window for ever.
func removeCallbacks(v *glfw.Window) {
	v.SetCloseCallback(nil)
	v.SetCursorPosCallback(nil)
	v.SetCursorEnterCallback(nil)
	v.SetMouseButtonCallback(nil)
	v.SetScrollCallback(nil)
	v.SetFramebufferSizeCallback(nil)
}
