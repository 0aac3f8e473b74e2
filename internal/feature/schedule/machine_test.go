package schedule

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"perch/persist"
)

const sweep Job = "sweep"

// machine is a computer in a synctest bubble, whose clock can part from its timers as a real one's does.
type machine struct {
	*Scheduler
	t       *testing.T
	home    persist.Home
	rules   map[Job]Rule
	quit    func()
	holdFor func(context.Context, Job) Hold

	mu       sync.Mutex // guards the fields below
	skew     time.Duration
	zone     *time.Location
	looks    int
	ids      int
	sessions map[string]SessionState
	starts   []time.Time
	// fresh is how a new session stands, and onStart may fail its launch.
	fresh   SessionState
	onStart func() error
}

// onMachine runs test with the app open at a time, and sweep on a rule.
func onMachine(t *testing.T, now time.Time, rule string, test func(*machine)) {
	synctest.Test(t, func(t *testing.T) {
		m := &machine{
			t: t, home: persist.Home{State: t.TempDir()}, rules: map[Job]Rule{}, skew: time.Until(now), zone: now.Location(),
			sessions: map[string]SessionState{}, fresh: SessionState{Phase: Done}, onStart: func() error { return nil },
		}
		m.open()
		defer func() { m.quit() }()
		m.setRule(sweep, rule)
		test(m)
	})
}

func (m *machine) locked(do func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	do()
}

func (m *machine) clock() (now time.Time) {
	m.locked(func() { m.looks++; now = time.Now().Round(0).Add(m.skew).In(m.zone) })
	return now
}

func (m *machine) NewSession() (id string) {
	m.locked(func() { m.ids++; id = fmt.Sprint("s", m.ids) })
	return id
}

func (m *machine) Start(_ context.Context, _ Job, session string) error {
	var launch func() error
	m.locked(func() { launch = m.onStart })
	now, err := m.clock(), launch()
	if err == nil {
		m.locked(func() { m.sessions[session], m.starts = m.fresh, append(m.starts, now) })
	}
	return err
}

func (m *machine) SessionState(session string) (s SessionState) {
	m.locked(func() { s = m.sessions[session] })
	return s
}

func (m *machine) Close(_ context.Context, session string) {
	m.locked(func() { delete(m.sessions, session) })
}

func (m *machine) open() {
	m.Scheduler = New(m.home, m.clock)
	m.HoldFor = m.holdFor
	if err := m.Open(m); err != nil {
		m.t.Fatal(err)
	}
	m.SetRules(func() map[Job]Rule { return maps.Clone(m.rules) })
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { m.Serve(ctx) })
	m.quit = func() { cancel(); serving.Wait() }
	synctest.Wait()
}

func (m *machine) setRule(job Job, text string) {
	m.rules[job] = (Rule{})
	if text != "" {
		m.rules[job] = must(Parse(text))
	}
	m.SetRules(func() map[Job]Rule { return maps.Clone(m.rules) })
	synctest.Wait()
}

func (*machine) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// jump moves the clock and not the timers, as sleep or a new date does.
func (m *machine) jump(d time.Duration) { m.locked(func() { m.skew += d }) }

func (m *machine) travel(name string) { m.locked(func() { m.zone = zone(name) }) }

func (m *machine) whenStarting(do func() error) { m.locked(func() { m.onStart = do }) }

func (m *machine) startAs(phase Phase) { m.locked(func() { m.fresh.Phase = phase }) }

func (m *machine) started() (times []time.Time) {
	m.locked(func() { times = m.starts })
	return times
}

// show changes how the current run's session stands.
func (m *machine) show(s SessionState) {
	m.locked(func() { m.sessions[m.record().Current().Session] = s })
	m.Observe()
	synctest.Wait()
}

func (m *machine) record() Record { return m.Snapshot().Get().Records[sweep] }

// expect compares sweep's history, in which each run reads "day time outcome[ xMissed][: reason]".
func (m *machine) expect(want ...string) {
	m.t.Helper()
	var got []string
	for _, run := range m.record().Runs {
		line := run.At.Format("02 15:04 ") + string(run.Outcome)
		if run.Missed > 0 {
			line += fmt.Sprint(" x", run.Missed)
		}
		got = append(got, strings.TrimSuffix(line+": "+run.Reason, ": "))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		m.t.Errorf("the history is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
