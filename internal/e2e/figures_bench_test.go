//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
	"perch/internal/e2e/webview"
)

const usualSessions = 12

// contender is Perch or its peer, as a holder of terminals of which the first is on view.
type contender struct {
	add       func(text string)
	print     func(text string)
	processes func() []procs.PID
}

// costs are in megabytes of PSS, and in percent of a core.
type costs struct{ memory, further, firstMinute, atRest, wakeups, lines, screens float64 }

// BenchmarkFigures prints the first table of docs/performance.md.
func BenchmarkFigures(b *testing.B) {
	var perch, peer costs
	var click, list timings
	b.Run("perch", func(b *testing.B) { perch = measureCosts(b, perchContender(b)) })
	b.Run("peer", func(b *testing.B) {
		r := rig.New(b, fullDesktop())
		view := webview.Start(b, r)
		peer = measureCosts(b, contender{view.Add, view.Print, r.Processes})
	})
	b.Run("click", func(b *testing.B) { click = measureTileClicks(b) })
	b.Run("ls", func(b *testing.B) {
		r := puppetRig(b, fullDesktop())
		startPuppets(b, r, 50)
		for b.Loop() {
			list.measure(b, func() { r.Perch("ls") }, atOnce)
		}
		list.report(b)
	})
	fmt.Printf(`
| Measure | Target | Perch | Peer |
|---|---|--:|--:|
| 12 sessions with full scrollback, sidebar and one terminal open | 190 MB, a third of the peer | %.0f MB | %.0f MB |
| Each further session | 9 MB | %.1f MB | %.1f MB |
| CPU at rest, 12 sessions | 0.2%% | %.2f%% | %.2f%% |
| The same, in their first minute | | %.2f%% | %.2f%% |
| Wake-ups a second at rest | | %.0f | %.0f |
| Click on a tile to its terminal painted | 100 ms | %s ms | |
| `+"`perch ls`"+` with 50 sessions | 25 ms | %s ms | |
| CPU, scrolling 60 lines a second | | %.0f%% | %.0f%% |
| CPU, scrolling 60 screens a second | | %.0f%% | %.0f%% |

`, perch.memory, peer.memory, perch.further, peer.further, perch.atRest, peer.atRest, perch.firstMinute, peer.firstMinute,
		perch.wakeups, peer.wakeups, click, list, perch.lines, peer.lines, perch.screens, peer.screens)
}

func perchContender(b *testing.B) contender {
	r := puppetRig(b, ownWindows())
	r.Desktop.Window(sidebarTitle)
	var onView puppet
	own := []procs.PID{r.App()}
	return contender{
		add: func(text string) {
			p := startPuppet(b, r, "row-"+strconv.Itoa(len(own)))
			await.Must(b, p.print(text+magentaCell))
			own = append(own, p.pid.Parent())
			if onView.ID == "" {
				onView = p
				openTerminal(b, r, p.Session, magenta)
			}
		},
		print:     func(text string) { await.Must(b, onView.print(text)) },
		processes: func() []procs.PID { return own },
	}
}

const magentaCell = "\x1b[48;2;255;0;255m \x1b[m"

func measureCosts(b *testing.B, c contender) (cost costs) {
	fill := func() {
		for range usualSessions {
			c.add(fullScrollback())
		}
		time.Sleep(keeperSettles)
	}
	countWakeups := func() (count int) {
		for _, p := range c.processes() {
			count += p.Wakeups()
		}
		return count
	}
	rest := func() (memory, cpu float64) {
		readings, meter := make([]float64, 13), cpuMeter(c.processes()...)
		for i := range readings {
			time.Sleep(time.Second)
			for _, p := range c.processes() {
				readings[i] += p.PSS()
			}
		}
		slices.Sort(readings)
		return readings[len(readings)/2], meter()
	}
	scroll := func(lines int) float64 {
		meter, beat := cpuMeter(c.processes()...), time.Tick(time.Second/60)
		for frame := range 300 {
			c.print(logLines(frame*lines, lines))
			<-beat
		}
		return meter()
	}
	fill()
	minuteOver := time.After(time.Minute)
	cost.memory, cost.firstMinute = rest()
	<-minuteOver
	meter, before := cpuMeter(c.processes()...), countWakeups()
	time.Sleep(time.Minute) // in which each tile's age changes once
	cost.atRest, cost.wakeups = meter(), float64(countWakeups()-before)/60
	fill()
	doubled, _ := rest()
	cost.further = (doubled - cost.memory) / usualSessions
	cost.lines, cost.screens = scroll(1), scroll(40)
	finishOnce(b)
	b.ReportMetric(cost.memory, "PSS-MB")
	return cost
}

// From the X server getting the click to the last line of a full scrollback being in its frame buffer, in a new window.
func measureTileClicks(b *testing.B) (ts timings) {
	r := puppetRig(b, ownWindows())
	p := startPuppets(b, r, usualSessions)[0]
	p.work()
	await.Must(b, p.print(fullScrollback()+magentaCell))
	tile, hand := desktop.Centre(awaitTile(b, r, green)).Add(image.Pt(100, 0)), newHand(b, r)
	window := openTerminal(b, r, p.Session, magenta)
	spot := desktop.Centre(awaitShade(b, window, magenta))
	for b.Loop() {
		r.Desktop.Window(p.WindowTitle()).Close()
		r.Desktop.Move(tile)
		outOfStep()
		ts.measure(b, hand.click, func() bool { return desktop.Alike(r.Desktop.Pixel(spot), magenta.rgba()) })
	}
	ts.report(b)
	return ts
}
