package board

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"perch/internal/base/plain"
	"perch/persist"
)

const (
	byteOrderMark = "\ufeff"
	fence         = "---"
	conflictMark  = "<<<<<<<"
)

var errConflict = errors.New("a merge conflict is not resolved")

// document is a card's file as lines, so that a change to one field leaves every other byte
// alone. A YAML library cannot do that, and rejects much that people type, such as "title: a: b".
type document struct {
	hasBOM bool     // it began with a byte order mark
	eol    string   // of new lines
	lines  []string // with their ends
	// The front matter is lines[first:end]. Without one, both are zero.
	first, end int
	indent     string
	entries    []entry
	// aliases maps each of Perch's keys to the synonyms that this file uses for it.
	aliases map[string][]string
}

// entry is one key of the front matter, on lines[first:end].
type entry struct {
	key        string // as foldKey leaves it
	first, end int
	valueAt    int // in its first line, just past the colon
}

func parseDocument(data []byte) (*document, error) {
	if len(data) > MaxBytes {
		return nil, errTooLong
	}
	unmarked := bytes.TrimPrefix(data, []byte(byteOrderMark))
	text, err := persist.Text(unmarked)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	d := &document{hasBOM: !bytes.Equal(text, data), eol: "\n"}
	switch at := bytes.IndexByte(text, '\n'); {
	case at > 0 && text[at-1] == '\r':
		d.eol = "\r\n"
	case at < 0 && bytes.IndexByte(text, '\r') >= 0:
		d.eol = "\r"
	}
	d.lines = strings.SplitAfter(string(text), d.eol[len(d.eol)-1:])
	return d, d.index()
}

func blank(line string) bool { return strings.TrimSpace(line) == "" }

func isComment(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") }

func trimEnd(line string) string { return strings.TrimRight(line, " \t\r\n") }

// index finds the front matter and its entries.
func (d *document) index() error {
	d.first, d.end, d.entries = 0, 0, d.entries[:0]
	opening := slices.IndexFunc(d.lines, func(line string) bool { return !blank(line) })
	switch {
	case opening >= 0 && strings.HasPrefix(d.lines[opening], conflictMark): // the front matter may be inside it
		return fmt.Errorf("line %d: %w", opening+1, errConflict)
	case opening < 0 || trimEnd(d.lines[opening]) != fence:
		return nil
	}
	length := slices.IndexFunc(d.lines[opening+1:], func(line string) bool { return trimEnd(line) == fence || trimEnd(line) == "..." })
	if length < 0 {
		return fmt.Errorf("line %d opens the front matter, and no line of --- closes it", opening+1)
	}
	d.first, d.end = opening+1, opening+1+length
	for at := d.first; at < d.end; at++ {
		if err := d.indexLine(at); err != nil {
			return fmt.Errorf("line %d: %w", at+1, err)
		}
	}
	return nil
}

func (d *document) indexLine(at int) error {
	line := d.lines[at]
	content := strings.TrimLeft(line, " \t")
	indent := line[:len(line)-len(content)]
	if blank(line) || isComment(line) {
		return nil
	}
	if len(d.entries) == 0 {
		d.indent = indent
	} else if len(indent) > len(d.indent) || strings.IndexByte("-]}", content[0]) >= 0 {
		d.entries[len(d.entries)-1].end = at + 1
		return nil
	}
	key, _, found := strings.Cut(content, ":")
	switch {
	case strings.HasPrefix(content, conflictMark):
		return errConflict
	case !found || strings.IndexByte("-[{", content[0]) >= 0 || strings.Contains(key, " = ") || strings.ContainsRune(key, '\x1b'):
		return errors.New(`it is not of the form "key: value"`)
	}
	d.entries = append(d.entries, entry{
		key: foldKey(key), first: at, end: at + 1, valueAt: len(indent) + len(key) + 1,
	})
	return nil
}

// foldKey makes "Filed by" and "filed-by" the key filed_by.
func foldKey(written string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '-' {
			return '_'
		}
		return unicode.ToLower(r)
	}, strings.TrimFunc(written, func(r rune) bool { return r == '"' || r == '\'' || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }))
}

func (d *document) valueOf(e entry) (value, error) {
	parse := parseValue
	if e.key == keyTitle {
		parse = parseTitle
	}
	v, err := parse(d.lines[e.first][e.valueAt:], d.lines[e.first+1:e.end])
	if err != nil {
		err = fmt.Errorf("line %d: %s %w", e.first+1, e.key, err)
	}
	return v, err
}

