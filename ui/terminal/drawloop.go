package terminal

import (
	"context"
	"time"

	"perch/ui/kit"
	"perch/ui/native"
)

// The intervals between frames. Fyne repaints a whole window for any change, so the
// number of frames is nearly all that output costs.
const (
	intervalAfterInput = 6 * time.Millisecond
	intervalFocused    = 16 * time.Millisecond // from the start of one frame to that of the next
	intervalFlooded    = 50 * time.Millisecond
	intervalUnfocused  = 100 * time.Millisecond
	// tileInterval is the interval for tiles without the keyboard. They are drawn together, and so share each frame.
	tileInterval = 250 * time.Millisecond
)

// flood is more output in one frame than anyone could read. Parsing it sooner is worth more than frames.
const flood = 128 << 10

// drawLoop draws output as it arrives, until ctx ends. Output after a pause is drawn at
// once, and so are the two frames after input; a steady stream is drawn at a limited rate.
func (g *grid) drawLoop(ctx context.Context) {
	hurried := false // the last wait was cut short by input
	for {
		select {
		case <-g.mirror.changed:
		case <-ctx.Done():
			return
		}
		if g.batched.Load() {
			g.waitForFrame(ctx, time.Until(time.Now().Truncate(tileInterval).Add(tileInterval)))
		}
		rest := make(chan time.Duration, 1)
		kit.DoAndWait(ctx, func() { rest <- g.drawOutput() })
		if ctx.Err() != nil {
			return
		}
		time.Sleep(intervalAfterInput)
		// A hurried frame may have come too soon for the echo, so no wait follows it.
		hurried = !hurried && g.waitForFrame(ctx, <-rest-intervalAfterInput)
	}
}

// waitForFrame reports whether input ended the wait early.
func (g *grid) waitForFrame(ctx context.Context, d time.Duration) (hurried bool) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	case <-g.sent:
		return true
	}
	return false
}

func (g *grid) drawOutput() (rest time.Duration) {
	if text := g.mirror.takeCopied(); text != "" && !g.paused {
		g.host.clipboard.SetContent(text)
	}
	began, parsed := time.Now(), g.mirror.parsed.Swap(0)
	g.draw()
	g.recheckLink()
	g.owner.outputDrawn()
	if !g.focused || g.paused {
		return intervalUnfocused
	}
	native.PaintNow()
	if parsed > flood {
		return intervalFlooded
	}
	took := time.Since(began)
	return max(intervalFocused-took, took/2) // a slow painter must leave time for the other windows
}
