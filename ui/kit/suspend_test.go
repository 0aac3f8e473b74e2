package kit

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestANapLastsUntilThereIsWork(t *testing.T) {
	for name, c := range map[string]struct{ workAfter, napped, pause time.Duration }{
		"none comes": {time.Hour, maxSleep, sleepGap},
		"some comes": {time.Millisecond, time.Millisecond, idleAfter},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				work := make(chan struct{}, 1)
				defer time.AfterFunc(c.workAfter, func() { work <- struct{}{} }).Stop()
				began := time.Now()
				if pause := sleep(t.Context(), work); time.Since(began) != c.napped || pause != c.pause {
					t.Errorf("it napped for %v and paused for %v", time.Since(began), pause)
				}
			})
		})
	}
}
