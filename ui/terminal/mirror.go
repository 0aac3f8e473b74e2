package terminal

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"perch/internal/vt"
	"perch/sessions/keeper"
)

const (
	// parseLimit is the most that is parsed in one hold of the lock: about 0.1 ms.
	parseLimit = 16 << 10
	// frameTimeout is how long a program may keep a frame unfinished before it is shown anyway.
	frameTimeout = 200 * time.Millisecond
)

// A mirror is a copy of a session's terminal, kept up to date from its attach stream.
// It answers no queries, as the keeper has done so.
type mirror struct {
	changed chan struct{} // holds a token when there is something new to draw
	parsed  atomic.Int64  // bytes since the last frame

	mu      sync.Mutex // guards the fields below
	screen  screen
	copied  string      // by the program, and not yet taken
	timeout *time.Timer // ends a hold
}

// screen is what a mirror returns under its lock.
type screen struct {
	*vt.Terminal
	starts        int // how many emulators came before this one
	frameDeadline time.Time
}

// numbering identifies a meaning of line numbers and revisions.
type numbering struct {
	starts int
	layout uint64
}

func (s screen) numbering() numbering { return numbering{s.starts, s.Extent().Layout} }

// midFrame reports whether the program is in the middle of a frame that should not be seen.
func (s screen) midFrame() bool { return time.Now().Before(s.frameDeadline) }

func newMirror() *mirror {
	m := &mirror{changed: make(chan struct{}, 1)}
	m.screen.Terminal = vt.New(vt.Options{})
	_, _ = m.screen.Write([]byte("\x1b[?25l")) // no cursor until there is a session behind it
	return m
}

// read returns what f makes of the screen, which f must not keep.
func read[T any](m *mirror, f func(screen) T) T {
	m.mu.Lock()
	defer m.mu.Unlock()
	return f(m.screen)
}

func (m *mirror) modes() vt.Modes { return read(m, screen.Modes) }

// takeCopied returns, once, the last text that the program put on the clipboard.
func (m *mirror) takeCopied() (text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	text, m.copied = m.copied, ""
	return text
}

// follow applies a viewer's stream until it or ctx ends.
func (m *mirror) follow(ctx context.Context, viewer Viewer, scrollback int) error {
	for {
		out, err := viewer.Read()
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		switch {
		case out.Fresh:
			if err := m.rebuild(ctx, viewer, out, scrollback); err != nil {
				return err
			}
		case out.Size != keeper.Size{}:
			m.change(func(t *vt.Terminal) { t.Resize(out.Size.Cols, out.Size.Rows) })
		}
		m.parsed.Add(int64(len(out.Data)))
		for piece := range slices.Chunk(out.Data, parseLimit) {
			m.change(func(t *vt.Terminal) { _, _ = t.Write(piece) }) // it takes anything
		}
	}
}

// rebuild takes in a fresh start out of sight, so that no frame is spent on scrollback that is flying past.
func (m *mirror) rebuild(ctx context.Context, viewer Viewer, start keeper.Output, scrollback int) error {
	t := vt.New(vt.Options{
		Cols: start.Size.Cols, Rows: start.Size.Rows, Scrollback: scrollback,
		Clipboard: func(text string) { m.copied = text }, // never during the rebuilding, which holds no lock
	})
	for left := start.Length; left > 0; {
		out, err := viewer.Read()
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		_, _ = t.Write(out.Data)
		left -= len(out.Data)
		m.parsed.Add(int64(len(out.Data)))
	}
	m.replace(t)
	if start.Length > 0 { // else there is nothing to draw until the data that follows
		m.change(func(*vt.Terminal) {})
	}
	return nil
}

func (m *mirror) replace(t *vt.Terminal) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.screen = screen{Terminal: t, starts: m.screen.starts + 1}
}

// rewrap resizes a screen that no stream feeds any more. The alternate screen is
// left alone, as it would lose text that nobody will draw again.
func (m *mirror) rewrap(size keeper.Size) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.screen.Modes().AltScreen {
		m.screen.Resize(size.Cols, size.Rows)
	}
}

func (m *mirror) change(apply func(*vt.Terminal)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	apply(m.screen.Terminal)
	switch holding, held := m.screen.Modes().Synchronized, !m.screen.frameDeadline.IsZero(); {
	case holding && !held:
		m.screen.frameDeadline = time.Now().Add(frameTimeout)
		m.timeout = time.AfterFunc(frameTimeout, func() { signal(m.changed) })
	case held && !holding:
		m.screen.frameDeadline = time.Time{}
		m.timeout.Stop()
	}
	if !m.screen.midFrame() {
		signal(m.changed)
	}
}

// signal leaves a token in a channel that has room for one.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
