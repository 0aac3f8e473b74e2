package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"perch/internal/vt"
	"perch/sessions/keeper"
)

const (
	eraseScreen         = "\x1b[H\x1b[2J"
	saveTitle, popTitle = "\x1b[22;0t", "\x1b[23;0t"
)

// attachView shows a session in the user's own terminal. While that terminal has the
// session's size the stream goes straight through. While another viewer owns the size
// it would be garbled, so the text is drawn cropped from an emulator instead.
type attachView struct {
	out io.Writer

	mu          sync.Mutex // guards the fields below, and out
	local       keeper.Size
	mirror      *vt.Terminal
	relay       vt.Relay
	passthrough bool
	closed      bool
}

func newAttachView(out io.Writer, local keeper.Size) *attachView {
	// What was on the screen is scrolled away rather than erased.
	fmt.Fprint(out, saveTitle, strings.Repeat("\n", local.Rows), eraseScreen)
	return &attachView{out: out, local: local, mirror: vt.New(vt.Options{Cols: local.Cols, Rows: local.Rows})}
}

func (g *attachView) follow(viewer *keeper.Viewer) error {
	for {
		output, err := viewer.Read()
		if err != nil {
			return keeper.ErrEnded
		}
		if err := g.show(output); err != nil {
			return err
		}
	}
}

func (g *attachView) show(output keeper.Output) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	var shown []byte
	switch {
	case g.closed:
		return errDetached
	case output.Fresh:
		shown = g.undo()
		g.mirror = vt.New(vt.Options{Cols: output.Size.Cols, Rows: output.Size.Rows})
		shown = g.repaint(shown)
	case output.Size != keeper.Size{}:
		shown = g.undo()
		g.mirror.Resize(output.Size.Cols, output.Size.Rows)
		shown = g.repaint(shown)
	default:
		_, _ = g.mirror.Write(output.Data) // the emulator takes anything
		if g.passthrough {
			shown = g.relay.Append(nil, output.Data)
		} else {
			shown = g.cropped(nil)
		}
	}
	_, err := g.out.Write(shown)
	return err
}

func (g *attachView) resized(local keeper.Size) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.local = local
	_, _ = g.out.Write(g.repaint(g.undo())) // follow reports a terminal that has gone
}

func (g *attachView) undo() []byte {
	if !g.passthrough {
		return nil
	}
	return g.mirror.AppendLeave(nil)
}

func (g *attachView) repaint(dst []byte) []byte {
	cols, rows := g.mirror.Size()
	g.passthrough, g.relay = g.local == keeper.Size{Cols: cols, Rows: rows}, vt.Relay{}
	dst = append(dst, eraseScreen...)
	if !g.passthrough {
		return g.cropped(dst)
	}
	return g.relay.Append(dst, g.mirror.AppendRestore(nil))
}

// cropped draws the rows that end with the last one in use, cut at the right edge.
func (g *attachView) cropped(dst []byte) []byte {
	const noWrap, wrap = "\x1b[?7l", "\x1b[?7h"
	lines := strings.Split(strings.TrimRight(g.mirror.Text(false), "\n"), "\n")
	dst = append(dst, noWrap...)
	for row, line := range lines[max(0, len(lines)-g.local.Rows):] {
		dst = fmt.Appendf(dst, "\x1b[%dH\x1b[2K%s", row+1, line)
	}
	return append(dst, "\x1b[J"+wrap...)
}

func (g *attachView) close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closed = true
	fmt.Fprintf(g.out, "%s%s\x1b[%dH\r\n", g.undo(), popTitle, g.lastUsedRow())
}

// lastUsedRow counts from one. The shell's next prompt goes below it.
func (g *attachView) lastUsedRow() int {
	if g.passthrough {
		_, _ = g.mirror.Write(g.undo())
	}
	return min(1+strings.Count(strings.TrimRight(g.mirror.Text(false), "\n"), "\n"), g.local.Rows)
}
