package keeper

import (
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestLooksFollowActivityAndThenStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var looks atomic.Int32
		active := make(chan struct{}, 1)
		go afterActivity(t.Context(), active, portsEvery, func() { looks.Add(1) })
		within := func(what string, least, most int32, period time.Duration) {
			t.Helper()
			time.Sleep(period)
			if n := looks.Swap(0); n < least || n > most {
				t.Errorf("%s, there were %d looks", what, n)
			}
		}
		within("before any activity", 0, 0, time.Hour)

		random := rand.New(rand.NewPCG(1, 2))
		for range 20 {
			notify(active)
			within("just after activity", 1, 1, firstRecheck)
			busy := time.Duration(1+random.IntN(60)) * portsEvery
			for end := time.Now().Add(busy); time.Now().Before(end); time.Sleep(time.Duration(1+random.IntN(100)) * time.Millisecond) {
				notify(active)
			}
			within("while busy", int32(busy/portsEvery), int32(busy/portsEvery)+1, 0)
			within("as it settles", 8, 9, 3*lastRecheck)
			within("at rest", 0, 0, time.Hour)
		}
	})
}
