package cocoa

import (
	"os"

	"github.com/ebitengine/purego/objc"
)

// glfwDelegate is the class that glfw's cocoa_init.m makes the application's delegate.
const glfwDelegate = "GLFWApplicationDelegate"

// OnQuit calls quit for Cmd+Q and the Dock's Quit. At a logout, restart or shutdown it calls logout,
// and the process then exits. By itself glfw refuses all of these, and asks every window to close.
func OnQuit(quit, logout func()) {
	const cancel, now uint = 0, 1
	replaceMethod(glfwDelegate, "applicationShouldTerminate:", "Q@:@", objc.NewIMP(func(objc.ID, objc.SEL, objc.ID) uint {
		if loggingOut() {
			logout()
			return now
		}
		quit()
		return cancel
	}))
}

// loggingOut looks for the reason that only the login window gives when it asks an app to quit.
func loggingOut() bool {
	const reason uint32 = 'w'<<24 | 'h'<<16 | 'y'<<8 | '?'
	event := send(send(class("NSAppleEventManager"), "sharedAppleEventManager"), "currentAppleEvent")
	return send(event, "attributeDescriptorForKeyword:", reason) != null || send(event, "paramDescriptorForKeyword:", reason) != null
}

// OnReopen calls reopened when the user opens the app while it runs.
func OnReopen(reopened func()) {
	replaceMethod(glfwDelegate, "applicationShouldHandleReopen:hasVisibleWindows:", "B@:@B", objc.NewIMP(func(objc.ID, objc.SEL, objc.ID, bool) bool {
		reopened()
		return true // macOS goes on to restore a minimised window
	}))
}

// ShowInDock puts the app in the Dock and the app switcher, or takes it out. glfw puts it there as it makes its first window.
func ShowInDock(show bool) {
	const regular, accessory uint = 0, 1
	policy := accessory
	if show {
		policy = regular
	}
	send(application(), "setActivationPolicy:", policy)
}

// App is another application's process id. The zero App is none.
type App int32

// Frontmost returns the application that has the keyboard, unless that is this one.
func Frontmost() App {
	defer autoreleasePool()()
	front := send(send(class("NSWorkspace"), "sharedWorkspace"), "frontmostApplication")
	if pid := objc.Send[int32](front, objc.RegisterName("processIdentifier")); int(pid) != os.Getpid() {
		return App(pid)
	}
	return 0
}

// Activate gives the application the keyboard, and reports whether it was still there to take it.
func (a App) Activate() bool {
	const ignoringOthers uint = 1 << 1
	defer autoreleasePool()()
	running := send(class("NSRunningApplication"), "runningApplicationWithProcessIdentifier:", int32(a))
	return a != 0 && running != null && objc.Send[bool](running, objc.RegisterName("activateWithOptions:"), ignoringOthers)
}
