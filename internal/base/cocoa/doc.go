// Package cocoa has all of Perch's own calls to macOS. It uses neither cgo nor Fyne, so it can be checked
// from any system. A class or method that is missing costs its feature and nothing more, as a message to
// nil does nothing. Everything but notifications and the clipboard is for the main thread.
package cocoa
