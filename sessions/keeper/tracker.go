package keeper

import (
	"reflect"
	"sync"
	"time"

	"perch/internal/base/latest"
	"perch/sessions/agent"
	"perch/sessions/status"
)

// tracker gives the status machine a clock and a lock, and publishes what it says.
type tracker struct {
	follower agent.Follower
	state    latest.Value[State]

	mu      sync.Mutex // guards the fields below
	machine status.Machine
	recap   recap
	timer   *time.Timer
	journal []agent.Entry // never modified, only replaced
	looking int
	ending  bool
}

func newTracker(first State, follower agent.Follower, recap recap) *tracker {
	t := &tracker{follower: follower, machine: follower.Machine(), recap: recap}
	t.state.Set(first)
	t.timer = time.AfterFunc(time.Hour, t.tick)
	t.tick()
	return t
}

func (t *tracker) update(event func(m status.Machine, now time.Time)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ending {
		return
	}
	now := time.Now()
	event(t.machine, now)
	t.follower.Updated()
	if at, ok := t.machine.Deadline(now); ok {
		t.timer.Reset(at.Sub(now))
	} else {
		t.timer.Stop()
	}
	if state, next := t.state.Get(), t.snapshot(); !reflect.DeepEqual(state.Status, next) {
		state.Status = next
		t.state.Set(state)
	}
}

// snapshot is called under t.mu.
func (t *tracker) snapshot() status.Snapshot { return t.recap.apply(t.machine.Snapshot()) }

func (t *tracker) tick() { t.update(status.Machine.Tick) }
func (t *tracker) seen() { t.update(status.Machine.Seen) }

func (t *tracker) report(body string) {
	t.update(func(m status.Machine, now time.Time) { m.Report(body, now) })
}

func (t *tracker) windowTitle(title string) {
	t.update(func(m status.Machine, now time.Time) { m.WindowTitle(title, now) })
}

func (t *tracker) typed(input []byte) {
	t.update(func(m status.Machine, now time.Time) { m.Typed(input, now) })
}

func (t *tracker) readiness() status.Readiness {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.machine.Readiness(time.Now())
}

func (t *tracker) notice(n status.Notice) {
	t.update(func(m status.Machine, now time.Time) { m.Notice(n, now) })
}

func (t *tracker) setQueue(queue []Queued) {
	t.update(func(status.Machine, time.Time) {
		state := t.state.Get()
		state.Queue = queue
		t.state.Set(state)
	})
}

// edit changes a part of the state of which the machine need not hear.
func (t *tracker) edit(change func(*State)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	state := t.state.Get()
	change(&state)
	if !t.ending && !reflect.DeepEqual(state, t.state.Get()) {
		t.state.Set(state)
	}
}

// look counts a watcher's user in or out.
func (t *tracker) look(change int) {
	t.update(func(m status.Machine, now time.Time) {
		t.looking += change
		m.Watch(t.looking > 0, now)
	})
}

// freeze ignores events from now on: what a program reports while it is being ended does not count.
func (t *tracker) freeze() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ending = true
}

// end publishes the last state, but only after record has it: whoever hears of the end finds the record.
func (t *tracker) end(stopped bool, failure, first string, record func(State, Leftover) error) error {
	t.mu.Lock()
	t.ending = true
	before, left := t.snapshot(), Leftover{Unseen: t.machine.Unseen()}
	if before.State.AtRest() {
		left.RestingSince = before.Since
	}
	if t.machine.Unprompted() {
		left.First = first
	}
	t.machine.Exit(failure != "", failure, time.Now())
	t.follower.Updated()
	final := State{Version: t.state.Get().Version, Status: t.snapshot(), JournalVersion: t.state.Get().JournalVersion, Stopped: stopped}
	final.ShellDir = t.state.Get().ShellDir
	final.CutOff = before.Occupied() && before.Conversation != "" && (stopped || failure != "")
	t.mu.Unlock()

	defer t.state.Set(final)
	return record(final, left)
}
