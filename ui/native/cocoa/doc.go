// Package cocoa is what Perch asks of macOS beyond glfw. It uses neither cgo nor Fyne,
// so it can be checked from any system. Everything here is for the main thread.
package cocoa
