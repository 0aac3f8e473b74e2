package decide

import (
	"image"
	"time"
)

// ClickDelay is how long a deciding button must have stayed in place before it works. A
// click any sooner was meant for whatever was there before.
const ClickDelay = 400 * time.Millisecond

// ClickGuard ignores clicks on buttons that have just appeared or moved.
type ClickGuard struct {
	Now   func() time.Time
	at    image.Point
	since time.Time
}

// Reset says that the buttons have just appeared, or changed their meaning.
func (g *ClickGuard) Reset() { g.since = g.Now() }

// SetPosition says where on the screen the buttons are.
func (g *ClickGuard) SetPosition(at image.Point) {
	if at != g.at {
		g.at = at
		g.Reset()
	}
}

// Ready reports whether a press may count.
func (g *ClickGuard) Ready() bool { return !g.since.IsZero() && g.Now().Sub(g.since) >= ClickDelay }
