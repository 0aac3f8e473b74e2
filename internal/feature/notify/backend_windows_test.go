package notify

import (
	"runtime"
	"syscall"
	"testing"
	"unsafe"

	"git.sr.ht/~jackmordaunt/go-toast/wintoast"
	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"
)

// The test does what the shell does at a click: it asks COM for the activator, and calls it.
func TestAClickComesBackThroughCOM(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	b := newToastBackend()
	defer b.Close()
	if err := b.listen(); err != nil {
		t.Fatal(err)
	}
	token := b.add(Notification{ID: "pear", Request: "r1", Complete: true})
	object, err := ole.CreateInstance(ole.NewGUID(activatorID), wintoast.IID_INotificationActivationCallback)
	if err != nil {
		t.Fatal(err)
	}
	activator := (*wintoast.INotificationActivationCallback)(unsafe.Pointer(object))
	_, _, _ = syscall.SyscallN(activator.VTable.Activate, uintptr(unsafe.Pointer(activator)),
		uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(appID))), uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(token+" Allow"))), 0, 0)
	if click := <-b.Clicks(); click.Notification.Request != "r1" || click.Button != Allow {
		t.Errorf("got %+v", click)
	}
}
