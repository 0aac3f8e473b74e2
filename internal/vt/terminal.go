package vt

// Sizes outside these limits are clamped.
const (
	MinCols       = 2
	MaxCols       = 1000
	MinRows       = 2
	MaxRows       = 500
	MaxScrollback = 1_000_000
)

// Options configure a Terminal. Any callback may be nil. Callbacks run inside
// Write, in stream order, and must not change the Terminal.
type Options struct {
	Cols, Rows int
	// Scrollback is how many lines are kept above the screen.
	Scrollback int
	// Version completes the answer to XTVERSION, "Perch <Version>".
	Version string
	// Reply receives answers to queries. The slice is only valid during the call.
	Reply func([]byte)
	// Report receives the body of each OSC 7501 status report. When it is set,
	// the query "7501;?" is echoed through Reply, which turns the reports on.
	Report func(body string)
	// Clipboard receives text copied with OSC 52. Programs cannot read it back.
	Clipboard func(text string)
	// Notify receives each desktop notification asked for with OSC 9 or OSC 777.
	// Both texts are printable and at most 1 kB. One of them may be empty.
	Notify func(title, body string)
	Bell   func()
}

// Terminal holds the screens, scrollback and modes that a stream has produced.
type Terminal struct {
	cursor     cursor
	screen     *screen // the one on show: &main or &alt
	cols, rows int
	top        int // first row of the scroll region
	bottom     int // last row of the scroll region
	last       lastPrint
	modes      Modes

	main, alt screen
	history   history
	tabs      tabStops
	title     string
	titles    []string // pushed by XTWINOPS

	parser  parser
	partial []byte // the start of a character that the last write cut short

	classes classCache
	tables  tables
	scratch []byte

	revisions uint64 // the last one given to a screen row
	layout    uint64
	opts      Options
}

// cursor is where and how the next character prints. DECSC saves all of it.
type cursor struct {
	x, y int
	// wrapNext is set once the last column is printed. The wrap waits for the
	// next character, so that a full row followed by a newline is one row.
	wrapNext bool
	origin   bool // DECOM: rows count from the top margin
	pen      pen
	charsets charsets
}

// New returns a blank terminal.
func New(opts Options) *Terminal {
	t := &Terminal{opts: opts}
	t.cols, t.rows = clampSize(opts.Cols, opts.Rows)
	t.history.limit = clamp(opts.Scrollback, 0, MaxScrollback)
	t.reset()
	return t
}

// Write interprets p. It always returns len(p) and nil.
func (t *Terminal) Write(p []byte) (int, error) {
	i := 0
	if len(t.partial) > 0 {
		i = t.finishRune(p)
	}
	for i < len(p) {
		switch b := p[i]; {
		case b == esc || t.parser.state != ground:
			n, tok := t.parser.scan(p[i:])
			i += n
			t.dispatch(tok)
		case isControl(b):
			t.control(b)
			t.last = lastNone
			i++
		default:
			i += t.print(p[i:])
		}
	}
	return len(p), nil
}

func (t *Terminal) dispatch(tok token) {
	switch s := &t.parser.sequence; tok {
	case tokenUnfinished:
		return
	case tokenCSI:
		t.csi(s)
	case tokenEscape:
		t.escape(s)
	case tokenControl:
		t.control(s.final)
	case tokenOSC:
		t.osc(s)
	case tokenDCS:
		t.answerDCS(string(s.data))
	case tokenIgnored:
	}
	t.last = lastNone
}

// Size returns the size of the screen in cells.
func (t *Terminal) Size() (cols, rows int) { return t.cols, t.rows }

// Title returns the window title that the program set.
func (t *Terminal) Title() string { return t.title }

// Modes returns the modes now in force.
func (t *Terminal) Modes() Modes { return t.modes }

// ClearScrollback forgets the lines above the screen. The rest keep their numbers.
func (t *Terminal) ClearScrollback() { t.history.clear() }

// reset is RIS. The title stays, as in xterm.
func (t *Terminal) reset() {
	t.main, t.alt = newScreen(t.rows), screen{}
	t.screen = &t.main
	t.cursor = cursor{}
	t.modes = Modes{}
	t.top, t.bottom = 0, t.rows-1
	t.tabs = defaultTabStops()
	t.history.clear()
	t.layout++
}

// softReset is DECSTR.
func (t *Terminal) softReset() {
	t.cursor = cursor{x: t.cursor.x, y: t.cursor.y}
	t.screen.saved = cursor{}
	t.top, t.bottom = 0, t.rows-1
	m := &t.modes
	m.AppCursor, m.AppKeypad = false, false
	m.cursorHidden, m.insert, m.noWrap, m.reverseWrap = false, false, false, false
}

func clampSize(cols, rows int) (int, int) {
	return clamp(cols, MinCols, MaxCols), clamp(rows, MinRows, MaxRows)
}

func clamp(v, lo, hi int) int { return max(lo, min(v, hi)) }

// pick returns a if first is true, and b otherwise.
func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
