package notify

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"git.sr.ht/~jackmordaunt/go-toast/wintoast"
	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const (
	appID = "app.perch.Perch"
	// activatorID is the COM class that Windows tells of clicks. It is not registered to be launched, so it reaches only a running Perch.
	activatorID = "{5B7C1E0A-8D34-4F62-9A71-3E52C6D90B18}"
)

// toastBackend shows Windows' toasts. go-toast hears the clicks, but cannot withdraw what it shows.
type toastBackend struct {
	*tokens
	register func() error
}

// NewBackend returns Windows' notifications. It registers with them at first use.
func NewBackend() Backend {
	b := toastBackend{tokens: newTokens()}
	b.register = sync.OnceValue(func() error { return errors.Join(registerApp(), b.listen()) })
	return b
}

func (b toastBackend) Show(note Notification) error {
	if err := b.register(); err != nil {
		return fmt.Errorf("register for toasts: %w", err)
	}
	_ = b.Withdraw(note.ID) // the user may have dismissed it
	token := b.add(note)
	return showToast(toastXML(note, token), token)
}

func (b toastBackend) Withdraw(id string) error {
	if token, found := b.remove(id); found {
		return removeToast(token)
	}
	return nil
}

func (toastBackend) Close() {}

// registerApp is how a program that has no package or Start menu entry gets to show toasts.
func registerApp() error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Classes\AppUserModelId\`+appID, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return errors.Join(key.SetStringValue("DisplayName", appName), key.SetStringValue("CustomActivator", activatorID))
}

// listen starts COM on a thread that stays for good. Other threads then belong to its apartment unasked.
func (b toastBackend) listen() error {
	wintoast.SetActivationCallback(func(_, arguments string, _ []wintoast.UserData) {
		token, button, _ := strings.Cut(arguments, " ")
		b.clicked(token, button)
	})
	started := make(chan error)
	go func() {
		runtime.LockOSThread()
		started <- registerActivator()
		select {}
	}()
	return <-started
}

func registerActivator() error {
	const multithreaded, multipleUse = 1, 1
	if err := ole.RoInitialize(multithreaded); err != nil {
		return err
	}
	var cookie uint32
	result, _, _ := windows.NewLazySystemDLL("ole32.dll").NewProc("CoRegisterClassObject").Call(
		uintptr(unsafe.Pointer(ole.NewGUID(activatorID))), uintptr(unsafe.Pointer(wintoast.ClassFactory)),
		ole.CLSCTX_LOCAL_SERVER, multipleUse, uintptr(unsafe.Pointer(&cookie)))
	return check(result)
}
