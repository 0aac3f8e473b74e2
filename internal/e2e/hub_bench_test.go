//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"strconv"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

// streamingSwitch prints twenty lines a second above a mark, which each key turns on or off.
// Ticks and keys share a pipe, because a read that times out can lose a key.
const streamingSwitch = colouredLines + `stty raw -echo; lines 60; marks=("$0" ''); exec 3<&0 4<> <(:)
	{ cat <&3 & while printf .; do read -u4 -t 0.05; done; } | while read -rn1 got; do
		[ "$got" = . ] || ((off = !off))
		printf '\e[?2026h\r\e[K'; lines 1; printf "${marks[off]}    \e[m\e[?2026l"
	done`

// From the X server getting a key to the program's answer being in its frame buffer, while all twelve sessions stream.
func BenchmarkDeckKeyToPixels(b *testing.B) {
	for _, keys := range []struct{ name, chords string }{{"twelve-tiles", "ctrl+shift+1"}, {"in-full", "ctrl+shift+z"}} {
		b.Run(keys.name, func(b *testing.B) {
			r := rig.Start(b, fullDesktop())
			r.Exec("typed-in", "bash", "-c", streamingSwitch, paintMagenta)
			for i := range 11 {
				r.Exec("stream-"+strconv.Itoa(i), "bash", "-c", streamingSwitch, "")
			}
			hub := openHub(b, r)
			inTile := awaitShade(b, hub, magenta)
			r.Desktop.Key(keys.chords)
			mark := await.Value(b, "the mark to settle", func() (image.Rectangle, bool) {
				found := desktop.Locate(hub.Capture(), magenta.rgba())
				return found, keys.name != "in-full" && found == inTile || found.Max.Y > hub.Bounds().Max.Y-40
			})
			app := cpuMeter(r.App())
			ts := measureEchoes(b, r, desktop.Centre(mark))
			ts.report(b)
			b.ReportMetric(ts.percentile(90), "p90-ms")
			b.ReportMetric(app(), "app-%core")
		})
	}
}

// From the X server getting a click on a tile to that session's last line being in its frame buffer. Each session has a
// full scrollback. Two stay connected, and twelve are too many to. No frame on the way may be blank.
func BenchmarkSwitchSession(b *testing.B) {
	for name, count := range map[string]int{"recent": 2, "not-recent": usualSessions} {
		b.Run(name, func(b *testing.B) {
			r := puppetRig(b, fullDesktop())
			puppets := startPuppets(b, r, count)
			marks := []shade{magenta, 0x00FFFF}
			var hub desktop.Window
			var tiles []image.Point
			for i, p := range puppets {
				c := marks[i%2].rgba()
				await.Must(b, p.print(fullScrollback()+fmt.Sprintf("\x1b[48;2;%d;%d;%dm \x1b[m", c.R, c.G, c.B)))
				hub = openTerminal(b, r, p.Session, marks[i%2])
				p.work()
				tiles = append(tiles, desktop.Centre(awaitTile(b, r, green)).Add(image.Pt(100, 0)))
				p.send(hookEvent{Name: "Stop"})
				await.Until(b, "the turn to end", func() bool { return !green.in(stateBars(r)) })
			}
			spot, hand := desktop.Centre(awaitShade(b, hub, marks[1])), newHand(b, r)
			var ts timings
			var spent time.Duration
			for b.Loop() {
				for i, tile := range tiles {
					r.Desktop.Move(tile)
					time.Sleep(100 * time.Millisecond) // the tile lights up
					outOfStep()
					spent -= cpuTime(r.App())
					ts.measure(b, hand.click, func() bool {
						pixel := r.Desktop.Pixel(spot)
						if !desktop.Alike(pixel, marks[0].rgba()) && !desktop.Alike(pixel, marks[1].rgba()) {
							b.Fatalf("a frame had %v in the place of either mark", pixel)
						}
						return desktop.Alike(pixel, marks[i%2].rgba())
					})
					spent += cpuTime(r.App())
				}
			}
			ts.report(b)
			b.ReportMetric(spent.Seconds()*1000/float64(len(ts)), "app-cpu-ms")
			b.ReportMetric(r.App().PSS(), "app-PSS-MB")
		})
	}
}
