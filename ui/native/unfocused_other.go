//go:build !ci && (darwin || windows)

package native

import "fyne.io/fyne/v2"

// appearUnfocused has nothing to add to glfw's FocusOnShow.
func (*Desktop) appearUnfocused(fyne.Window) {}
