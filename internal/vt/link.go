package vt

import (
	"strings"
	"unicode"
)

// LinkAt returns the link at p and the cells it covers: the one set by OSC 8,
// or else an http or https URL or a "file:line" in the text. It returns "" if there is none, or
// if its end was replaced by an ellipsis.
// An OSC 8 link may have any scheme, so check it before opening it.
func (t *Terminal) LinkAt(p Pos) (url string, r Range) {
	chars, at := t.joinedTextRunAt(p)
	if at < 0 {
		return "", Range{}
	}
	url = chars[at].Link
	if url != "" {
		from, to := chars.around(at, func(c Cell) bool { return c.Link == url })
		return url, chars[from:to].extent()
	}
	found := chars.urlAt(at)
	if found == nil {
		found = chars.locationAt(at)
	}
	if found == nil {
		return "", Range{}
	}
	return found.text(), found.extent()
}

func (ps textRun) urlAt(at int) textRun {
	from, to := ps.around(at, inURL)
	for from <= at && ps[from:to].schemeLength() == 0 {
		from++
	}
	found := ps[from:to].trimURL()
	shortened := to < len(ps) && ps[to].Text == "…" && from+len(found) == to
	if from > at || shortened || at >= from+len(found) || !inURL(ps[at].Cell) || len(found) <= found.schemeLength() {
		return nil
	}
	return found
}

func inURL(c Cell) bool {
	r := c.firstRune()
	if r > unicode.MaxASCII {
		return unicode.IsLetter(r) || unicode.IsNumber(r)
	}
	return !strings.ContainsRune(" \"<>`{}|\\^", r)
}

func (ps textRun) text() string {
	var b strings.Builder
	for i := range ps {
		b.WriteString(ps[i].shown())
	}
	return b.String()
}

// schemeLength returns the length of the "http://" or "https://" at the start, or 0.
func (ps textRun) schemeLength() int {
	for _, scheme := range [...]string{"http://", "https://"} {
		if len(ps) >= len(scheme) && strings.EqualFold(ps[:len(scheme)].text(), scheme) {
			return len(scheme)
		}
	}
	return 0
}

// trimURL cuts off what belongs to the surrounding sentence: a bracket that
// the URL did not open, and final punctuation.
func (ps textRun) trimURL() textRun {
	depth := 0
	for i := range ps {
		switch ps[i].Text {
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		}
		if depth < 0 {
			ps = ps[:i]
			break
		}
	}
	for len(ps) > 0 && strings.ContainsAny(ps[len(ps)-1].Text, ".,;:!?'*") {
		ps = ps[:len(ps)-1]
	}
	return ps
}
