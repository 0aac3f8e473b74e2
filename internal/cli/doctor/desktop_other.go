//go:build !linux

package doctor

import "context"

// desktop has nothing to check: the tray and notifications are part of the system.
func desktop(context.Context) []Finding { return nil }
