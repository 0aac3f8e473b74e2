// Package native does for windows what Fyne has no call for: staying on top,
// placement, and taking or refusing the keyboard. It alone reaches under Fyne.
// Everything here is for the UI thread, and does nothing to Fyne's test windows.
package native

// Class is the name by which desktops group Perch's windows.
const Class = "perch"
