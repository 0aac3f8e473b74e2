//go:build !linux

package doctor

import (
	"context"

	"perch/persist"
)

// desktop has nothing to check: the tray and notifications are part of the system.
func desktop(context.Context, persist.Home) []Finding { return nil }
