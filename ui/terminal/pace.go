package terminal

import (
	"context"
	"time"

	"perch/ui/kit"
	"perch/ui/native"
)

// The rests between frames. Fyne repaints a whole window for any change, so
// the number of frames is nearly all that output costs.
const (
	restAfterInput = 6 * time.Millisecond
	restFocused    = 28 * time.Millisecond
	restUnfocused  = 100 * time.Millisecond
	// beat is the rest of tiles without the keyboard. They all keep it together, and so share each frame.
	beat = 250 * time.Millisecond
)

// pace draws output as it arrives, until ctx ends. Output after a pause is drawn at
// once, and so are the two frames after input; a steady stream is drawn at a limited rate.
func (g *grid) pace(ctx context.Context) {
	hurried := false // the last rest was cut short by input
	for {
		select {
		case <-g.mirror.changed:
		case <-ctx.Done():
			return
		}
		if g.onBeat.Load() {
			g.rest(ctx, time.Until(time.Now().Truncate(beat).Add(beat)))
		}
		rest := make(chan time.Duration, 1)
		kit.DoAndWait(ctx, func() { rest <- g.drawOutput() })
		if ctx.Err() != nil {
			return
		}
		time.Sleep(restAfterInput)
		// A hurried frame may have come too soon for the echo, so no rest follows it.
		hurried = !hurried && g.rest(ctx, <-rest-restAfterInput)
	}
}

// rest reports whether input cut it short.
func (g *grid) rest(ctx context.Context, d time.Duration) (hurried bool) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	case <-g.sent:
		return true
	}
	return false
}

func (g *grid) drawOutput() (rest time.Duration) {
	if text := g.mirror.takeCopied(); text != "" {
		g.host.clipboard.SetContent(text)
	}
	g.draw()
	g.recheckLink()
	g.owner.outputDrawn()
	if !g.focused {
		return restUnfocused
	}
	native.PaintNow()
	return restFocused
}
