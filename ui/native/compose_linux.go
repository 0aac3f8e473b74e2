//go:build !ci

package native

/*
#cgo LDFLAGS: -lX11 -Wl,--wrap=XFilterEvent
#include <X11/Xlib.h>

Bool __real_XFilterEvent(XEvent *event, Window window);

// glfw reports a key even when an input method has taken it, so that Backspace
// inside a Korean syllable would also delete the character before it, and the Enter
// that picks a Chinese word would submit the prompt. The linker sends glfw's call here,
// where such a key becomes an event that glfw ignores. The input method sends back
// the keys that it has no use for, in order with the text that it commits.
Bool __wrap_XFilterEvent(XEvent *event, Window window) {
	Bool pressed = event->type == KeyPress;
	Bool taken = __real_XFilterEvent(event, window);
	if (pressed && taken)
		event->type = NoExpose;
	return taken;
}
*/
import "C"
