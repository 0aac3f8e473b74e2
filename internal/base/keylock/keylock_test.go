package keylock

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyJobsOnOneKeyWaitForEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var turns Map
		var jobs sync.WaitGroup
		began := time.Now()
		for _, key := range []string{"a", "b", "a", "b", "a"} {
			jobs.Go(func() {
				unlock, _ := turns.Lock(t.Context(), key)
				time.Sleep(time.Minute)
				unlock()
			})
		}
		jobs.Wait()
		if time.Since(began) != 3*time.Minute || len(turns.locked) > 0 {
			t.Errorf("they took %v, and left %v", time.Since(began), turns.locked)
		}
	})
}

func TestAWaitEndsWithItsContext(t *testing.T) {
	var turns Map
	ctx, cancel := context.WithCancel(t.Context())
	unlock, _ := turns.Lock(ctx, "a")
	defer unlock()
	cancel()
	if _, err := turns.Lock(ctx, "a"); err == nil {
		t.Error("two have the turn")
	}
}
