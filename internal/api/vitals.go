package api

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Vitals collects the app's garbage and says what is left, so that a leak can be told from a lull in collecting.
const Vitals Method[None, Usage] = "vitals"

// Usage is what the app holds on to.
type Usage struct {
	Goroutines int    `json:"goroutines"`
	Heap       uint64 `json:"heap"` // bytes
}

func vitals(context.Context, None) (Usage, error) {
	debug.FreeOSMemory()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return Usage{Goroutines: runtime.NumGoroutine(), Heap: live[0].Value.Uint64()}, nil
}
