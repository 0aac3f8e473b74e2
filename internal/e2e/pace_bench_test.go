//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

// terminalOpener runs a bash script in a focused window of 120x40, and returns the window once it has a magenta cell.
type terminalOpener func(b *testing.B, r *rig.Rig, script string, args ...string) desktop.Window

func inPerch(b *testing.B, r *rig.Rig, script string, args ...string) desktop.Window {
	r.Launch()
	return openTerminal(b, r, r.Exec("pace", append([]string{"bash", "-c", script, "bash"}, args...)...), magenta)
}

func inAlacritty(b *testing.B, r *rig.Rig, script string, args ...string) desktop.Window {
	cmd := r.Command(b.Context(), "alacritty", append([]string{
		"--title", "Alacritty", "-o", "window.dimensions.columns=120", "-o", "window.dimensions.lines=40",
		"-o", "font.normal.family=DejaVu Sans Mono", "-o", "font.size=9.75", // 13 pixels, as in Perch
		"-e", "bash", "-c", script, "bash",
	}, args...)...)
	await.Must(b, cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() }) // it is killed as the benchmark ends
	window := r.Desktop.AwaitFocus("Alacritty")
	awaitShade(b, window, magenta)
	return window
}

type pace struct {
	frames      float64
	echo, flood timings
}

// BenchmarkPace prints the table beside Alacritty in docs/performance.md.
func BenchmarkPace(b *testing.B) {
	var perch, peer pace
	for _, c := range []struct {
		name string
		open terminalOpener
		into *pace
	}{{"perch", inPerch, &perch}, {"alacritty", inAlacritty, &peer}} {
		b.Run(c.name+"/frames", func(b *testing.B) { c.into.frames = measureFrames(b, c.open) })
		b.Run(c.name+"/echo", func(b *testing.B) { c.into.echo = measureHalfScreenEchoes(b, c.open) })
		b.Run(c.name+"/flood", func(b *testing.B) { c.into.flood = measureFlood(b, c.open) })
	}
	fmt.Printf(`
| Measure | Perch | Alacritty |
|---|--:|--:|
| Frames a second under steady output | %.0f | %.0f |
| Key to pixels, half the screen changing | %s ms | %s ms |
| 40 MB of coloured log, to its last line | %s ms | %s ms |

`, perch.frames, peer.frames, perch.echo, peer.echo, perch.flood, peer.flood)
}

// lastRowMark fills the screen, and leaves a magenta cell at the start of its last row.
const lastRowMark = colouredLines + `stty raw -echo; lines 39; printf '` + paintMagenta + ` \e[m'; `

// measureFrames prints 250 lines a second, each with a cell of another colour, and counts the colours that reach the screen.
func measureFrames(b *testing.B, open terminalOpener) float64 {
	const period = 4 * time.Second
	r := rig.New(b, ownWindows())
	path := filepath.Join(r.Home, "lines")
	await.Must(b, syscall.Mkfifo(path, 0o600))
	lines, err := os.OpenFile(path, os.O_RDWR, 0)
	await.Must(b, err)
	defer lines.Close()
	spot := desktop.Centre(awaitShade(b, open(b, r, lastRowMark+`exec cat "$1"`, path), magenta))

	frames, last := 0, color.RGBA{}
	for n, began, beat := 0, time.Now(), time.Tick(4*time.Millisecond); time.Since(began) < period; n++ {
		_, err := fmt.Fprintf(lines, "\r%s\x1b[48;2;%d;%d;0m \x1b[m", logLines(n, 1), n%256, n/256)
		await.Must(b, err)
		<-beat
		if now := r.Desktop.Pixel(spot); now != last {
			frames, last = frames+1, now
		}
	}
	finishOnce(b)
	return float64(frames) / period.Seconds()
}

func measureHalfScreenEchoes(b *testing.B, open terminalOpener) timings {
	r := rig.New(b, ownWindows())
	window := open(b, r, lastRowMark+`
		while read -rn1; do printf %s "$1"; read -rn1; printf %s "$2"; done`,
		"\x1b[20H"+logLines(0, 20)+"\x1b[40H ", "\x1b[20H"+logLines(20, 20)+"\x1b[40H"+magentaCell)
	ts := measureEchoes(b, r, desktop.Centre(awaitShade(b, window, magenta)))
	ts.report(b)
	return ts
}

func measureFlood(b *testing.B, open terminalOpener) (ts timings) {
	const size = 40 << 20
	r := rig.New(b, ownWindows())
	log := logLines(0, size/len(logLines(0, 1)))
	window := open(b, r, lastRowMark+`
		while read -rn1; do printf '\r \r'; read -rn1; cat "$1"; printf %s "$2"; done`,
		r.WriteFile("harvest.log", log), magentaCell)
	spot, press := desktop.Centre(awaitShade(b, window, magenta)), newHand(b, r).key("a")
	for round := range 5 {
		press()
		await.Until(b, "the mark to go before round "+strconv.Itoa(round), func() bool { return !isMagenta(r, spot) })
		ts.measure(b, press, func() bool { return isMagenta(r, spot) })
	}
	finishOnce(b)
	ts.report(b)
	return ts
}

func isMagenta(r *rig.Rig, spot image.Point) bool {
	return desktop.Alike(r.Desktop.Pixel(spot), magenta.rgba())
}
