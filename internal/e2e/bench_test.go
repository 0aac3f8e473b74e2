//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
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

func (ts *timings) report(b *testing.B) {
	slices.Sort(*ts)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric((*ts)[len(*ts)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(slices.Max(*ts).Seconds()*1000, "max-ms")
}

func startPuppets(tb testing.TB, r *rig.Rig, count int) []puppet {
	puppets := make([]puppet, count)
	for i := range puppets {
		puppets[i] = startPuppet(tb, r, fmt.Sprintf("row-%d", i))
	}
	return puppets
}

// From sending the hook to the new colour being in the X server's frame buffer.
func BenchmarkHookToTile(b *testing.B) {
	r := puppetRig(b, fullDesktop())
	p := startPuppets(b, r, 3)[0]
	p.work()
	bar := desktop.Centre(awaitTile(b, r, green))

	var ts timings
	change := func(hook string, to shade) {
		time.Sleep(50*time.Millisecond + rand.N(50*time.Millisecond)) // out of step with the frames
		ts.measure(b, func() { p.send(hookEvent{Name: hook}) }, func() bool { return desktop.Alike(r.Desktop.Pixel(bar), to.rgba()) })
	}
	for b.Loop() {
		change("Stop", blue)
		change("UserPromptSubmit", green)
	}
	ts.report(b)
}

// From starting the process to the sidebar being painted.
func BenchmarkLaunchToFirstWindow(b *testing.B) {
	r := rig.New(b, fullDesktop())
	painted := func() bool {
		sidebar, ok := r.Desktop.Find(sidebarTitle)
		bounds := sidebar.Bounds()
		return ok && desktop.Alike(r.Desktop.Pixel(image.Pt(bounds.Min.X+2, desktop.Centre(bounds).Y)), ground.rgba())
	}
	var ts timings
	for b.Loop() {
		ts.measure(b, r.Spawn, painted)
		r.Quit()
	}
	ts.report(b)
}

// PSS divides the binary's pages among those who use them, so it falls as keepers are added.
func BenchmarkFreshKeeper(b *testing.B) {
	for _, count := range []int{1, 12} {
		b.Run(fmt.Sprintf("of-%d", count), func(b *testing.B) {
			r := puppetRig(b, fullDesktop())
			r.Desktop.Window(sidebarTitle)
			keeper := keeperOf(startPuppets(b, r, count)[count-1].Session)
			time.Sleep(keeperSettles)
			var size float64
			for b.Loop() {
				size = max(size, keeper.PSS())
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(size, "PSS-MB")
			b.ReportMetric(keeper.Private(), "private-MB")
		})
	}
}

func BenchmarkListFiftySessions(b *testing.B) {
	r := puppetRig(b, headless())
	startPuppets(b, r, 50)
	var ts timings
	for b.Loop() {
		ts.measure(b, func() { r.Perch("ls") }, func() bool { return true })
	}
	ts.report(b)
}

func BenchmarkTwelveSessionsAtRest(b *testing.B) {
	r := puppetRig(b, fullDesktop())
	r.Desktop.Window(sidebarTitle)
	var keepers []procs.PID
	for _, p := range startPuppets(b, r, 12) {
		keepers = append(keepers, keeperOf(p.Session))
	}
	appShare, keepersShare := cpuMeter(r.App()), cpuMeter(keepers...)
	for b.Loop() {
		time.Sleep(500 * time.Millisecond)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(appShare(), "app-%core")
	b.ReportMetric(keepersShare(), "keepers-%core")
	b.ReportMetric(r.App().PSS(), "app-PSS-MB")
}

// cpuMeter returns a function that gives the percentage of a core used since this call.
func cpuMeter(processes ...procs.PID) func() float64 {
	used := func() (total time.Duration) {
		for _, p := range processes {
			total += p.CPU()
		}
		return total
	}
	before, began := used(), time.Now()
	return func() float64 { return 100 * float64(used()-before) / float64(time.Since(began)) }
}

// From starting the app to its listing twelve running sessions again, with the sidebar up.
func BenchmarkReattachTwelveSessions(b *testing.B) {
	r := puppetRig(b, fullDesktop())
	for _, p := range startPuppets(b, r, 12) {
		p.work()
	}
	var ts timings
	for b.Loop() {
		r.Kill()
		await.Until(b, "the sidebar to go", func() bool { _, shown := r.Desktop.Find(sidebarTitle); return !shown })
		ts.measure(b, r.Spawn, func() bool {
			if _, shown := r.Desktop.Find(sidebarTitle); !shown {
				return false
			}
			listing, _ := r.Try("", "ls") // it may not answer yet
			return strings.Count(listing, string(rig.Working)) == 12
		})
	}
	ts.report(b)
}
