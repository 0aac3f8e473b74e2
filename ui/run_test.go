package ui

import (
	"testing"

	"fyne.io/fyne/v2"
)

func TestNothingIsQueuedForTheLoopAsItEnds(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	defer fyne.SetCurrentApp(fyne.CurrentApp())
	if newApp("test").Lifecycle().(interface{ OnStopped() func() }).OnStopped() != nil {
		t.Error("Fyne has work for after its loop, on which a quit can hang")
	}
}
