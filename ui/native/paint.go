//go:build !ci

package native

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

const fyneDriverPackage = "fyne.io/fyne/v2/internal/driver/glfw"

//go:linkname drawSingleFrame fyne.io/fyne/v2/internal/driver/glfw.(*gLDriver).drawSingleFrame
func drawSingleFrame(driver unsafe.Pointer)

// fyneRunning is true while glfw may be called. Once Fyne has quit, it runs
// queued functions on the caller's goroutine, where a call to glfw would panic.
//
//go:linkname fyneRunning fyne.io/fyne/v2/internal/driver/glfw.running
var fyneRunning atomic.Bool

// PaintNow draws the windows that have changed, without waiting up to 17 ms for
// Fyne's next tick. Each call costs a whole frame, so the caller limits the rate.
func PaintNow() {
	driver := reflect.ValueOf(fyne.CurrentApp().Driver())
	if fyneRunning.Load() && reflect.Indirect(driver).Type().PkgPath() == fyneDriverPackage {
		drawSingleFrame(driver.UnsafePointer())
		glfw.PollEvents() // drawing may have read keys off the connection, unseen by ReadInputPromptly
	}
}
