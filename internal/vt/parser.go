package vt

import "strconv"

const (
	enq = 0x05
	bel = 0x07
	so  = 0x0e
	si  = 0x0f
	can = 0x18
	sub = 0x1a
	esc = 0x1b
	del = 0x7f

	maxParams = 32
	maxParam  = 65535
	maxString = 1 << 20 // room for a large OSC 52 copy
)

func isControl(b byte) bool { return b < ' ' || b == del }

// token says what the parser found. The details are in its sequence.
type token uint8

const (
	tokenUnfinished token = iota
	tokenIgnored          // malformed, cancelled, or a string that we never read
	tokenControl          // a control inside a sequence, which then carries on
	tokenEscape
	tokenCSI
	tokenOSC
	tokenDCS
)

type parserState uint8

const (
	ground parserState = iota
	inEscape
	inCSI
	inBadCSI
	inString
)

// sequence is an escape sequence, whole or in the making.
type sequence struct {
	intro  byte // the byte after ESC that opened a CSI or a string
	marker byte // one of < = > ? before the parameters
	inter  byte // the intermediate byte, or manyIntermediates
	final  byte // for a string, BEL or ESC
	count  int
	colons uint32 // bit i is set if a colon comes before parameter i
	params [maxParams]uint16
	data   []byte // the body of a string
}

// manyIntermediates stands for two or more. No sequence that we know has them,
// nor has this one.
const manyIntermediates = '/'

// param returns parameter i, which is 0 if left out.
func (s *sequence) param(i int) int {
	if i >= s.count {
		return 0
	}
	return int(s.params[i])
}

// amount returns parameter i for the sequences in which 0 means 1.
func (s *sequence) amount(i int) int { return max(s.param(i), 1) }

// terminator returns what ended a string. An answer ends the way its query did.
func (s *sequence) terminator() string {
	if s.final == bel {
		return "\a"
	}
	return "\x1b\\"
}

// appendHead appends the sequence up to, but without, its last byte.
func (s *sequence) appendHead(dst []byte) []byte {
	dst = appendNonZero(append(dst, esc), s.intro)
	dst = appendNonZero(dst, s.marker)
	for i, v := range s.params[:s.count] {
		if s.colons>>i&1 != 0 {
			dst = append(dst, ':')
		} else if i > 0 {
			dst = append(dst, ';')
		}
		dst = strconv.AppendUint(dst, uint64(v), 10)
	}
	return append(appendNonZero(dst, s.inter), s.data...)
}

func appendNonZero(dst []byte, b byte) []byte {
	if b == 0 {
		return dst
	}
	return append(dst, b)
}

// parser recognises escape sequences. Text between them is left to its caller.
// It works on UTF-8 streams, where 0x80 to 0x9F are parts of characters and
// never controls.
type parser struct {
	state parserState
	// restart is set when an ESC has ended a string and so opened a new
	// sequence, but the caller has yet to read the string.
	restart bool
	sequence
}

// scan reads up to the end of the next token and returns how many bytes that
// took. In the ground state p must start with ESC.
func (ps *parser) scan(p []byte) (int, token) {
	if ps.restart {
		ps.begin()
	}
	i := 0
	if ps.state == ground && len(p) > 2 && p[1] == '[' { // by far the commonest start
		ps.begin()
		ps.state, ps.intro, i = inCSI, '[', 2
	}
	for ; i < len(p); i++ {
		switch {
		case ps.state == inString:
			n, tok := ps.scanString(p[i:])
			return i + n, tok
		case ps.state == inCSI && ps.inter == 0:
			i += ps.scanParams(p[i:])
			if i == len(p) {
				return i, tokenUnfinished
			}
		}
		switch b := p[i]; {
		case ps.state == inCSI && b >= '@' && b < del:
			ps.state, ps.final = ground, b
			return i + 1, tokenCSI
		case b > del: // text: the sequence was cut short
			ps.state = ground
			return i, tokenIgnored
		default:
			if tok := ps.step(b); tok != tokenUnfinished {
				return i + 1, tok
			}
		}
	}
	return i, tokenUnfinished
}

