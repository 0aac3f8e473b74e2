//go:build !linux

package notify

import (
	"runtime"

	"github.com/gen2brain/beeep"
)

// beeepDesk can only show: the system offers it no click and no withdrawal.
type beeepDesk struct{}

// NewBackend returns the system's notification centre.
func NewBackend() Backend {
	beeep.AppName = appName
	return beeepDesk{}
}

func (beeepDesk) Show(note Notification) error {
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
