//go:build ci || windows

package kit

// clipboardPNG finds no image. On Windows, Claude Code reads one itself at Alt+V.
func clipboardPNG() []byte { return nil }
