//go:build headless

package entry

import "perch/internal/app"

// Windows returns nil.
func Windows() app.Windows { return nil }
