package keeper

import (
	"context"
	"reflect"
	"sync"
	"time"

	"perch/hookserver"
	"perch/internal/latest"
	"perch/sessions/status"
)

// tracker gives the status machine a clock and a lock, and publishes what it says.
type tracker struct {
	launchedAt time.Time
	state      latest.Value[State]

	mu      sync.Mutex // guards the fields below
	machine *status.Machine
	timer   *time.Timer
	lookers int
	ending  bool
}

func newTracker(first State, launch status.Launch, now time.Time) *tracker {
	t := &tracker{launchedAt: now, machine: status.New(launch, now)}
	t.state.Set(first)
	t.timer = time.AfterFunc(time.Hour, t.tick)
	t.tick()
	return t
}

func (t *tracker) update(event func(m *status.Machine, now time.Time)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ending {
		return
	}
	now := time.Now()
	event(t.machine, now)
	if at, ok := t.machine.Deadline(now); ok {
		t.timer.Reset(at.Sub(now))
	} else {
		t.timer.Stop()
	}
	if state := t.state.Get(); !reflect.DeepEqual(state.Status, t.machine.Snapshot()) {
		state.Status = t.machine.Snapshot()
		t.state.Set(state)
	}
}

func (t *tracker) tick() { t.update((*status.Machine).Tick) }
func (t *tracker) seen() { t.update((*status.Machine).Seen) }

func (t *tracker) hook(_ context.Context, e hookserver.Event) {
	t.update(func(m *status.Machine, now time.Time) { m.Hook(e, now) })
}

func (t *tracker) report(body string) {
	t.update(func(m *status.Machine, now time.Time) { m.Report(body, now) })
}

func (t *tracker) file(f status.SessionFile) {
	t.update(func(m *status.Machine, now time.Time) { m.File(f, now) })
}

func (t *tracker) typed(input []byte) {
	t.update(func(m *status.Machine, now time.Time) { m.Typed(input, now) })
}

// look counts a watcher's user in or out.
func (t *tracker) look(change int) {
	t.update(func(m *status.Machine, now time.Time) {
		t.lookers += change
		m.Watch(t.lookers > 0, now)
	})
}

// end publishes the last state, but only after record has it: whoever hears of the end finds the record.
func (t *tracker) end(stopped bool, failure string, record func(State) error) error {
	t.mu.Lock()
	t.ending = true
	t.machine.Exit(failure != "", failure, time.Now())
	final := State{Version: t.state.Get().Version, Status: t.machine.Snapshot(), Stopped: stopped}
	t.mu.Unlock()

	defer t.state.Set(final)
	return record(final)
}
