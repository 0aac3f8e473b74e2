//go:build e2e

package e2e

import (
	"image"
	"testing"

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
			r := rig.Start(b, ownWindows())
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
	press := newHand(b, r).key("a")
	var ts timings
	for b.Loop() {
		for _, lit := range []bool{false, true, false, true} {
			outOfStep()
			ts.measure(b, press, func() bool { return isMagenta(r, spot) == lit })
		}
	}
	return ts
}
