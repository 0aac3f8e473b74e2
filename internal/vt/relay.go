package vt

import "bytes"

// Relay filters a program's output for a real terminal that shows it beside a
// Terminal. It drops queries, which the Terminal has answered already, and the
// few settings that AppendLeave could not undo: colours, window changes, the
// kitty keyboard protocol and modes that a Terminal does not have.
//
// A sequence is held back until it is complete. The zero value is ready to use.
type Relay struct {
	parser parser
	lead   bool // the last byte was c1Lead, and is held back
}

// c1Lead starts the UTF-8 form of the C1 controls, which some terminals obey.
const c1Lead = 0xc2

// Append appends to dst what should be passed on of p.
func (r *Relay) Append(dst, p []byte) []byte {
	for len(p) > 0 {
		if p[0] != esc && r.parser.state == ground {
			dst, p = r.appendText(dst, p[0]), p[1:]
			continue
		}
		r.lead = false
		n, tok := r.parser.scan(p)
		dst, p = r.appendToken(dst, tok), p[n:]
	}
	return dst
}

func (r *Relay) appendText(dst []byte, b byte) []byte {
	held := r.lead
	r.lead = b == c1Lead
	switch continuation := b&0xc0 == 0x80; {
	case r.lead, b == enq, held && continuation && b < 0xa0:
		return dst
	case held && continuation:
		return append(dst, c1Lead, b)
	}
	return append(dst, b)
}

func (r *Relay) appendToken(dst []byte, tok token) []byte {
	s := &r.parser.sequence
	switch {
	case tok == tokenControl:
		return r.appendText(dst, s.final)
	case tok == tokenOSC && relaysOSC(s.data):
		dst = append(dst, esc, ']')
		return append(append(dst, printable(s.data)...), s.terminator()...)
	case tok == tokenEscape && relaysEscape(s), tok == tokenCSI && relaysCSI(s):
		return append(s.appendHead(dst), s.final)
	}
	return dst
}

func relaysEscape(s *sequence) bool {
	if s.inter != 0 {
		return s.inter >= '(' && s.inter <= '+' || s.inter == '#' && s.final == '8'
	}
	return s.final != 'Z' && s.final != '\\'
}

// relaysCSI reports whether s may pass, and takes out the modes that may not.
func relaysCSI(s *sequence) bool {
	switch s.command() {
	case command{0, 0, 'c'}, command{0, 0, 'n'}, command{0, 0, 'x'}, command{0, 0, 'i'}:
		return false
	case command{0, 0, 't'}:
		return s.param(0) == pushTitle || s.param(0) == popTitle
	case command{0, 0, 'h'}, command{'?', 0, 'h'}, command{0, 0, 'l'}, command{'?', 0, 'l'}:
		kept := 0
		for i := range s.count {
			if s.mode(i).known() {
				s.params[kept] = s.params[i]
				kept++
			}
		}
		s.count, s.colons = kept, 0
		return kept > 0
	case command{'>', 0, 'm'}:
		return s.count == 0 || s.param(0) == otherKeysResource
	case command{'?', 0, 'J'}, command{'?', 0, 'K'}, command{0, '!', 'p'}, command{0, ' ', 'q'}, command{0, '"', 'q'}:
		return true
	}
	// Every other query has a marker or an intermediate.
	return s.marker|s.inter == 0
}

func (n mode) known() bool {
	field, _ := new(Modes).flag(n)
	return field != nil || n.isTracking() || n.isAltScreen() || n == modeOrigin || n == modeSaveCursor
}

func relaysOSC(data []byte) bool {
	name, body, _ := bytes.Cut(data, []byte(";"))
	switch string(name) {
	case "0", "1", "2", "7", "8", "9", "133", "777": // titles, folder, links, notifications, prompt marks
		return true
	case "52":
		return !bytes.Contains(body, []byte("?"))
	}
	return false
}
