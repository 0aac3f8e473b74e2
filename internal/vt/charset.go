package vt

// charset is a 94-character set, named by the byte that designates it. The
// zero value is ASCII.
type charset byte

const (
	lineDrawing charset = '0'
	british     charset = 'A'
)

// charsets are G0 to G3 and the choice among them.
type charsets struct {
	slots  [4]charset
	active uint8
}

func (cs *charsets) current() charset { return cs.slots[cs.active%4] }

func (cs *charsets) designate(slot, name byte) {
	set := charset(name)
	if set != lineDrawing && set != british {
		set = 0
	}
	cs.slots[slot] = set
}

func (c charset) translate(r rune) rune {
	switch {
	case c == lineDrawing && r >= '_' && r <= '~':
		return [...]rune{
			' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼',
			'⎺', '⎻', '─', '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
		}[r-'_']
	case c == british && r == '#':
		return '£'
	}
	return r
}
