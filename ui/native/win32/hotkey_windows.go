package win32

import (
	"errors"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	"perch/internal/feature/settings"
)

// message is MSG.
type message struct {
	_    Window
	kind uint32
	_    [2]uintptr
	_    [4]uint32
}

// RegisterHotkey calls pressed whenever the chord is typed, until release is called. It is for any thread.
func RegisterHotkey(chord settings.Chord, pressed func()) (release func(), err error) {
	const id, quit = 1, 0x12
	var thread uint32
	registered, ended := make(chan error), make(chan struct{})
	go func() {
		defer close(ended)
		runtime.LockOSThread() // the hotkey and its messages belong to the thread, which ends with this goroutine
		thread = windows.GetCurrentThreadId()
		if done, _, err := user32("RegisterHotKey").Call(0, id, modifiers(chord), virtualKey(chord)); done == 0 {
			registered <- err
			return
		}
		registered <- nil
		awaitPresses(pressed)
		_, _, _ = user32("UnregisterHotKey").Call(0, id)
	}()
	if err := <-registered; errors.Is(err, windows.ERROR_HOTKEY_ALREADY_REGISTERED) {
		return nil, errors.New("another program has taken it")
	} else if err != nil {
		return nil, err
	}
	return func() {
		if posted, _, _ := user32("PostThreadMessageW").Call(uintptr(thread), quit, 0, 0); posted != 0 {
			<-ended // so that the same chord can be registered again at once
		}
	}, nil
}

func awaitPresses(pressed func()) {
	const hotkey = 0x312
	next := user32("GetMessageW")
	for {
		var m message
		if more, _, _ := next.Call(uintptr(unsafe.Pointer(&m)), 0, 0, 0); int32(more) <= 0 {
			return
		}
		if m.kind == hotkey {
			pressed()
		}
	}
}

func modifiers(c settings.Chord) uintptr {
	const noRepeat = 0x4000
	mask := uintptr(noRepeat)
	for bit, held := range [...]bool{c.Alt, c.Ctrl, c.Shift, c.Super} {
		if held {
			mask |= 1 << bit
		}
	}
	return mask
}

// virtualKey relies on letters, digits and the space being their own codes.
func virtualKey(c settings.Chord) uintptr {
	if c.Character != 0 {
		return uintptr(c.Character)
	}
	return uintptr(windows.VK_F1 + c.Function - 1)
}
