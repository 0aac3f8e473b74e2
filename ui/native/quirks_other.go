//go:build !ci && (darwin || windows)

package native

import (
	"image"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// On these systems, what X11 and XWayland need help with is right as glfw and Fyne do it.

func chooseScale()                       {}
func inferLeaving(*overlay)              {}
func (*Desktop) hidden(*overlay)         {}
func (*Desktop) passKeyboardOn() bool    { return false }
func float(fyne.Window)                  {}
func (*Desktop) gainedKeyboard(*overlay) {}
func requestFocus(w fyne.Window)         { w.RequestFocus() }

func workArea(m *glfw.Monitor, _ image.Rectangle) image.Rectangle {
	x, y, width, height := m.GetWorkarea()
	return image.Rect(x, y, x+width, y+height)
}
