package keeper

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	trimAfter = 2 * time.Second
	// trimAbove is less than a keeper allocates to start, most of it in the init of packages that only the app uses.
	trimAbove = 1 << 20
)

// memoryTrimmer gives memory back once a burst of work is over. Go would take minutes
// over it, and there is a keeper for every session.
type memoryTrimmer struct {
	timer     *time.Timer
	trimmedAt atomic.Uint64 // bytes allocated in all, as of the last time
}

func newMemoryTrimmer() *memoryTrimmer {
	t := &memoryTrimmer{}
	t.timer = time.AfterFunc(trimAfter, t.trim)
	return t
}

// worked puts trimming off until the session has been quiet for a while.
func (t *memoryTrimmer) worked() { t.timer.Reset(trimAfter) }

func (t *memoryTrimmer) trim() {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(allocated)
	if total := allocated[0].Value.Uint64(); total-t.trimmedAt.Load() > trimAbove {
		t.trimmedAt.Store(total)
		debug.FreeOSMemory()
	}
}

// flood is a read of the terminal so large that more output may be waiting; macOS gives at most 1,024 bytes.
const flood = 1000

// useSecondCore keeps keys and hooks from waiting behind a flood of output. It costs a quarter of a megabyte, so it waits for one.
func useSecondCore() { runtime.GOMAXPROCS(2) }
