package schedule

import (
	"context"
	"maps"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestRecordsThatCannotBeReadAreKeptAndNothingRunsUntilTheyCan(t *testing.T) {
	for _, unreadable := range []string{`{"version": 9}`, `{"records": {`} {
		onMachine(t, morning(), "daily 09:00", func(m *machine) {
			m.pass(2 * time.Hour)
			m.quit()
			path := m.table.Path()
			good := must(os.ReadFile(path))
			must(0, os.Remove(path+".bak"))
			must(0, os.WriteFile(path, []byte(unreadable), 0o600))

			m.Scheduler = New(m.home, m.clock)
			if m.Open(m) == nil {
				t.Fatal("it opened")
			}
			m.SetRules(func() map[Job]Rule { return maps.Clone(m.rules) })
			ctx, cancel := context.WithCancel(m.t.Context())
			var serving sync.WaitGroup
			serving.Go(func() { m.Serve(ctx) })
			m.quit = func() { cancel(); serving.Wait() }
			m.pass(2 * day)
			run := m.RunNow(ctx, sweep)
			if len(m.started()) != 1 || !strings.Contains(run.Reason, "schedules.json") || string(must(os.ReadFile(path))) != unreadable {
				t.Errorf("started at %v; by hand: %+v", m.started(), run)
			}

			must(0, os.WriteFile(path, good, 0o600))
			must(0, m.Files()[0].Reread())
			m.pass(time.Hour)
			m.expect("04 09:00 started", "06 10:00 started x2")
		})
	}
}

func TestARunWhoseSessionIsUnknownIsNeitherWrittenOffNorDoubled(t *testing.T) {
	onMachine(t, morning(), "daily 09:00", func(m *machine) {
		m.startAs(Working)
		m.pass(2 * time.Hour)
		m.show(SessionState{Phase: Unknown})
		m.pass(day)
		m.expect("04 09:00 started")
		m.show(SessionState{Phase: Done})
		m.expect("04 09:00 started", "05 10:00 started x1")
	})
}

func TestAJobWhoseRuleIsUnknownKeepsItsPlace(t *testing.T) {
	onMachine(t, morning(), "daily 09:00", func(m *machine) {
		m.pass(2 * time.Hour)
		m.SetRules(func() map[Job]Rule { return nil })
		m.pass(day)
		m.setRule(sweep, "daily 09:00")
		m.expect("04 09:00 started", "05 10:00 started x1")
	})
}

func TestARunThatWaitsForALimitIsLeftToGoOn(t *testing.T) {
	onMachine(t, morning(), "daily 09:00", func(m *machine) {
		m.startAs(Limited)
		m.pass(day + 2*time.Hour)
		m.expect("04 09:00 started", "05 09:00 skipped: the last run waits for a usage limit to reset")
	})
}
