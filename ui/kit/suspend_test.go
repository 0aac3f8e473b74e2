package kit

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestANapLastsUntilThereIsWork(t *testing.T) {
	for name, c := range map[string]struct {
		workAfter, napped, pause time.Duration
		hadInput                 bool
	}{
		"none comes":      {time.Hour, maxSleep, 0, false},
		"some comes":      {time.Millisecond, time.Millisecond, awakeAfterWork, false},
		"there was input": {time.Hour, 0, awakeAfterInput, true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				work := make(chan struct{}, 1)
				defer time.AfterFunc(c.workAfter, func() { work <- struct{}{} }).Stop()
				began := time.Now()
				if pause := sleep(t.Context(), work, func() bool { return c.hadInput }); time.Since(began) != c.napped || pause != c.pause {
					t.Errorf("it napped for %v and paused for %v", time.Since(began), pause)
				}
			})
		})
	}
}
