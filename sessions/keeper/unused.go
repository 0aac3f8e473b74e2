package keeper

import (
	"context"
	"sync"
	"time"

	"perch/internal/base/latest"
)

// unusedAfter is how long a keeper waits for an app before it stops holding the agent's memory for nobody.
const unusedAfter = 30 * time.Minute

// clientCount counts the watchers and viewers.
type clientCount struct {
	mu    sync.Mutex // makes add one step
	count latest.Value[int]
}

func (c *clientCount) add(n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count.Set(c.count.Get() + n)
}

func (s State) nothingPending() bool {
	return s.Status.SafeToEnd() && !s.Status.RemoteControl && !s.Detached && len(s.Queue)+len(s.Ports) == 0
}

// endWhenUnused calls end once the keeper has long had no client and its session
// holds nothing that a restore would lose.
func endWhenUnused(ctx context.Context, states latest.Reader[State], clients latest.Reader[int], end func()) {
	// A moment of rest can be the gap between a subagent's end and the turn that follows it.
	const restFor = 10 * time.Second
	var aloneSince time.Time
	due := time.AfterFunc(unusedAfter, end)
	defer due.Stop()
	for range latest.Changes(ctx, states, clients) {
		due.Stop()
		if clients.Get() > 0 {
			aloneSince = time.Time{}
			continue
		}
		if aloneSince.IsZero() {
			aloneSince = time.Now()
		}
		if states.Get().nothingPending() {
			due.Reset(max(restFor, unusedAfter-time.Since(aloneSince)))
		}
	}
}
