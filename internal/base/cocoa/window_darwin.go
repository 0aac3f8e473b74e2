package cocoa

import (
	"structs"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// Window is an NSWindow of glfw's.
type Window objc.ID

// overlays says of each whether it may take the keyboard now. They last as long as the app.
var overlays = map[Window]bool{}

// rect is an NSRect.
type rect struct {
	_                   structs.HostLayout
	X, Y, Width, Height float64
}

// MakeOverlay shows w on every space, even over a full-screen app and after Cmd+H, and
// has it follow the pointer and take clicks without taking the keyboard.
func (w Window) MakeOverlay() {
	if _, done := overlays[w]; done {
		return
	}
	overlays[w] = false
	refuseKeyboard()

	const allSpaces, stationary, ignoresCycle, fullScreenAuxiliary uint = 1 << 0, 1 << 4, 1 << 6, 1 << 8
	window := objc.ID(w)
	send(window, "setCollectionBehavior:", allSpaces|stationary|ignoresCycle|fullScreenAuxiliary)
	send(window, "setExcludedFromWindowsMenu:", true)
	send(window, "setCanHide:", false)
	// The public way takes an NSPanel, which glfw does not make. This is what one does inside.
	const preventActivation = "_setPreventsActivation:"
	if objc.Send[bool](window, objc.RegisterName("respondsToSelector:"), objc.RegisterName(preventActivation)) {
		send(window, preventActivation, true)
	}

	// glfw's own tracking area works only in the key window, and a click lands where the pointer was last reported.
	const enterAndExit, moves, always, wholeView uint = 0x01, 0x02, 0x80, 0x200
	view := send(window, "contentView")
	area := send(send(class("NSTrackingArea"), "alloc"), "initWithRect:options:owner:userInfo:", rect{}, enterAndExit|moves|always|wholeView, view, null)
	send(view, "addTrackingArea:", area)
}

// AcceptKeyboard says whether an overlay may become the key window.
func (w Window) AcceptKeyboard(accept bool) { overlays[w] = accept }

// refuseKeyboard replaces two methods for which glfw's cocoa_window.m always says yes.
var refuseKeyboard = sync.OnceFunc(func() {
	accepts := objc.NewIMP(func(window objc.ID, _ objc.SEL) bool {
		accept, overlay := overlays[Window(window)]
		return accept || !overlay
	})
	replaceMethod("GLFWWindow", "canBecomeKeyWindow", "B@:", accepts)
	replaceMethod("GLFWWindow", "canBecomeMainWindow", "B@:", accepts)
})

// OnScreensChanged calls changed when a monitor comes, goes or moves, or the Dock does, for as long as the app runs.
func OnScreensChanged(changed func()) {
	const anySender, sendersThread = null, null
	send(send(class("NSNotificationCenter"), "defaultCenter"), "addObserverForName:object:queue:usingBlock:",
		nsString("NSApplicationDidChangeScreenParametersNotification"), anySender, sendersThread, objc.NewBlock(func(objc.Block, objc.ID) { changed() }))
}

// AllowSoftwareRendering lets windows open on a Mac with no GPU, such as a virtual machine. glfw's
// nsgl_context.m begins its list of attributes by demanding one. On any other Mac this changes nothing.
func AllowSoftwareRendering() {
	const (
		format, initialize = "NSOpenGLPixelFormat", "initWithAttributes:"
		accelerated        = 73
		allowOffline       = 96
	)
	probe := send(send(class(format), "alloc"), initialize, &[...]uint32{accelerated, allowOffline, 0})
	if probe != null {
		send(probe, "release")
		return
	}
	var original uintptr
	original = replaceMethod(format, initialize, "@@:^I", objc.NewIMP(func(self objc.ID, selector objc.SEL, attributes *uint32) uintptr {
		if *attributes == accelerated {
			attributes = &unsafe.Slice(attributes, 2)[1] // the list ends in a zero
		}
		made, _, _ := purego.SyscallN(original, uintptr(self), uintptr(selector), uintptr(unsafe.Pointer(attributes)))
		return made
	}))
}
