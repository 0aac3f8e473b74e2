//go:build ci || !linux

package native

// SetPrimary does nothing: only X11 has a primary selection.
func SetPrimary(string) {}

// LimitHandover returns at once: only X11 has a clipboard manager to wait for.
func (*Desktop) LimitHandover(<-chan struct{}) {}
