//go:build !ci

package native

import (
	"runtime/debug"
	"time"

	"perch/ui/kit"
)

// tidying is one to a process, as the heap is.
var tidying kit.Timer

// tidySoon gives back the memory that making or closing windows has left over, once they stop coming and going.
func tidySoon() {
	tidying.Start(3*time.Second, func() {
		go func() {
			debug.FreeOSMemory()
			trimHeap()
		}()
	})
}
