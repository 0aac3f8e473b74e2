package vt

import (
	"strings"
	"unicode"
)

// locationAt returns the "file:line" or "file:line:column" around an index, or nothing.
// The file's name needs an extension or a folder, so that a time or "localhost:80" is none.
func (ps textRun) locationAt(at int) textRun {
	from, to := ps.around(at, inLocation)
	word := ps[from:to]
	colon := 0
	for colon < len(word) && word.numberLength(colon) == 0 {
		colon++
	}
	end := colon + word.numberLength(colon)
	end += word.numberLength(end)
	if end == colon || at >= from+end || !inLocation(ps[at].Cell) || !isFileName(word[:colon].text()) {
		return nil
	}
	return word[:end]
}

func inLocation(c Cell) bool {
	r := c.firstRune()
	return unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune(`:./\_-~@+`, r)
}

// numberLength returns the length of the colon and digits at an index, or 0.
func (ps textRun) numberLength(at int) int {
	if at >= len(ps) || ps[at].Text != ":" {
		return 0
	}
	end := at + 1
	for end < len(ps) && '0' <= ps[end].firstRune() && ps[end].firstRune() <= '9' {
		end++
	}
	if end == at+1 {
		return 0
	}
	return end - at
}

func isFileName(path string) bool {
	last := strings.LastIndexAny(path, `./\`)
	return last >= 0 && !strings.Contains(path, "://") && strings.ContainsFunc(path[last:], unicode.IsLetter)
}
