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
	register  func() error
	closed    chan struct{}
	listening sync.WaitGroup
}

// NewBackend returns Windows' notifications. It registers with them at first use.
func NewBackend() Backend { return newToastBackend() }

func newToastBackend() *toastBackend {
	b := &toastBackend{tokens: newTokens(), closed: make(chan struct{})}
	b.register = sync.OnceValue(func() error { return errors.Join(registerApp(), b.listen()) })
	return b
}

func (b *toastBackend) Show(note Notification) error {
	if err := b.register(); err != nil {
		return fmt.Errorf("register for toasts: %w", err)
	}
	_ = b.Withdraw(note.ID) // the user may have dismissed it
	token := b.add(note)
	return showToast(toastXML(note, token), token)
}

func (b *toastBackend) Withdraw(id string) error {
	if token, found := b.remove(id); found {
		return removeToast(token)
	}
	return nil
}

// Close waits for COM to let go of the activator. Otherwise it would call into Go as the process exits, and crash it.
func (b *toastBackend) Close() {
	close(b.closed)
	b.listening.Wait()
}

// registerApp is how a program that has no package or Start menu entry gets to show toasts.
func registerApp() error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Classes\AppUserModelId\`+appID, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return errors.Join(key.SetStringValue("DisplayName", appName), key.SetStringValue("CustomActivator", activatorID))
}

// listen runs COM on a thread of its own until Close. Other threads belong to its apartment unasked.
func (b *toastBackend) listen() error {
	wintoast.SetActivationCallback(func(_, arguments string, _ []wintoast.UserData) {
		token, button, _ := strings.Cut(arguments, " ")
		b.clicked(token, button)
	})
	started := make(chan error)
	b.listening.Go(func() {
		runtime.LockOSThread()
		revoke, err := registerActivator()
		started <- err
		if err == nil {
			<-b.closed
			revoke()
		}
	})
	return <-started
}

func registerActivator() (revoke func(), err error) {
	const multithreaded, multipleUse = 1, 1
	if err := ole.RoInitialize(multithreaded); err != nil {
		return nil, err
	}
	com := windows.NewLazySystemDLL("combase.dll")
	var cookie uint32
	result, _, _ := com.NewProc("CoRegisterClassObject").Call(
		uintptr(unsafe.Pointer(ole.NewGUID(activatorID))), uintptr(unsafe.Pointer(wintoast.ClassFactory)),
		ole.CLSCTX_LOCAL_SERVER, multipleUse, uintptr(unsafe.Pointer(&cookie)))
	return func() {
		_, _, _ = com.NewProc("CoRevokeClassObject").Call(uintptr(cookie))
		_, _, _ = com.NewProc("RoUninitialize").Call()
	}, check(result)
}
