//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"perch/internal/e2e/await"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
)

// timings reports a median in place of the mean of a whole iteration, which
// would include setting each sample up.
type timings []time.Duration

// measure times from calling start until done. It looks often enough to be
// right within 2% or half a millisecond, and no more, as looking takes a core.
func (ts *timings) measure(b *testing.B, start func(), done func() bool) {
	b.Helper()
	began := time.Now()
	for start(); !done(); {
		waited := time.Since(began)
		if waited > await.Patience {
			b.Fatal("gave up waiting")
		}
		time.Sleep(max(waited/50, 500*time.Microsecond))
	}
	*ts = append(*ts, time.Since(began))
}

func atOnce() bool { return true }

// percentile is in milliseconds.
func (ts timings) percentile(p int) float64 {
	return slices.Sorted(slices.Values(ts))[(len(ts)-1)*p/100].Seconds() * 1000
}

func (ts timings) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ts.percentile(50), "median-ms")
	b.ReportMetric(ts.percentile(100), "max-ms")
}

// String gives the median in milliseconds, for a table.
func (ts timings) String() string {
	if len(ts) == 0 {
		return ""
	}
	return fmt.Sprintf("%.0f", ts.percentile(50))
}

// finishOnce uses up the loop of a benchmark that decides for itself how much to measure. Go would otherwise run it again.
func finishOnce(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(0, "ns/op")
	}
}

// outOfStep lets the last frame be drawn, and keeps the next sample from falling in with the frames.
func outOfStep() { time.Sleep(60*time.Millisecond + rand.N(60*time.Millisecond)) }

func cpuTime(processes ...procs.PID) (total time.Duration) {
	for _, p := range processes {
		total += p.CPU()
	}
	return total
}

// cpuMeter returns a function that gives the percentage of a core used since this call.
func cpuMeter(processes ...procs.PID) func() float64 {
	before, began := cpuTime(processes...), time.Now()
	return func() float64 { return 100 * float64(cpuTime(processes...)-before) / float64(time.Since(began)) }
}

// hand presses keys and clicks without the time that starting xdotool takes.
type hand struct {
	t    testing.TB
	conn *xgb.Conn
}

func newHand(t testing.TB, r *rig.Rig) hand {
	conn := connectToDisplay(t, r)
	await.Must(t, xtest.Init(conn))
	return hand{t, conn}
}

// keycodes are those of Xvfb's keyboard.
var keycodes = map[string]byte{
	"ctrl": 37, "shift": 50, "Return": 36, "Delete": 119, "F10": 76, "space": 65, "comma": 59, "Right": 114, "Tab": 23,
	"a": 38, "h": 43, "i": 31, "l": 46, "n": 57, "o": 32, "p": 33, "s": 39, "t": 28, "z": 52,
}

// key returns a function that presses a chord, named as for Desktop.Key.
func (h hand) key(chord string) func() {
	keys := strings.Split(chord, "+")
	return func() {
		for _, key := range keys {
			h.input(xproto.KeyPress, keycodes[key])
		}
		for _, key := range slices.Backward(keys) {
			h.input(xproto.KeyRelease, keycodes[key])
		}
	}
}

func (h hand) click() {
	h.input(xproto.ButtonPress, xproto.ButtonIndex1)
	h.input(xproto.ButtonRelease, xproto.ButtonIndex1)
}

func (h hand) input(event, detail byte) {
	await.Must(h.t, xtest.FakeInputChecked(h.conn, event, detail, 0, 0, 0, 0, 0).Check())
}
