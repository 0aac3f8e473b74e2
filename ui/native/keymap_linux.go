//go:build !ci

package native

/*
#cgo LDFLAGS: -lX11 -Wl,--wrap=XNextEvent
#include <stdint.h>
#include <X11/XKBlib.h>
#include <X11/Xutil.h>
#include <X11/keysym.h>

int __real_XNextEvent(Display *display, XEvent *event);
uint32_t _glfwKeySym2Unicode(unsigned int keysym);

static XKeyEvent lastPress;
static unsigned int eventCount;

static unsigned int eventsRead(void) { return eventCount; }

// glfw says where a key is, but not what the keymap makes of it. The linker
// sends its call here, so that the event that it is about to report is known.
int __wrap_XNextEvent(Display *display, XEvent *event) {
	int result = __real_XNextEvent(display, event);
	eventCount++;
	if (event->type == KeyPress)
		lastPress = event->xkey;
	else if (event->type == MappingNotify)
		XRefreshKeyboardMapping(&event->xmapping);
	// X sends this to the window under the pointer while none has the focus. glfw ignores those of a grab.
	else if (event->type == FocusIn && event->xfocus.detail == NotifyPointer)
		event->xfocus.mode = NotifyGrab;
	return result;
}

// pressedSymbol looks up the last key as xterm does, but as if some modifiers were not held.
static KeySym pressedSymbol(unsigned int without) {
	XKeyEvent event = lastPress;
	KeySym symbol = NoSymbol;
	char text[32];
	event.state &= ~without;
	XLookupString(&event, text, sizeof text, &symbol, NULL);
	return symbol;
}

static int numLocked(void) {
	return (lastPress.state & XkbKeysymToModifiers(lastPress.display, XK_Num_Lock)) != 0;
}
*/
import "C"

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unsafe"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"github.com/go-gl/glfw/v3.3/glfw"
)

//go:linkname processKeyPressed fyne.io/fyne/v2/internal/driver/glfw.(*window).processKeyPressed
func processKeyPressed(window unsafe.Pointer, name, latinName fyne.KeyName, scancode int, action glfw.Action, held fyne.KeyModifier)

// eventsRead tells the X server's events from its replies, which also make the connection readable.
func eventsRead() uint { return uint(C.eventsRead()) }

var lastKey Key

// LastKey returns the key that a widget is being told of.
func LastKey() Key { return lastKey }

// followKeymap has a window's keys named for what the keymap makes of them.
// Fyne names all but letters and signs for their place on a US keyboard.
func followKeymap(w fyne.Window) {
	driver := reflect.ValueOf(w).Elem().FieldByName("driver").Elem() // the app's is replaced during a quit
	current := (*fyne.KeyModifier)(driver.FieldByName("currentKeyModifiers").Addr().UnsafePointer())
	down := map[int]fyne.KeyName{} // a key is released under the name that it was pressed with
	viewport(w).SetKeyCallback(func(_ *glfw.Window, place glfw.Key, scancode int, action glfw.Action, mods glfw.ModifierKey) {
		name, held := down[scancode], modifiersOf(mods)
		if action == glfw.Release {
			*current = held &^ modifierOf(name)
		} else {
			name, lastKey = readKey(place, held)
			down[scancode], *current = name, held|modifierOf(name)
		}
		processKeyPressed(reflect.ValueOf(w).UnsafePointer(), name, name, scancode, action, held)
	})
}

func readKey(place glfw.Key, held fyne.KeyModifier) (fyne.KeyName, Key) {
	symbol := C.pressedSymbol(0)
	key := Key{Character: characterOf(symbol), Keypad: symbol >= C.XK_KP_Space && symbol <= C.XK_KP_Equal, NumLock: C.numLocked() != 0}
	if name := functionName(symbol); name != fyne.KeyUnknown {
		return name, key
	}
	label := characterOf(C.pressedSymbol(C.ShiftMask | C.LockMask))
	switch {
	case key.Character >= '0' && key.Character <= '9': // French digits need Shift
		label = key.Character
	case isOtherScript(label) && place > 0 && place < unicode.MaxASCII:
		// Such keyboards also bear the US layout, for shortcuts and control characters.
		label = rune(place)
		if held&fyne.KeyModifierControl != 0 && isOtherScript(key.Character) {
			key.Character = 0
		}
	}
	switch {
	case label == ' ':
		return fyne.KeySpace, key
	case label > ' ' && label < unicode.MaxASCII:
		return fyne.KeyName(strings.ToUpper(string(label))), key
	}
	return fyne.KeyUnknown, key
}

