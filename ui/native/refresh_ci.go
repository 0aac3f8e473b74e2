//go:build ci

package native

import (
	"context"

	"fyne.io/fyne/v2"
)

// KeepRefreshing has nothing to do without real windows.
func KeepRefreshing(context.Context, fyne.Driver) {}
