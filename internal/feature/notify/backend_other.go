//go:build !linux

package notify

import (
	"runtime"

	"github.com/gen2brain/beeep"
)

// beeepDesk can only show: the system offers it no click and no withdrawal.
type beeepDesk struct{}

// NewDesk returns the system's notification centre.
func NewDesk() Desk {
	beeep.AppName = appName
	return beeepDesk{}
}

func (beeepDesk) Show(note Note) error {
	if runtime.GOOS == "windows" {
		note.Title, note.Body = toastSafe(note.Title), toastSafe(note.Body)
	}
	if note.Kind.quiet() {
		return beeep.Notify(note.Title, note.Body, "")
	}
	return beeep.Alert(note.Title, note.Body, "")
}

func (beeepDesk) Withdraw(string) error { return nil }
func (beeepDesk) Clicks() <-chan Click  { return nil }
func (beeepDesk) Close()                {}