// fields returns the values of keys, in their order, having checked every entry.
func (d *document) fields(keys ...string) ([]string, error) {
	texts, lineOf := make([]string, len(keys)), make([]int, len(keys))
	for _, e := range d.entries {
		v, err := d.valueOf(e)
		switch i := slices.Index(keys, e.key); {
		case err != nil:
			return texts, err
		case i < 0:
		case lineOf[i] != 0:
			return texts, fmt.Errorf("%s is on both line %d and line %d", e.key, lineOf[i], e.first+1)
		case v.isCollection:
			return texts, fmt.Errorf("line %d: %s must be one value", e.first+1, e.key)
		default:
			texts[i], lineOf[i] = plain.Line(v.text, MaxTitle), e.first+1
		}
	}
	return texts, nil
}

func (d *document) entryOf(key string) (entry, bool) {
	if i := slices.IndexFunc(d.entries, func(e entry) bool { return e.key == key }); i >= 0 {
		return d.entries[i], true
	}
	return entry{}, false
}

// text returns a key's value if it has a single one, or else nothing.
func (d *document) text(key string) string {
	e, found := d.entryOf(key)
	if !found {
		return ""
	}
	v, _ := d.valueOf(e) // fields reports it
	return plain.Line(v.text, MaxTitle)
}

func (d *document) alias(key, other string) {
	if d.aliases == nil {
		d.aliases = map[string][]string{}
	}
	d.aliases[key] = append(d.aliases[key], other)
}

// set keeps the key's spelling and its comments.
func (d *document) set(key, text string) {
	d.ensureFrontMatter()
	written := false
	for _, spelling := range append([]string{key}, d.aliases[key]...) {
		if e, found := d.entryOf(spelling); found {
			d.replace(e, text)
			written = true
		}
	}
	if !written {
		d.splice(d.end, d.end, d.indent+key+": "+formatValue(text)+d.eol)
	}
}

func (d *document) replace(e entry, text string) {
	old, _ := d.valueOf(e)                                                                                            // only a valid card is changed
	if _, tag, _ := strings.Cut(old.text, " #"); e.key != keyTitle && strings.IndexFunc(tag, unicode.IsLetter) == 0 { // as in "done #today"
		old.comment = " #" + tag + old.comment
	}
	line := d.lines[e.first]
	ending := line[len(strings.TrimRight(line, "\r\n")):]
	comments := slices.DeleteFunc(slices.Clone(d.lines[e.first+1:e.end]), func(line string) bool { return !isComment(line) })
	d.splice(e.first, e.end, slices.Insert(comments, 0, line[:e.valueAt]+" "+formatValue(text)+old.comment+ending)...)
}

func (d *document) ensureFrontMatter() {
	if d.end == 0 {
		d.splice(0, 0, fence+d.eol, fence+d.eol)
	}
}

func (d *document) splice(first, end int, lines ...string) {
	d.lines = slices.Replace(d.lines, first, end, lines...)
	_ = d.index() // the lines that Perch writes are valid
}

func (d *document) bodyAt() int {
	if d.end == 0 {
		return 0
	}
	return d.end + 1
}

func (d *document) body() string { return normalizeBody(strings.Join(d.lines[d.bodyAt():], "")) }

// normalizeBody gives text LF line ends, and no blank lines around it.
func normalizeBody(text string) string {
	text = trimEnd(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"))
	lead := len(text) - len(strings.TrimLeft(text, " \t\n"))
	return text[strings.LastIndexByte(text[:lead], '\n')+1:]
}

func (d *document) setBody(text string, layout Layout) {
	bare := &document{lines: strings.SplitAfter(text, "\n")}
	if strings.HasPrefix(text, fence) || strings.HasPrefix(text, conflictMark) || bare.strayFields(layout) != nil { // at the top of a file, it would be more than text
		d.ensureFrontMatter()
	}
	if d.end > 0 && !strings.ContainsAny(d.lines[d.end], "\r\n") {
		d.lines[d.end] += d.eol
	}
	d.lines = d.lines[:d.bodyAt()]
	if text == "" {
		return
	}
	if d.end > 0 {
		text = "\n" + text
	}
	d.lines = append(d.lines, strings.ReplaceAll(text+"\n", "\n", d.eol))
}

func (d *document) bytes() []byte {
	text := strings.Join(d.lines, "")
	if d.hasBOM {
		text = byteOrderMark + text
	}
	return []byte(text)
}
