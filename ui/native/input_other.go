//go:build ci || !linux

package native

import "context"

// ReadInputPromptly returns at once: only X11 has a connection to sleep on.
func ReadInputPromptly(context.Context, func(context.Context, func())) error { return nil }
