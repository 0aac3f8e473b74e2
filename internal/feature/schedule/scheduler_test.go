package schedule

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"perch/persist"
)

const (
	day     = 24 * time.Hour
	newYork = "America/New_York"
	west    = "America/Los_Angeles"
)

func morning() time.Time { return at("2027-01-04 08:00", newYork) }

func TestASkippedOrRepeatedHourRunsOnce(t *testing.T) {
	onMachine(t, at("2027-03-13 12:00", newYork), "daily 02:30", func(m *machine) {
		m.pass(2 * day)
		m.expect("14 03:00 started", "15 02:30 started")
	})
	onMachine(t, at("2027-11-06 12:00", newYork), "daily 01:30", func(m *machine) {
		m.pass(2 * day)
		m.expect("07 01:30 started", "08 01:30 started")
	})
}

func TestMissedRunsCatchUpOnce(t *testing.T) {
	onMachine(t, morning(), "daily 09:00", func(m *machine) {
		m.jump(30 * time.Minute)
		m.pass(maxSleep)
		m.expect()
		m.jump(3 * day)
		m.pass(time.Hour)
		m.quit()
		m.jump(3650 * day)
		m.open()
		m.pass(time.Hour)
		m.expect("07 08:31 started x3", "07 09:00 started", "04 09:30 started x1000")
	})
}

func TestTravelCausesNoFalseRun(t *testing.T) {
	onMachine(t, morning(), "daily 09:00", func(m *machine) {
		m.pass(2 * time.Hour)
		m.travel(west) // where it is 07:00, and 09:00 comes again
		m.pass(day + time.Hour)
		m.travel(newYork) // from 08:00 to 11:00
		m.pass(day)
		m.expect("04 09:00 started", "05 11:00 skipped: the time zone changed, and jumped over it", "06 09:00 started")
	})
}

func TestASlotSleptThroughOnAJourneyRunsOnce(t *testing.T) {
	for _, c := range []struct {
		rule, from, to string
		flight         time.Duration
		want           []string
	}{
		{"daily 09:00", west, newYork, 8 * time.Hour, []string{"05 10:00 started x1"}},
		{"daily 09:00", newYork, west, 12 * time.Hour, []string{"05 09:00 started"}},
		{"hourly :30", "Asia/Tokyo", west, 2 * time.Hour, []string{"04 08:00 started x2", "04 08:30 started"}},
	} {
		onMachine(t, at("2027-01-04 23:00", c.from), c.rule, func(m *machine) {
			m.jump(c.flight)
			m.travel(c.to)
			m.pass(time.Hour + time.Minute)
			m.expect(c.want...)
		})
	}
}

func TestAClockSetBackRepeatsNoRunAndStrandsNone(t *testing.T) {
	onMachine(t, morning(), "daily 09:00", func(m *machine) {
		m.pass(61 * time.Minute)
		m.jump(-time.Hour)
		m.pass(2 * time.Hour)
		m.jump(-365 * day)
		m.pass(day)
		m.expect("04 09:00 started", "05 09:00 started")
	})
}

func TestANewEditedOrResumedRuleHasNoPastSlots(t *testing.T) {
	onMachine(t, morning(), "daily 07:00", func(m *machine) {
		m.setRule(sweep, "daily 07:30")
		m.setRule(sweep, "")
		m.pass(3 * day)
		m.setRule(sweep, "daily 07:30")
		m.pass(day)
		m.expect("08 07:30 started")
	})
}

func TestAnUnfinishedRunIsNotStackedOn(t *testing.T) {
	onMachine(t, morning(), "hourly :00", func(m *machine) {
		m.startAs(Working)
		m.pass(2 * time.Hour)
		m.show(SessionState{Phase: Waiting})
		m.pass(time.Hour)
		m.expect("04 09:00 started", "04 10:00 skipped: the last run is still working", "04 11:00 skipped: the last run still waits for you")
		m.pass(2 * MaxRuns * time.Hour)
		m.show(SessionState{Phase: Done})
		if r := m.record(); len(r.Runs) != MaxRuns || len(m.starts) != 1 || !r.LastSuccess.Equal(m.clock()) {
			t.Errorf("after %d starts: %+v", len(m.starts), r)
		}
	})
}

func TestOnlyARunThatWasLeftAloneIsReplaced(t *testing.T) {
	onMachine(t, morning(), "hourly :00", func(m *machine) {
		m.pass(2 * time.Hour)
		m.show(SessionState{Phase: Done, Used: true})
		m.pass(time.Hour)
		m.whenStarting(func() error { return errors.New("no workspace") })
		m.pass(time.Hour)
		m.expect("04 09:00 started", "04 10:00 started", "04 11:00 started", "04 12:00 failed: no workspace")
		if _, kept := m.sessions["s1"]; kept || len(m.sessions) != 2 {
			t.Errorf("the sessions are %v, want the used one and the last", m.sessions)
		}
	})
}

