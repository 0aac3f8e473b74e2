package cocoa

import (
	"runtime"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

const null objc.ID = 0

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

func send(object objc.ID, selector string, args ...any) objc.ID {
	return object.Send(objc.RegisterName(selector), args...)
}

func application() objc.ID { return send(class("NSApplication"), "sharedApplication") }

func nsString(text string) objc.ID { return send(class("NSString"), "stringWithUTF8String:", text) }

func goString(text objc.ID) string {
	return string(goBytes(send(text, "dataUsingEncoding:", uint(4)))) // UTF-8
}

func goBytes(data objc.ID) []byte {
	bytes := make([]byte, objc.Send[uint](data, objc.RegisterName("length")))
	if len(bytes) > 0 {
		send(data, "getBytes:length:", unsafe.Pointer(&bytes[0]), uint(len(bytes)))
	}
	return bytes
}

func nsArray(items ...objc.ID) objc.ID {
	array := send(class("NSMutableArray"), "array")
	for _, item := range items {
		send(array, "addObject:", item)
	}
	return array
}

// autoreleasePool frees, at drain, the objects that were made since. A pool belongs to a thread.
func autoreleasePool() (drain func()) {
	runtime.LockOSThread()
	pool := send(class("NSAutoreleasePool"), "new")
	return func() {
		send(pool, "drain")
		runtime.UnlockOSThread()
	}
}

// replaceMethod gives a class a method, in place of any of its own by that name, and returns the one before.
// The types are in Objective-C's encoding.
func replaceMethod(className, selector, types string, method objc.IMP) (before uintptr) {
	target := objc.GetClass(className)
	address, err := purego.Dlsym(purego.RTLD_DEFAULT, "class_replaceMethod")
	if target == 0 || err != nil {
		return 0
	}
	var replace func(objc.Class, objc.SEL, objc.IMP, string) uintptr
	purego.RegisterFunc(&replace, address)
	return replace(target, objc.RegisterName(selector), method, types)
}

// systemBlock is the start of a block that the system made. objc.Block can call only those made in Go.
type systemBlock struct {
	_      uintptr
	_      [2]int32
	invoke uintptr
}

// call passes one integer, which a block with no parameter ignores.
func (b *systemBlock) call(argument uintptr) {
	purego.SyscallN(b.invoke, uintptr(unsafe.Pointer(b)), argument)
}
