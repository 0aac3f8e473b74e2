package keeper

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"perch/internal/vt"
	"perch/sessions/status"
)

const (
	// maxBacklog is how far a viewer may fall behind before it is sent a fresh start.
	maxBacklog = 1 << 20
	// resizeEvery spaces out resizes, as each makes the program redraw.
	resizeEvery = 50 * time.Millisecond
	// Below this size an agent's dialogs lose their options.
	minCols, minRows = 20, 5
)

// DefaultSize is a session's size until a viewer resizes it.
func DefaultSize() Size { return Size{Cols: 120, Rows: 40} }

// program is the far side of the screen.
type program interface {
	Read(p []byte) (int, error)
	Resize(cols, rows int) error
}

// screen runs the program's output through the emulator and on to the viewers.
type screen struct {
	program program
	drawn   chan struct{} // is nudged after output

	mu       sync.Mutex // guards the fields below, and those of each feed
	terminal *vt.Terminal
	unseen   *vt.Terminal // takes the output in its place, once it is frozen
	reports  []string
	notice   *status.Notice // the last of one write, as a binary file can ring thousands of times
	feeds    []*feed        // the owner of the size is last
	resized  time.Time
	resizing bool
	worked   func() // is told of what leaves garbage
}

// feed is the frames that one viewer has yet to be sent.
type feed struct {
	wake    chan struct{}
	backlog []byte
	stale   bool // it needs a fresh start
	wants   Size
}

func newScreen(spec Spec, p program, reply func([]byte)) *screen {
	s, size := &screen{program: p, drawn: make(chan struct{}, 1), worked: func() {}}, DefaultSize()
	s.terminal = vt.New(vt.Options{
		Cols: size.Cols, Rows: size.Rows, Scrollback: spec.Scrollback, Version: spec.Version,
		Reply:  reply,
		Report: func(body string) { s.reports = append(s.reports, body) },
		Notify: func(title, body string) { s.notice = &status.Notice{Title: title, Body: body} },
		Bell:   func() { s.notice = cmp.Or(s.notice, &status.Notice{}) },
	})
	return s
}

// pump returns when nothing holds the terminal open any more.
func (s *screen) pump(t *tracker, worked, sawOutput func()) {
	s.mu.Lock()
	s.worked = worked
	s.mu.Unlock()
	buffer := make([]byte, 32<<10)
	onFlood := sync.OnceFunc(useSecondCore)
	for lastTitle := ""; ; {
		n, err := s.program.Read(buffer)
		if n >= flood {
			onFlood()
		}
		worked()
		reports, notice, title := s.write(buffer[:n])
		notify(s.drawn)
		sawOutput()
		for _, body := range reports {
			t.report(body)
		}
		if notice != nil {
			t.notice(*notice)
		}
		if title != lastTitle {
			lastTitle = title
			t.windowTitle(title)
		}
		if err != nil {
			return
		}
	}
}

func (s *screen) write(output []byte) (reports []string, notice *status.Notice, title string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = cmp.Or(s.unseen, s.terminal).Write(output) // the emulator takes anything
	if s.unseen == nil {
		s.broadcast(func(backlog []byte) []byte { return appendData(backlog, output) })
	}
	reports, s.reports = s.reports, nil
	notice, s.notice = s.notice, nil
	return reports, notice, s.terminal.Title()
}

// freeze keeps the screen as it is, since an agent that is told to end wipes it. Queries are still answered.
func (s *screen) freeze(reply func([]byte)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unseen = vt.New(vt.Options{Reply: reply})
}

func (s *screen) broadcast(add func(backlog []byte) []byte) {
	for _, f := range s.feeds {
		f.stale = f.stale || len(f.backlog) > maxBacklog
		if f.stale {
			f.backlog = nil
		} else {
			f.backlog = add(f.backlog)
		}
		notify(f.wake)
	}
}

// notify wakes the reader of a channel with room for one, without waiting for it.
func notify(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (s *screen) attach() *feed {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := &feed{wake: make(chan struct{}, 1), stale: true}
	s.feeds = slices.Insert(s.feeds, 0, f)
	return f
}

func (s *screen) detach(f *feed) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.feeds = slices.DeleteFunc(s.feeds, func(other *feed) bool { return other == f })
	s.resizeSoon()
}

func (s *screen) isStale(f *feed) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return f.stale
}

// take returns f's backlog, and reuses spare for the next.
func (s *screen) take(f *feed, spare []byte) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.stale {
		s.worked()
		f.stale, f.backlog = false, nil
		return appendFresh(nil, s.size(), s.terminal.AppendRestore(nil))
	}
	if cap(spare) > 4*dataChunk {
		spare = nil
	}
	frames := f.backlog
	f.backlog = spare[:0]
	return frames
}

func appendFresh(dst []byte, size Size, restore []byte) []byte {
	return appendData(appendJSON(dst, frameFresh, freshStart{size, len(restore)}), restore)
}

// own gives f the session's size. A zero size keeps the one it last asked for.
func (s *screen) own(f *feed, size Size) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if size != (Size{}) {
		f.wants = Size{Cols: min(max(size.Cols, minCols), vt.MaxCols), Rows: min(max(size.Rows, minRows), vt.MaxRows)}
	}
	if i := slices.Index(s.feeds, f); i >= 0 && f.wants != (Size{}) {
		s.feeds = append(slices.Delete(s.feeds, i, i+1), f)
		s.resizeSoon()
	}
}

func (s *screen) size() Size {
	cols, rows := s.terminal.Size()
	return Size{Cols: cols, Rows: rows}
}

func (s *screen) resizeSoon() {
	if s.resizing || len(s.feeds) == 0 {
		return
	}
	size := s.feeds[len(s.feeds)-1].wants
	if size == (Size{}) || size == s.size() {
		return
	}
	if wait := resizeEvery - time.Since(s.resized); wait > 0 {
		s.resizing = true
		time.AfterFunc(wait, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.resizing = false
			s.resizeSoon()
		})
		return
	}
	s.terminal.Resize(size.Cols, size.Rows)
	// Under the lock, so that no output drawn for the new size is parsed at the old one.
	_ = s.program.Resize(size.Cols, size.Rows)
	s.resized = time.Now()
	s.broadcast(func(backlog []byte) []byte { return appendJSON(backlog, frameSize, size) })
}

func (s *screen) clearScrollback() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.terminal.ClearScrollback()
	for _, f := range s.feeds {
		f.stale = true
		notify(f.wake)
	}
}

func (s *screen) paste(pieces []string) (input []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, piece := range pieces {
		input = append(input, vt.Paste(piece, s.terminal.Modes())...)
	}
	return input
}

func (s *screen) text(scrollback bool) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.worked()
	return s.terminal.Text(scrollback)
}

func (s *screen) last() (size Size, restore []byte, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.size(), s.terminal.AppendRestore(nil), s.terminal.Text(false)
}
