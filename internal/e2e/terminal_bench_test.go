//go:build e2e

package e2e

import (
	"image"
	"math/rand/v2"
	"testing"
	"time"

	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

// colouredLines is a shell function that prints so many lines, each unlike the last and about 100 wide.
const colouredLines = `lines() { for ((i = 0; i < $1; i++)); do printf '\e[3%dm%08d \e[m%s\r\n' $((++n % 6 + 1)) $n \
	'The quick brown fox jumps over the lazy dog, and packs my box with five dozen liquor jugs.'; done; }; `

// From the X server getting a key to the program's answer being in its frame buffer, on a full screen of 120x40.
func BenchmarkTerminalKeyToPixels(b *testing.B) {
	for _, beside := range []string{"alone", "beside-a-flood"} {
		b.Run(beside, func(b *testing.B) {
			r := rig.Start(b, fullDesktop())
			if beside != "alone" {
				startFlood(b, r)
			}
			s := r.Exec("echo", "bash", "-c", colouredLines+`stty raw -echo; lines 39
				while printf "\r$0    \e[m"; read -rn1; do printf '\r    '; read -rn1; done`, paintMagenta)
			spot := desktop.Centre(awaitShade(b, openTerminal(b, r, s, magenta), magenta))
			ts := measureEchoes(b, r, spot)
			ts.report(b)
		})
	}
}

// measureEchoes times keys that turn a magenta spot off and on.
func measureEchoes(b *testing.B, r *rig.Rig, spot image.Point) timings {
	press := keyPresser(b, r)
	var ts timings
	for b.Loop() {
		for _, lit := range []bool{false, true, false, true} {
			time.Sleep(60*time.Millisecond + rand.N(60*time.Millisecond)) // out of step with the frames
			ts.measure(b, press, func() bool { return desktop.Alike(r.Desktop.Pixel(spot), magenta.rgba()) == lit })
		}
	}
	return ts
}

// The processor time of the app and of the keeper, while a focused terminal of 120x40 scrolls.
func BenchmarkTerminalScrolling(b *testing.B) {
	for _, load := range []struct{ name, script string }{
		{"at-rest", `lines 39; cat`},
		{"60-lines-a-second", `while lines 1; do read -t 0.016; done`},
		{"60-screens-a-second", `while lines 40; do read -t 0.016; done`},
	} {
		b.Run(load.name, func(b *testing.B) {
			r := rig.Start(b, fullDesktop())
			s := r.Exec("scroll", "bash", "-c", colouredLines+`printf "$0 \e[m"; read -r; `+load.script, paintMagenta)
			openTerminal(b, r, s, magenta)
			r.Desktop.Key("Return")
			s.AwaitText("liquor")
			app, keeper := cpuMeter(r.App()), cpuMeter(keeperOf(s))
			for b.Loop() {
				time.Sleep(250 * time.Millisecond)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(app(), "app-%core")
			b.ReportMetric(keeper(), "keeper-%core")
		})
	}
}
