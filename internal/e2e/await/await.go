//go:build e2e

// Package await lets the end-to-end tests wait on conditions rather than sleep.
package await

import "time"

const (
	// Patience is generous because only a failing test ever uses it up.
	Patience = 45 * time.Second
	interval = 40 * time.Millisecond
	// A look often starts a process, so on a busy machine frequent ones slow what they wait for.
	maxInterval = 200 * time.Millisecond
)

// T is the part of testing.TB that the rig needs, so that it also runs outside a test.
type T interface {
	Helper()
	Name() string
	Failed() bool
	Cleanup(func())
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Within reports whether done became true before the limit.
func Within(limit time.Duration, done func() bool) bool { return poll(limit, interval, done) }

// poll pauses between looks for three times as long as the last took, within interval and maxPause.
func poll(limit, maxPause time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); ; {
		// Read first, so that a stalled machine still gets one look after the deadline.
		began := time.Now()
		if done() {
			return true
		}
		if began.After(deadline) {
			return false
		}
		time.Sleep(min(max(interval, 3*time.Since(began)), maxPause))
	}
}

// Until ends the test unless done becomes true.
func Until(t T, what string, done func() bool) {
	t.Helper()
	if !poll(Patience, maxInterval, done) {
		t.Fatalf("gave up waiting for %s", what)
	}
}

// Value returns what look sees once it is satisfied, or ends the test with what it saw last.
func Value[V any](t T, what string, look func() (V, bool)) V {
	t.Helper()
	var seen V
	if !poll(Patience, maxInterval, func() (ok bool) { seen, ok = look(); return ok }) {
		t.Fatalf("gave up waiting for %s; last saw:\n%+v", what, seen)
	}
	return seen
}

// Never ends the test if happened becomes true during the period. It is for
// absences, which no condition can signal: load can hide a fault from it, but
// cannot make it fail.
func Never(t T, period time.Duration, what string, happened func() bool) {
	t.Helper()
	if Within(period, happened) {
		t.Fatalf("did not expect %s", what)
	}
}

// Must ends the test if err is not nil.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
