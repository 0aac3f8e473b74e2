package keeper

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"perch/internal/base/latest"
	"perch/sessions/status"
)

func TestAKeeperEndsOnlyWhenLongAloneWithNothingToLose(t *testing.T) {
	idle := State{Status: status.Snapshot{State: status.Idle}}
	for name, reason := range map[string]State{
		"a turn":          {Status: status.Snapshot{State: status.Working}},
		"a request":       {Status: status.Snapshot{State: status.NeedsPermission}},
		"background work": {Status: status.Snapshot{State: status.Finished, Activity: []status.Item{{Kind: status.Shell}}}},
		"a draft":         {Status: status.Snapshot{State: status.Idle, Draft: true}},
		"a queued prompt": {Status: idle.Status, Queue: []Queued{{}}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var states latest.Value[State]
			var viewers clientCount
			ctx, end := context.WithCancel(t.Context())
			defer end()
			after := func(d time.Duration, ended bool, why string) {
				t.Helper()
				time.Sleep(d)
				if (ctx.Err() != nil) != ended {
					t.Fatalf("with %s: ended is %t %s", name, !ended, why)
				}
			}
			states.Set(idle)
			viewers.add(1)
			go endWhenUnused(ctx, &states, &viewers.count, end)
			after(time.Hour, false, "beside a viewer")
			viewers.add(-1)
			after(unusedAfter-time.Second, false, "too soon")
			states.Set(reason)
			after(time.Hour, false, "despite it")
			states.Set(idle)
			after(time.Minute, true, "once it was gone")
		})
	}
}
