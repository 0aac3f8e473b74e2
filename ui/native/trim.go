//go:build !ci

package native

import (
	"runtime/debug"
	"time"

	"perch/ui/kit"
)

// trimTimer is one per process, as the heap is.
var trimTimer kit.Timer

// trimSoon gives back the memory that making or closing windows has left over, once they stop coming and going.
func trimSoon() {
	trimTimer.Start(3*time.Second, func() {
		go func() {
			debug.FreeOSMemory()
			trimHeap()
		}()
	})
}
