//go:build e2e

// Package await lets the end-to-end tests wait on conditions rather than sleep.
package await

import "time"

const (
	// Patience is generous because only a failing test ever uses it up.
	Patience = 45 * time.Second
	interval = 40 * time.Millisecond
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
func Within(limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); ; time.Sleep(interval) {
		// Read first, so that a stalled machine still gets one look after the deadline.
		late := time.Now().After(deadline)
		if done() {
			return true
		}
		if late {
			return false
		}
	}
}

// Until ends the test unless done becomes true.
func Until(t T, what string, done func() bool) {
	t.Helper()
	if !Within(Patience, done) {
		t.Fatalf("gave up waiting for %s", what)
	}
}

// Value returns what look sees once it is satisfied, or ends the test with what it saw last.
func Value[V any](t T, what string, look func() (V, bool)) V {
	t.Helper()
	var seen V
	if !Within(Patience, func() (ok bool) { seen, ok = look(); return ok }) {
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
