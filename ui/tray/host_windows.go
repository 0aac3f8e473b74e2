package tray

import (
	"context"
	"errors"
	"runtime"
	"time"

	"fyne.io/systray"

	"perch/ui/kit"
)

// trayWait is how long the icon gets to appear. systray does not report that it failed.
const trayWait = 30 * time.Second

// start shows the icon from a thread of its own, since an open menu holds up the thread that made the icon.
func (t *Tray) start(ctx context.Context) (context.Context, error) {
	ready, ended := make(chan struct{}), make(chan struct{})
	kit.DoAndWait(ctx, func() {
		t.remove = func() {
			systray.Quit()
			select {
			case <-ended: // a window that is left would call into Go as the process exits, and crash it
			case <-time.After(time.Second):
			}
		}
		go func() {
			defer close(ended)
			runtime.LockOSThread()
			systray.Run(func() { close(ready) }, nil)
		}()
	})
	select {
	case <-ready:
		t.report(true)
	case <-time.After(trayWait):
		return ctx, errors.New("the taskbar did not take the icon")
	case <-ctx.Done():
	}
	return ctx, ctx.Err()
}
