package cocoa

import (
	"errors"
	"fmt"

	"github.com/ebitengine/purego"
)

// carbon has the one call for a global shortcut that needs no Accessibility permission.
type carbon struct {
	target         func() uintptr
	installHandler func(target, handler uintptr, count uint, kinds *eventKind, data uintptr, ref *uintptr) int32
	removeHandler  func(ref uintptr) int32
	// id is a structure of two 32-bit fields, which both processors pass in one register.
	register   func(key, modifiers uint32, id uint64, target uintptr, options uint32, ref *uintptr) int32
	unregister func(ref uintptr) int32
	parameter  func(event uintptr, name, kind uint32, actualKind, size, actualSize uintptr, data *uint64) int32
}

type eventKind struct{ class, kind uint32 }

func loadCarbon() (c carbon, err error) {
	library, err := purego.Dlopen("/System/Library/Frameworks/Carbon.framework/Carbon", purego.RTLD_LAZY)
	if err != nil {
		return c, err
	}
	purego.RegisterLibFunc(&c.target, library, "GetApplicationEventTarget")
	purego.RegisterLibFunc(&c.installHandler, library, "InstallEventHandler")
	purego.RegisterLibFunc(&c.removeHandler, library, "RemoveEventHandler")
	purego.RegisterLibFunc(&c.register, library, "RegisterEventHotKey")
	purego.RegisterLibFunc(&c.unregister, library, "UnregisterEventHotKey")
	purego.RegisterLibFunc(&c.parameter, library, "GetEventParameter")
	return c, nil
}

// RegisterHotkey calls pressed whenever a key is typed with the modifiers, both in Carbon's numbers, until release is called.
func RegisterHotkey(key, modifiers uint32, pressed func()) (release func(), err error) {
	const (
		keyboardEvents = 'k'<<24 | 'e'<<16 | 'y'<<8 | 'b'
		hotkeyPressed  = 5
		signature      = 'P'<<24 | 'r'<<16 | 'c'<<8 | 'h'
		directObject   = '-'<<24 | '-'<<16 | '-'<<8 | '-'
		hotkeyID       = 'h'<<24 | 'k'<<16 | 'i'<<8 | 'd'
		notHandled     = 1<<32 - 9874
		taken          = -9878
	)
	c, err := loadCarbon()
	if err != nil {
		return nil, err
	}
	var handler, hotkey uintptr
	id := uint64(key<<16|modifiers)<<32 | signature
	callback := purego.NewCallback(func(_, event, _ uintptr) uintptr {
		var typed uint64
		if c.parameter(event, directObject, hotkeyID, 0, 8, 0, &typed) != 0 || typed != id {
			return notHandled // every handler hears of every hotkey
		}
		pressed()
		return 0
	})
	if status := c.installHandler(c.target(), callback, 1, &eventKind{keyboardEvents, hotkeyPressed}, 0, &handler); status != 0 {
		return nil, fmt.Errorf("macOS takes no handler for it (%d)", status)
	}
	status := c.register(key, modifiers, id, c.target(), 0, &hotkey)
	if status == 0 {
		return func() { c.unregister(hotkey); c.removeHandler(handler) }, nil
	}
	c.removeHandler(handler)
	if status == taken {
		return nil, errors.New("another program has taken it")
	}
	return nil, fmt.Errorf("macOS refuses it (%d)", status)
}
