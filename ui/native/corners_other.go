//go:build !ci && (darwin || windows)

package native

// cutCorners leaves them square.
func (*overlay) cutCorners() {}
