package notify

import (
	"runtime"
	"syscall"
	"unsafe"

	"github.com/go-ole/go-ole"
)

const (
	toastManager = "Windows.UI.Notifications.ToastNotificationManager"
	toastGroup   = "sessions"
)

// The interfaces in use, and under each its methods' places after the six that all have.
const (
	iXMLDocument = "{F7F3A506-1E87-42D6-BCFB-B8C809FA5494}"

	iXMLDocumentIO = "{6CD0E74E-EE65-4489-9EBF-CA43E87BA637}"
	loadXML        = 0

	iToastNotificationFactory = "{04124B20-82C6-4229-B109-FD9ED4662B53}"
	createToastNotification   = 0

	iToastNotification2 = "{9DFB9FD1-143A-490E-90BF-B9FBA7132DE7}"
	putTag, putGroup    = 0, 2

	iToastNotificationManagerStatics = "{50AC103F-D235-4598-BBEF-98FE4D1A3AD4}"
	createToastNotifierWithID        = 1
	notifierShow                     = 0 // of the IToastNotifier that it returns

	iToastNotificationManagerStatics2 = "{7AB93C52-0E48-4750-BA9D-1A4113981847}"
	getHistory                        = 0
	removeGroupedTagWithID            = 2 // of the IToastNotificationHistory that it returns
)

func showToast(xml, tag string) error {
	rt := beginCalls()
	defer rt.end()
	document := rt.keep(ole.RoActivateInstance("Windows.Data.Xml.Dom.XmlDocument"))
	rt.call(rt.as(document, iXMLDocumentIO), loadXML, rt.text(xml))
	factory := rt.factory("Windows.UI.Notifications.ToastNotification", iToastNotificationFactory)
	toast := rt.get(factory, createToastNotification, address(rt.as(document, iXMLDocument)))
	named := rt.as(toast, iToastNotification2)
	rt.call(named, putTag, rt.text(tag))
	rt.call(named, putGroup, rt.text(toastGroup))
	notifier := rt.get(rt.factory(toastManager, iToastNotificationManagerStatics), createToastNotifierWithID, rt.text(appID))
	rt.call(notifier, notifierShow, address(toast))
	return rt.err
}

func removeToast(tag string) error {
	rt := beginCalls()
	defer rt.end()
	history := rt.get(rt.factory(toastManager, iToastNotificationManagerStatics2), getHistory)
	rt.call(history, removeGroupedTagWithID, rt.text(tag), rt.text(toastGroup), rt.text(appID))
	return rt.err
}

// calls is a run of calls to the Windows Runtime. After the first error it calls no more methods.
type calls struct {
	err     error
	objects []*ole.IInspectable
	texts   []ole.HString
}

func beginCalls() *calls {
	runtime.LockOSThread()
	return &calls{}
}

// end frees all that the calls made.
func (c *calls) end() {
	for _, object := range c.objects {
		object.Release()
	}
	for _, text := range c.texts {
		_ = ole.DeleteHString(text) // it never fails
	}
	runtime.UnlockOSThread()
}

func (c *calls) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *calls) keep(object *ole.IInspectable, err error) *ole.IInspectable {
	switch {
	case err != nil:
		c.fail(err)
	case object == nil:
		c.fail(ole.NewError(ole.E_POINTER))
	default:
		c.objects = append(c.objects, object)
	}
	return object
}

func (c *calls) text(ascii string) uintptr {
	text, err := ole.NewHString(ascii)
	c.fail(err)
	c.texts = append(c.texts, text)
	return uintptr(text)
}

func (c *calls) factory(class, iid string) *ole.IInspectable {
	return c.keep(ole.RoGetActivationFactory(class, ole.NewGUID(iid)))
}

// as returns another interface of an object.
func (c *calls) as(object *ole.IInspectable, iid string) *ole.IInspectable {
	if c.err != nil {
		return nil
	}
	other, err := object.QueryInterface(ole.NewGUID(iid))
	return c.keep((*ole.IInspectable)(unsafe.Pointer(other)), err)
}

func (c *calls) call(object *ole.IInspectable, method int, args ...uintptr) {
	if c.err != nil {
		return
	}
	const inherited = 6
	table := unsafe.Slice((*uintptr)(unsafe.Pointer(object.RawVTable)), inherited+method+1)
	result, _, _ := syscall.SyscallN(table[inherited+method], append([]uintptr{address(object)}, args...)...)
	c.err = check(result)
}

// get calls a method that returns an object.
func (c *calls) get(object *ole.IInspectable, method int, args ...uintptr) *ole.IInspectable {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	result := new(*ole.IInspectable)
	pinner.Pin(result) // off the stack, which may move
	c.call(object, method, append(args, uintptr(unsafe.Pointer(result)))...)
	return c.keep(*result, c.err)
}

func address(object *ole.IInspectable) uintptr { return uintptr(unsafe.Pointer(object)) }

// check turns an HRESULT into an error.
func check(result uintptr) error {
	if int32(result) < 0 {
		return ole.NewError(result)
	}
	return nil
}
