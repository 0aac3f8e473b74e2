package win32

import "golang.org/x/sys/windows"

// The extended window styles.
const (
	toolWindow = 0x80
	appWindow  = 0x40000
	noActivate = 0x8000000
)

// Where GetWindowLongPtr finds things.
const (
	procedureIndex = ^uintptr(4 - 1)  // -4
	styleIndex     = ^uintptr(20 - 1) // -20
)

func proc(library, name string) *windows.LazyProc {
	return windows.NewLazySystemDLL(library).NewProc(name)
}

func user32(name string) *windows.LazyProc { return proc("user32.dll", name) }

// Window is an HWND. Calls on it are not checked: one that fails leaves it a more ordinary window.
type Window uintptr

// Foreground returns the window that has the keyboard.
func Foreground() Window { return Window(windows.GetForegroundWindow()) }

// Activate gives w the keyboard, and reports whether it was still there to take it.
func (w Window) Activate() bool {
	if !windows.IsWindowVisible(windows.HWND(w)) {
		return false
	}
	done, _, _ := user32("SetForegroundWindow").Call(uintptr(w))
	return done != 0
}

// MakeOverlay keeps w off the taskbar and out of Alt+Tab, which also shows it on every virtual desktop.
func (w Window) MakeOverlay() { w.restyle(toolWindow|noActivate, appWindow) }

// AcceptKeyboard says whether a click may give w the keyboard.
func (w Window) AcceptKeyboard(accept bool) {
	if accept {
		w.restyle(0, noActivate)
	} else {
		w.restyle(noActivate, 0)
	}
}

func (w Window) restyle(add, remove uintptr) {
	style, _, _ := user32("GetWindowLongPtrW").Call(uintptr(w), styleIndex)
	_, _, _ = user32("SetWindowLongPtrW").Call(uintptr(w), styleIndex, style&^remove|add)
}

// listen tells heard of each message to w, before w's own procedure has it.
func (w Window) listen(heard func(message uint32, wParam uintptr)) {
	own, _, _ := user32("GetWindowLongPtrW").Call(uintptr(w), procedureIndex)
	forward := user32("CallWindowProcW")
	_, _, _ = user32("SetWindowLongPtrW").Call(uintptr(w), procedureIndex, windows.NewCallback(
		func(window, message, wParam, lParam uintptr) uintptr {
			heard(uint32(message), wParam)
			result, _, _ := forward.Call(own, window, message, wParam, lParam)
			return result
		}))
}
