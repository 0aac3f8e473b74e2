package vt

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// retained returns the bytes that the terminal made by build holds on to.
func retained(build func() *Terminal) int {
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the first only sets aside what pools hold
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	term := build()
	with := live()
	runtime.KeepAlive(term)
	return with - live()
}

func TestHeapStaysWithinItsBudget(t *testing.T) {
	budgets := map[string]int{"ascii": 2_500_000, "cjk": 2_500_000, "claude-inline": 2_500_000, "colour": 5_000_000}
	for _, w := range workloads(t, 200_000) {
		budget, ok := budgets[w.Name]
		if !ok {
			continue
		}
		got := retained(func() *Terminal {
			term := played(nil)
			for term.history.end < 2*term.history.limit {
				_, _ = term.Write(w.Data)
			}
			return term
		})
		if got > budget {
			t.Errorf("%s: a full scrollback takes %d bytes, over %d", w.Name, got, budget)
		}
	}
	if got := retained(func() *Terminal { return played(nil) }); got > 16_000 {
		t.Errorf("a new terminal takes %d bytes", got)
	}
}

func TestHostileOutputTakesBoundedMemory(t *testing.T) {
	megabyte, link := strings.Repeat("x", 1<<20), strings.Repeat("x", maxLink-10)
	for _, c := range []struct {
		name, start string
		times       int
		piece       func(i int) string
	}{
		{"title", "\x1b]0;", 50, func(int) string { return megabyte }},
		{"DCS", "\x1bP", 5, func(int) string { return megabyte }},
		{"APC", "\x1b_", 5, func(int) string { return megabyte }},
		{"parameters", "\x1b[", 5, func(int) string { return strings.Repeat("1;", 1<<19) }},
		{"marks", "e", 5, func(int) string { return strings.Repeat("\u0301", 1<<17) }},
		{"clusters", "", 100_000, func(i int) string { return fmt.Sprintf("\r%c%c", 0x4e00+i/100, 0x300+i%100) }},
		{"links", "", 5000, func(i int) string { return fmt.Sprintf("\x1b]8;;%d%s\ax", i, link) }},
		{"underline colours", "", 100_000, func(i int) string { return fmt.Sprintf("\x1b[58;2;%d;%d;%dm", i>>16, i>>8, i&255) }},
		{"title stack", "", 5000, func(int) string { return "\x1b]2;" + link + "\a\x1b[22t" }},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := retained(func() *Terminal {
				term := New(Options{Cols: 20, Rows: 5, Scrollback: 500})
				term.feed(c.start)
				for i := range c.times {
					term.feed(c.piece(i))
				}
				return term
			})
			if got > pick(c.name == "links", 6<<20, 1<<18) {
				t.Errorf("it holds %d bytes", got)
			}
		})
	}
}

func TestSweepingKeepsWhatIsOnScreen(t *testing.T) {
	term := newTerminal(9, 2, "\x1b]8;;old\aa\u0301\r\x1b]8;;kept\ae\u0301\x1b7\x1b[?47h")
	for i := range 2000 {
		term.feed(fmt.Sprintf("\x1b]8;;%d\a\r%c\u0301", i, 0x4e00+i))
	}
	term.feed("\x1b[?47l\x1b8x")
	if line := term.Line(0, nil); line.At(0) != (Cell{Text: "e\u0301", Link: "kept", Width: 1}) || line.At(1).Link != "kept" {
		t.Errorf("got %+v", line.Cells)
	}
}

func TestOversizeStringsAreIgnoredWhole(t *testing.T) {
	term := New(Options{Cols: 9, Rows: 2, Clipboard: func(text string) { t.Errorf("copied %d bytes", len(text)) }})
	term.feed("\x1b]52;c;" + strings.Repeat("A", maxString))
	term.feed("52;c;AAAA\a\x1b]8;;" + strings.Repeat("x", maxLink+1) + "\aok")
	if term.picture() != "ok" || term.Line(0, nil).At(0).Link != "" {
		t.Errorf("got %+v", term.Line(0, nil))
	}
}

func TestHugeCountsAreClamped(t *testing.T) {
	for final := '@'; final <= '~'; final++ {
		term := newTerminal(10, 4, fmt.Sprintf("x\x1b[2000000000;99999999999999999999%c", final))
		if flaw := term.flaw(); flaw != "" || term.Extent().Top > 4 {
			t.Errorf("CSI %c: %s, scrolled %d lines", final, flaw, term.Extent().Top)
		}
	}
}

func TestSizeIsClamped(t *testing.T) {
	term := New(Options{Cols: -1})
	if cols, rows := term.Size(); cols != MinCols || rows != MinRows {
		t.Errorf("got %dx%d", cols, rows)
	}
	term.Resize(1<<30, 1<<30)
	if cols, rows := term.Size(); cols != MaxCols || rows != MaxRows {
		t.Errorf("got %dx%d", cols, rows)
	}
}
