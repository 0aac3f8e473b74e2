//go:build !ci

package kit

import "perch/internal/base/cocoa"

func clipboardPNG() []byte { return cocoa.ClipboardPNG() }
