//go:build e2e

package e2e

import (
	"image"
	"strconv"
	"testing"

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
