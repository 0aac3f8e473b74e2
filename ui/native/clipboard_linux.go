//go:build !ci

package native

/*
#cgo LDFLAGS: -lX11 -Wl,--wrap=XConvertSelection
#include <X11/Xlib.h>

int __real_XConvertSelection(Display *, Atom, Atom, Atom, Window, Time);

static _Atomic Window waiting;

// Of glfw's requests, only the one to the clipboard manager names no property.
int __wrap_XConvertSelection(Display *display, Atom selection, Atom target, Atom property, Window requestor, Time time) {
	if (property == None)
		waiting = requestor;
	return __real_XConvertSelection(display, selection, target, property, requestor, time);
}

static Window waitingWindow(void) { return waiting; }
*/
import "C"

import (
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/jezek/xgb/xproto"
)

const handoverTimeout = 2 * time.Second

// SetPrimary offers text to a middle click in any window.
func SetPrimary(text string) {
	if fyneRunning.Load() {
		glfw.SetX11SelectionString(text)
	}
}

// LimitHandover is for a goroutine of its own, from when Fyne is told to stop until ended is closed.
// As glfw ends, it hands what was copied to the clipboard manager, and would wait for ever on one
// that is frozen. After a time, this refuses in the manager's place.
func (d *Desktop) LimitHandover(ended <-chan struct{}) {
	const request = "SAVE_TARGETS"
	for {
		select {
		case <-ended:
			return
		case <-time.After(handoverTimeout):
		}
		target, err := xproto.InternAtom(d.conn, false, uint16(len(request)), request).Reply()
		if w := xproto.Window(C.waitingWindow()); w != 0 && err == nil && target != nil {
			refusal := xproto.SelectionNotifyEvent{Requestor: w, Target: target.Atom}
			xproto.SendEvent(d.conn, false, w, 0, string(refusal.Bytes()))
		}
	}
}
