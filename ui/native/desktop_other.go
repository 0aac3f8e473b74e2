//go:build !ci && (darwin || windows)

package native

import "image"

// changes carries news of the work area from the UI thread, which must not wait, to Watch.
type changes struct{ news, closed chan struct{} }

func newChanges() changes { return changes{news: make(chan struct{}, 1), closed: make(chan struct{})} }

func (c changes) announce() {
	select {
	case c.news <- struct{}{}:
	default:
	}
}

func (c changes) relay(changed func()) {
	for {
		select {
		case <-c.news:
			changed()
		case <-c.closed:
			return
		}
	}
}

// Close ends Watch.
func (d *Desktop) Close() { close(d.changes.closed) }

// keepOnTop has nothing to repeat: these systems remember a hidden window's properties.
func (*Desktop) keepOnTop(*overlay) {}

func (*Desktop) pointer(o *overlay) image.Point {
	v := viewport(o.window)
	x, y := v.GetCursorPos()
	return image.Pt(v.GetPos()).Add(image.Pt(int(x), int(y)))
}
