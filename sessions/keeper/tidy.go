package keeper

import (
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	tidyAfter = 2 * time.Second
	// tidyWorth is less than a keeper allocates to start, most of it in the init of packages that only the app uses.
	tidyWorth = 1 << 20
)

// tidier gives memory back once a burst of work is over. Go would take minutes
// over it, and there is a keeper for every session.
type tidier struct {
	timer  *time.Timer
	tidied atomic.Uint64 // bytes allocated in all, as of the last time
}

func newTidier() *tidier {
	t := &tidier{}
	t.timer = time.AfterFunc(tidyAfter, t.tidy)
	return t
}

// worked puts tidying off until the session has been quiet for a while.
func (t *tidier) worked() { t.timer.Reset(tidyAfter) }

func (t *tidier) tidy() {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(allocated)
	if total := allocated[0].Value.Uint64(); total-t.tidied.Load() > tidyWorth {
		t.tidied.Store(total)
		debug.FreeOSMemory()
	}
}
