package cocoa

import (
	"os"

	"github.com/ebitengine/purego/objc"
)

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

func get(object objc.ID, property string) objc.ID { return object.Send(objc.RegisterName(property)) }

func set[T bool | uint](object objc.ID, setter string, value T) {
	object.Send(objc.RegisterName(setter), value)
}

// LeaveDock takes the app out of the Dock and the app switcher. As glfw puts it there on starting, this must come after.
func LeaveDock() {
	const accessory = 1
	set[uint](get(class("NSApplication"), "sharedApplication"), "setActivationPolicy:", accessory)
}

// MakeOverlay shows an NSWindow on every space, even over a full-screen app, and has it
// take clicks without activating Perch.
func MakeOverlay(nsWindow uintptr) {
	const allSpaces, stationary, ignoresCycle, fullScreenAuxiliary = 1 << 0, 1 << 4, 1 << 6, 1 << 8
	w := objc.ID(nsWindow)
	set[uint](w, "setCollectionBehavior:", allSpaces|stationary|ignoresCycle|fullScreenAuxiliary)
	set(w, "setExcludedFromWindowsMenu:", true)
	// The public way takes an NSPanel, which glfw does not make. This is what one does inside.
	const preventActivation = "_setPreventsActivation:"
	if objc.Send[bool](w, objc.RegisterName("respondsToSelector:"), objc.RegisterName(preventActivation)) {
		set(w, preventActivation, true)
	}
}

// OnScreensChanged calls changed when a monitor comes, goes or moves, or the Dock does, for as long as the app runs.
func OnScreensChanged(changed func()) {
	name := class("NSString").Send(objc.RegisterName("stringWithUTF8String:"), "NSApplicationDidChangeScreenParametersNotification")
	block := objc.NewBlock(func(objc.Block, objc.ID) { changed() })
	const anySender, sendersThread objc.ID = 0, 0
	get(class("NSNotificationCenter"), "defaultCenter").Send(
		objc.RegisterName("addObserverForName:object:queue:usingBlock:"), name, anySender, sendersThread, block)
}

// App is another application's process id. The zero App is none.
type App int32

// Frontmost returns the application that has the keyboard, unless that is this one.
func Frontmost() App {
	front := get(get(class("NSWorkspace"), "sharedWorkspace"), "frontmostApplication")
	if pid := objc.Send[int32](front, objc.RegisterName("processIdentifier")); int(pid) != os.Getpid() {
		return App(pid)
	}
	return 0
}

// Activate gives the application the keyboard, and reports whether it was still there to take it.
func (a App) Activate() bool {
	const ignoringOthers uint = 1 << 1
	running := class("NSRunningApplication").Send(objc.RegisterName("runningApplicationWithProcessIdentifier:"), int32(a))
	return a != 0 && running != 0 && objc.Send[bool](running, objc.RegisterName("activateWithOptions:"), ignoringOthers)
}
