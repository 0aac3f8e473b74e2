package schedule

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

// holdUntil has the jobs held until a time, which the test may change.
func (m *machine) holdUntil(until *time.Time) {
	m.quit()
	m.holdFor = func(context.Context, Job) (hold Hold) {
		m.locked(func() { hold = Hold{*until, "95% of the five-hour limit is used"} })
		return hold
	}
	m.open()
}

func TestAHeldJobRunsOnceAfterTheResetEvenAcrossARestart(t *testing.T) {
	start := time.Date(2027, 1, 2, 2, 30, 0, 0, time.UTC)
	onMachine(t, start, "0 * * * *", func(m *machine) {
		reset := start.Add(2*time.Hour + 10*time.Minute)
		m.holdUntil(&reset)
		m.pass(time.Hour)
		if got := m.record(); len(got.Runs) > 0 || !got.Hold.Until.Equal(reset) {
			t.Fatalf("got %+v", got)
		}
		m.quit()
		m.open()
		m.pass(80 * time.Minute)
		if got := m.started(); len(got) != 1 || !got[0].Equal(reset) || m.record().Hold != (Hold{}) {
			t.Errorf("it started at %v, and has %+v", got, m.record())
		}
	})
}

func TestAHoldThatIsLiftedEndsAtOnce(t *testing.T) {
	start := time.Date(2027, 1, 2, 2, 30, 0, 0, time.UTC)
	onMachine(t, start, "0 3 * * *", func(m *machine) {
		reset := start.Add(5 * time.Hour)
		m.holdUntil(&reset)
		m.fresh.Said = "Two updates.\n\nBoth pass."
		m.pass(time.Hour)
		m.locked(func() { reset = time.Time{} })
		m.Reconsider()
		synctest.Wait()
		if got := m.record().Runs; len(got) != 1 || got[0].Said != "Two updates. Both pass." {
			t.Errorf("got %+v", got)
		}
	})
}