func TestAFailedTurnIsRecorded(t *testing.T) {
	onMachine(t, morning(), "hourly :00", func(m *machine) {
		m.startAs(Working)
		m.pass(time.Hour)
		m.show(SessionState{Phase: Broken, Cause: "overloaded"})
		m.show(SessionState{Phase: Done, Used: true})
		m.pass(time.Hour)
		m.show(SessionState{Phase: Gone})
		m.expect("04 09:00 failed: overloaded", "04 10:00 failed: its session was closed before it finished")
		if !m.record().LastSuccess.IsZero() {
			t.Error("the user's own turn counts as a success")
		}
	})
}

func TestRunNowLeavesTheNextSlot(t *testing.T) {
	onMachine(t, morning(), "daily 09:00", func(m *machine) {
		m.whenStarting(func() error {
			m.whenStarting(func() error { return nil })
			m.RunNow(t.Context(), sweep) // a second click
			return nil
		})
		m.RunNow(t.Context(), sweep)
		m.pass(time.Hour)
		m.expect("04 08:00 started", "04 08:00 skipped: the last run is still starting", "04 09:00 started")
	})
}

func TestACrashWhileLaunchingNeitherDoublesNorHidesARun(t *testing.T) {
	for launched, want := range map[bool]string{true: "04 09:00 started", false: "04 09:00 failed: Perch ended before its session started"} {
		onMachine(t, morning(), "daily 09:00", func(m *machine) {
			var onDisk []byte
			m.whenStarting(func() (err error) {
				onDisk, err = os.ReadFile(m.table.Path())
				return err
			})
			m.pass(time.Hour)
			m.quit()
			must(0, os.WriteFile(m.table.Path(), onDisk, 0o600))
			if !launched {
				clear(m.sessions)
			}
			m.open()
			m.pass(time.Hour)
			m.expect(want)
		})
	}
}

func TestARunThatCannotBeRecordedDoesNotStart(t *testing.T) {
	onMachine(t, morning(), "daily 09:00", func(m *machine) {
		must(0, os.RemoveAll(m.home.State))
		m.pass(2 * time.Hour)
		m.expect("04 09:00 failed: it could not be recorded, and might have run twice")
		if len(m.starts) > 0 || m.table.Err().Get() == nil {
			t.Errorf("%d starts, and the error is %v", len(m.starts), m.table.Err().Get())
		}
	})
}

func TestACatchUpWaitsForTheLastRunToBeRestored(t *testing.T) {
	onMachine(t, morning(), "daily 09:00", func(m *machine) {
		m.pass(2 * time.Hour)
		m.quit()
		m.jump(day)
		m.show(SessionState{Phase: Starting})
		m.open()
		m.pass(time.Minute + time.Second)
		m.show(SessionState{Phase: Done})
		m.expect("04 09:00 started", "05 10:01 started x1")
	})
}

func TestCatchUpsAreStaggered(t *testing.T) {
	onMachine(t, morning(), "", func(m *machine) {
		const jobs = 5
		for i := range jobs {
			m.setRule(Job(fmt.Sprint(i)), "daily 09:00")
		}
		m.quit()
		m.jump(day)
		m.open()
		m.pass(time.Minute)
		if len(m.starts) != jobs || m.starts[jobs-1].Sub(m.starts[0]) != (jobs-1)*stagger {
			t.Errorf("started at %v", m.starts)
		}
	})
}

func TestWithNoRulesNothingWakes(t *testing.T) {
	onMachine(t, morning(), "", func(m *machine) {
		before := m.looks
		m.pass(30 * day)
		if m.looks != before {
			t.Errorf("looked at the clock %d times", m.looks-before)
		}
	})
}

// BenchmarkThousandSchedules measures all that happens at rest: a glance
// every 30 seconds, a survey once a day, and a look at the runs when a session changes.
func BenchmarkThousandSchedules(b *testing.B) {
	s, rules := New(persist.Home{State: b.TempDir()}, SystemClock()), map[Job]Rule{}
	for i := range 1000 {
		rules[Job(fmt.Sprint(i))] = must(Parse(fmt.Sprintf("%d 3 29 2 *", i%60)))
	}
	must(0, s.Open(&machine{}))
	s.SetRules(func() map[Job]Rule { return rules })
	b.Run("glance", func(b *testing.B) {
		for b.Loop() {
			s.Now()
		}
	})
	b.Run("survey", func(b *testing.B) {
		for now := s.Now(); b.Loop(); {
			s.adjust(now, now)
			s.findWork(s.snapshot.Get(), now)
		}
	})
	b.Run("observe", func(b *testing.B) {
		for b.Loop() {
			s.Observe()
		}
	})
}
