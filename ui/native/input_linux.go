//go:build !ci

package native

// #include <X11/Xlib.h>
import "C"

import (
	"context"
	"errors"
	"os"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
	"golang.org/x/sys/unix"

	"perch/ui/kit"
)

// ReadInputPromptly has keys and clicks handled as they arrive, where Fyne would
// look for them sixty times a second. It sleeps on the connection to the X server, so
// it costs nothing at rest, and lets Fyne doze. Unlike the rest of this package it needs a goroutine
// of its own, and returns when ctx ends; onUI is kit.DoAndWait, or calls it.
func ReadInputPromptly(ctx context.Context, onUI func(context.Context, func())) error {
	found := make(chan C.int, 1)
	onUI(ctx, func() {
		if fyneRunning.Load() {
			found <- C.XConnectionNumber((*C.Display)(unsafe.Pointer(glfw.GetX11Display())))
		}
	})
	if len(found) == 0 {
		return nil
	}
	ended, end, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ended.Close()
	defer end.Close()
	defer context.AfterFunc(ctx, func() { end.Close() })()

	reading, stop := context.WithCancel(ctx)
	defer stop()
	var seen uint
	go kit.Suspend(reading, func() (hadInput bool) {
		PaintNow()
		before := seen
		seen = eventsRead()
		return seen != before
	})

	watched := []unix.PollFd{{Fd: int32(<-found), Events: unix.POLLIN}, {Fd: int32(ended.Fd())}}
	for ctx.Err() == nil && fyneRunning.Load() {
		if _, err := unix.Poll(watched, -1); err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
		onUI(ctx, func() {
			if fyneRunning.Load() {
				glfw.PollEvents()
			}
		})
	}
	return nil
}
