package tray

import (
	"context"

	"fyne.io/systray"

	"perch/ui/kit"
)

// start shows the icon. macOS always has a tray, and wants it made on the UI thread.
func (t *Tray) start(ctx context.Context) (context.Context, error) {
	ready := make(chan struct{})
	kit.Do(func() {
		var start func()
		start, t.remove = systray.RunWithExternalLoop(func() { close(ready) }, nil)
		start()
	})
	select {
	case <-ready:
		t.report(true)
	case <-ctx.Done():
	}
	return ctx, ctx.Err()
}
