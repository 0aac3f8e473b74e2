//go:build e2e

package peer_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"perch/internal/vt"
	"perch/internal/vt/peer"
	"perch/internal/vt/workload"
)

// TestMain makes the generated streams repeatable. To explore, pass -rapid.seed=0.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "7"), flag.Set("rapid.checks", "500")); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func start(t *testing.T) *peer.Peer {
	t.Helper()
	xterm, err := peer.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := xterm.Close(); err != nil {
			t.Error(err)
		}
	})
	return xterm
}

// visible keeps what can be seen of a cell.
func visible(c vt.Cell) vt.Cell {
	c.Style.UnderlineColor = vt.DefaultColor // xterm.js reports the text's in its place
	switch {
	case c.Width == 0:
		return vt.Cell{}
	case c.Text == "":
		return vt.Cell{Width: 1, Style: vt.Style{BG: c.Style.BG}}
	case c.Link != "":
		c.Style.Underline = vt.NoUnderline // xterm.js underlines every link
	}
	return c
}

// compare plays job on xterm.js and reports the first way in which ours differs.
func compare(xterm *peer.Peer, job peer.Job, ours *vt.Terminal, wraps bool) error {
	theirs, err := xterm.Screen(job)
	if err != nil {
		return err
	}
	e := ours.Extent()
	if e.End-e.First != len(theirs.Lines) {
		return fmt.Errorf("%d lines, xterm.js has %d", e.End-e.First, len(theirs.Lines))
	}
	for n, want := range theirs.Lines {
		got := ours.Line(e.First+n, nil)
		for col := range job.Cols {
			if g, w := visible(got.At(col)), visible(want.At(col)); g != w {
				return fmt.Errorf("line %d, column %d is %+v, xterm.js has %+v", n, col, g, w)
			}
		}
		if wraps && got.Wrapped != want.Wrapped {
			return fmt.Errorf("line %d: wrapped is %v, xterm.js has %v", n, got.Wrapped, want.Wrapped)
		}
	}
	if got := ours.Cursor().Pos; got != (vt.Pos{Line: e.First + theirs.Cursor.Line, Col: theirs.Cursor.Col}) {
		return fmt.Errorf("cursor at %+v from line %d, xterm.js has %+v", got, e.First, theirs.Cursor)
	}
	return nil
}

// compareBothWays also checks that xterm.js rebuilds our screen from the attach stream.
func compareBothWays(xterm *peer.Peer, job peer.Job, wraps bool) error {
	ours := job.Play()
	if err := compare(xterm, job, ours, wraps); err != nil {
		return err
	}
	job.Data = ours.AppendRestore(nil)
	if err := compare(xterm, job, ours, true); err != nil {
		return fmt.Errorf("from the attach stream: %w", err)
	}
	return nil
}

func TestWorkloadsLookAsInXtermJS(t *testing.T) {
	const cuts = 12
	xterm := start(t)
	workloads, err := workload.All(60_000)
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range workloads {
		t.Run(w.Name, func(t *testing.T) {
			// Unicode 11 gives this emoji one column; Claude Code and we give it two.
			data := bytes.ReplaceAll(w.Data, []byte("⚠\ufe0f"), []byte("😀"))
			for cut := 1; cut <= cuts; cut++ {
				job := peer.Job{Cols: workload.Cols, Rows: workload.Rows, Scrollback: 60, Data: data[:len(data)*cut/cuts]}
				if err := compareBothWays(xterm, job, true); err != nil {
					t.Fatalf("after %d bytes: %v", len(job.Data), err)
				}
			}
		})
	}
}

// step is something that a program might do. It stays clear of the places
// where xterm.js departs from xterm, which the table tests of package vt cover.
// Among them, it forgets links that a scroll region moves, and it crashes on
// ED 1 in the last cell.
func step(t *rapid.T) string {
	n := func() int { return rapid.IntRange(0, 12).Draw(t, "n") }
	oneOf := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	// Moving by nothing ends the wait to wrap, during which xterm.js has its
	// cursor past the last column.
	const settle = "\x1b[D\x1b[C"
	switch rapid.IntRange(0, 9).Draw(t, "kind") {
	case 0, 1, 2:
		return oneOf("a", "some words ", "e\u0301", "─│", "\r\n", "x\x1b[3b", "\x1b(0lqk\x1b(B")
	case 3:
		return "\x1b[" + oneOf("0", "1", "2;3", "4", "4:3", "5;7", "8", "9;53", "21", "22;23;24", "25;27;28;29;55",
			"31", "94", "42", "105", "39;49", "38;5;99", "48;2;1;2;3", "38:2::4:5:6") + "m"
	case 4:
		return fmt.Sprintf("\x1b[%d%s", n(), oneOf("A", "B", "C", "D", "E", "F", "G", "d", "`", "a", "e"))
	case 5:
		return fmt.Sprintf("\x1b[%d;%dH", n(), n())
	case 6:
		return settle + fmt.Sprintf("\x1b[%d%s", n(), oneOf("@", "P", "X", "L", "M", "I", "Z"))
	case 7:
		return settle + oneOf("\x1b[K", "\x1b[1K", "\x1b[2K", "\x1b[J", "\x1b[D\x1b[1J", "\x1b[2J", "\x1b[3J", "\x1bH", "\x1b[g")
	case 8:
		return settle + oneOf("\n", "\r", "\b", "\t", "\x1bD", "\x1bE", "\x1bM", "\x1b[4h", "\x1b[4l", "\x1b[m\x1b[2T")
	default:
		return fmt.Sprintf("\x1b[%d;%dr", n(), n())
	}
}

func TestGeneratedStreamsLookAsInXtermJS(t *testing.T) {
	xterm := start(t)
	rapid.Check(t, func(t *rapid.T) {
		steps := rapid.SliceOfN(rapid.Custom(step), 30, 120).Draw(t, "steps")
		job := peer.Job{
			Cols:       rapid.IntRange(4, 20).Draw(t, "cols"),
			Rows:       rapid.IntRange(2, 8).Draw(t, "rows"),
			Scrollback: 200,
			Data:       []byte(strings.Join(steps, "")),
		}
		// The two differ on which edits end a soft wrap.
		if err := compareBothWays(xterm, job, false); err != nil {
			t.Fatalf("%q: %v", job.Data, err)
		}
	})
}
