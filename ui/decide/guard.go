package decide

import (
	"image"
	"time"
)

// Steady is how long a deciding button must have stood still before it works.
// A click any sooner was meant for whatever was there before.
const Steady = 400 * time.Millisecond

// Guard knows whether some buttons have stood still for long enough.
type Guard struct {
	Now   func() time.Time
	at    image.Point
	since time.Time
}

// Disturb says that the buttons have just appeared, or changed their meaning.
func (g *Guard) Disturb() { g.since = g.Now() }

// Note says where on the screen the buttons are.
func (g *Guard) Note(at image.Point) {
	if at != g.at {
		g.at = at
		g.Disturb()
	}
}

// Ready reports whether a press may count.
func (g *Guard) Ready() bool { return !g.since.IsZero() && g.Now().Sub(g.since) >= Steady }
