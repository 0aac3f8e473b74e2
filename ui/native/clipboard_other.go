//go:build ci || !linux

package native

import "context"

// ClipboardImage finds no image. On macOS and Windows, Claude Code reads the
// clipboard itself with what the system ships.
func ClipboardImage(context.Context) ([]byte, error) { return nil, nil }

// Primary returns nothing: only X11 has a primary selection.
func Primary(context.Context) (string, error) { return "", nil }

// SetPrimary does nothing: only X11 has a primary selection.
func SetPrimary(string) {}
