//go:build ci

package native

import (
	"errors"

	"fyne.io/fyne/v2"
)

// Desktop is never connected in a build without a display driver.
type Desktop struct{}

// Connect always fails.
func Connect() (*Desktop, error) { return nil, errors.New("this build has no display driver") }

// NewOverlay has no desktop to make one on.
func (*Desktop) NewOverlay(fyne.Window) Overlay { return nil }

// Watch returns at once.
func (*Desktop) Watch(func()) {}

// Close does nothing.
func (*Desktop) Close() {}
