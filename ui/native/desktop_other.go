//go:build !ci && (darwin || windows)

package native

import (
	"image"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// Desktop is the window system. Here overlays get what glfw offers everywhere:
// they stay on top and appear without focus, but reserve no edge.
type Desktop struct{}

// Connect reaches the window system.
func Connect() (*Desktop, error) { return &Desktop{}, nil }

// Watch returns at once, as no change to the work area is reported here.
func (*Desktop) Watch(func()) {}

// Close does nothing.
func (*Desktop) Close() {}

func (*Desktop) prepare(o *overlay)           { viewport(o.window).SetAttrib(glfw.Floating, glfw.True) }
func (*Desktop) keepOnTop(*overlay)           {}
func (*Desktop) reserve(*overlay, claim) bool { return false }
func (*Desktop) takeKeyboard(o *overlay)      { o.window.RequestFocus() }
func (*Desktop) lostKeyboard(*overlay)        {}
func (*Desktop) returnKeyboard() bool         { return false }

func (*Desktop) pointer(o *overlay) image.Point {
	v := viewport(o.window)
	x, y := v.GetCursorPos()
	return image.Pt(v.GetPos()).Add(image.Pt(int(x), int(y)))
}