func (ps *parser) begin() {
	ps.state, ps.restart = inEscape, false
	ps.intro, ps.marker, ps.inter, ps.count, ps.colons = 0, 0, 0, 0, 0
	ps.data = ps.data[:0]
	if cap(ps.data) > 1<<12 {
		ps.data = nil // do not hold on to a large copy
	}
}

// scanParams reads digits and separators, as many as there is room for.
func (ps *parser) scanParams(p []byte) int {
	if p[0]-'0' > ';'-'0' {
		return 0
	}
	n, v := 0, uint32(0)
	if ps.count > 0 {
		n = ps.count - 1
		v = uint32(ps.params[n])
	}
	i := 0
	for ; i < len(p); i++ {
		d := uint32(p[i] - '0')
		if d <= 9 {
			v = min(v*10+d, maxParam)
			continue
		}
		if d > ';'-'0' || n == maxParams-1 {
			break
		}
		ps.params[n%maxParams] = uint16(v)
		n, v = n+1, 0
		if d == ':'-'0' {
			ps.colons |= 1 << (n % maxParams)
		}
	}
	ps.params[n%maxParams], ps.count = uint16(v), n+1
	return i
}

// step takes any ASCII byte that is not a parameter or the end of a good CSI.
func (ps *parser) step(b byte) token {
	switch {
	case b == esc:
		ps.begin()
	case b == can || b == sub:
		ps.state = ground
		return tokenIgnored
	case isControl(b):
		ps.final = b
		return tokenControl
	case ps.state == inBadCSI:
		if b >= '@' {
			ps.state = ground
			return tokenIgnored
		}
	case b < '0':
		if ps.inter != 0 {
			b = manyIntermediates
		}
		ps.inter = b
	case ps.state == inEscape:
		return ps.afterEscape(b)
	case b >= '<' && ps.marker == 0 && ps.count == 0 && ps.inter == 0:
		ps.marker = b
	default:
		ps.state = inBadCSI
	}
	return tokenUnfinished
}

func (ps *parser) afterEscape(b byte) token {
	if ps.inter == 0 {
		switch b {
		case '[':
			ps.state, ps.intro = inCSI, b
			return tokenUnfinished
		case ']', 'P', 'X', '^', '_':
			ps.state, ps.intro = inString, b
			return tokenUnfinished
		}
	}
	ps.state, ps.final = ground, b
	return tokenEscape
}

func (ps *parser) scanString(p []byte) (int, token) {
	start := 0
	for i, b := range p {
		if !isControl(b) {
			continue
		}
		ps.collect(p[start:i])
		start = i + 1
		switch {
		case b == can || b == sub:
			ps.state = ground
			return start, tokenIgnored
		case b == bel && ps.intro == ']':
			ps.state, ps.final = ground, b
			return start, tokenOSC
		case b == esc:
			ps.state, ps.final, ps.restart = inEscape, b, true
			return start, ps.stringToken()
		}
	}
	ps.collect(p[start:])
	return len(p), tokenUnfinished
}

func (ps *parser) stringToken() token {
	switch ps.intro {
	case ']':
		return tokenOSC
	case 'P':
		return tokenDCS
	}
	return tokenIgnored
}

// collect adds to the body of a string. One that grows too long is replaced by
// a byte that starts no command, so it is ignored when it ends.
func (ps *parser) collect(p []byte) {
	const spoilt = '!'
	switch {
	case ps.stringToken() == tokenIgnored, len(ps.data) > 0 && ps.data[0] == spoilt:
	case len(ps.data)+len(p) > maxString, len(ps.data) == 0 && len(p) > 0 && p[0] == spoilt:
		ps.data = []byte{spoilt}
	default:
		ps.data = append(ps.data, p...)
	}
}

// appendUnfinished appends bytes that bring a new parser to this one's state.
func (ps *parser) appendUnfinished(dst []byte) []byte {
	switch {
	case ps.state == ground:
		return dst
	case ps.restart:
		return append(dst, esc)
	case ps.state == inBadCSI:
		return append(dst, "\x1b[0?"...)
	}
	return ps.appendHead(dst)
}