func isOtherScript(r rune) bool {
	return r > unicode.MaxLatin1 && !unicode.In(r, unicode.Latin, unicode.Common)
}

func characterOf(symbol C.KeySym) rune { return max(rune(C._glfwKeySym2Unicode(C.uint(symbol))), 0) }

// functionName names the keys that do not print.
func functionName(symbol C.KeySym) fyne.KeyName {
	switch symbol {
	case C.XK_Escape:
		return fyne.KeyEscape
	case C.XK_Return:
		return fyne.KeyReturn
	case C.XK_KP_Enter:
		return fyne.KeyEnter
	case C.XK_Tab, C.XK_ISO_Left_Tab, C.XK_KP_Tab:
		return fyne.KeyTab
	case C.XK_BackSpace:
		return fyne.KeyBackspace
	case C.XK_Insert, C.XK_KP_Insert:
		return fyne.KeyInsert
	case C.XK_Delete, C.XK_KP_Delete:
		return fyne.KeyDelete
	case C.XK_Up, C.XK_KP_Up:
		return fyne.KeyUp
	case C.XK_Down, C.XK_KP_Down:
		return fyne.KeyDown
	case C.XK_Left, C.XK_KP_Left:
		return fyne.KeyLeft
	case C.XK_Right, C.XK_KP_Right:
		return fyne.KeyRight
	case C.XK_Home, C.XK_KP_Home:
		return fyne.KeyHome
	case C.XK_End, C.XK_KP_End:
		return fyne.KeyEnd
	case C.XK_Prior, C.XK_KP_Prior:
		return fyne.KeyPageUp
	case C.XK_Next, C.XK_KP_Next:
		return fyne.KeyPageDown
	case C.XK_Begin, C.XK_KP_Begin:
		return KeyBegin
	case C.XK_Menu:
		return desktop.KeyMenu
	case C.XK_Shift_L:
		return desktop.KeyShiftLeft
	case C.XK_Shift_R:
		return desktop.KeyShiftRight
	case C.XK_Control_L:
		return desktop.KeyControlLeft
	case C.XK_Control_R:
		return desktop.KeyControlRight
	case C.XK_Alt_L, C.XK_Meta_L:
		return desktop.KeyAltLeft
	case C.XK_Alt_R, C.XK_Meta_R:
		return desktop.KeyAltRight
	case C.XK_Super_L:
		return desktop.KeySuperLeft
	case C.XK_Super_R:
		return desktop.KeySuperRight
	}
	if symbol >= C.XK_F1 && symbol <= C.XK_F35 {
		return fyne.KeyName(fmt.Sprint("F", symbol-C.XK_F1+1))
	}
	return fyne.KeyUnknown
}

func modifiersOf(mods glfw.ModifierKey) (held fyne.KeyModifier) {
	for mod, modifier := range map[glfw.ModifierKey]fyne.KeyModifier{
		glfw.ModShift: fyne.KeyModifierShift, glfw.ModControl: fyne.KeyModifierControl,
		glfw.ModAlt: fyne.KeyModifierAlt, glfw.ModSuper: fyne.KeyModifierSuper,
	} {
		if mods&mod != 0 {
			held |= modifier
		}
	}
	return held
}

// modifierOf is what a key itself adds, as X reports the modifiers from before it moved.
func modifierOf(name fyne.KeyName) fyne.KeyModifier {
	switch name {
	case desktop.KeyShiftLeft, desktop.KeyShiftRight:
		return fyne.KeyModifierShift
	case desktop.KeyControlLeft, desktop.KeyControlRight:
		return fyne.KeyModifierControl
	case desktop.KeyAltLeft, desktop.KeyAltRight:
		return fyne.KeyModifierAlt
	case desktop.KeySuperLeft, desktop.KeySuperRight:
		return fyne.KeyModifierSuper
	}
	return 0
}
