// Package win32 is what Perch asks of Windows beyond glfw. It uses neither cgo nor Fyne, so
// it can be checked from any system. What concerns a window is for the thread that made it.
package win32
