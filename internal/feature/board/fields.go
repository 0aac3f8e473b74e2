package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"perch/persist"
)

// The keys of the front matter that Perch reads.
const (
	keyID      = "id"
	keyTitle   = "title"
	keyKind    = "kind"
	keyStatus  = "status"
	keyCreated = "created"
	keyFiledBy = "filed_by"
	// keyStep is what the commands call a status, so people write that too.
	keyStep = "step"
)

// synonyms are read in place of a key that is missing. Notes use them for other things too,
// so each counts only if its value makes sense for that key.
func synonyms(key string) []string {
	switch key {
	case keyStatus:
		return []string{"state", "column", "stage"}
	case keyKind:
		return []string{"type"}
	case keyCreated:
		return []string{"created_at", "createdat", "date_created", "date"}
	}
	return nil
}

// fallback returns the value of a missing key's synonym, and directs later writes to that synonym.
func (d *document) fallback(key string, fits func(string) bool) string {
	for _, e := range d.entries {
		if !slices.Contains(synonyms(key), e.key) && !misspells(e.key, key) {
			continue
		}
		if text := d.text(e.key); fits(text) {
			d.alias(key, e.key)
			return text
		}
	}
	return ""
}

// misspells reports whether written is key with two letters swapped, or one left out or added.
func misspells(written, key string) bool {
	for len(written) > 0 && len(key) > 0 && written[0] == key[0] {
		written, key = written[1:], key[1:]
	}
	swapped := len(key) > 1 && written == key[1:2]+key[:1]+key[2:]
	return swapped || key != "" && written == key[1:] || written != "" && written[1:] == key
}

// step returns the card's step as it is written, given the value of its status.
func (d *document) step(status string, layout Layout) (string, error) {
	steps := layout.StepNames()
	for _, e := range d.entries {
		step := ""
		if e.key == keyStep {
			step = d.text(keyStep)
		}
		ours, known := matchDecorated(steps, step)
		switch theirs, _ := matchDecorated(steps, status); {
		case step == "" || status != "" && !known:
		case status != "" && ours != theirs:
			return status, fmt.Errorf("status says %s and step says %s; remove one of them", status, step)
		default:
			status = step
			d.alias(keyStatus, keyStep)
		}
	}
	if status == "" {
		status = d.fallback(keyStatus, func(text string) bool { return isOneOf(steps, text) })
	}
	if status == "" && slices.Contains([]string{"true", "yes"}, fold(cmp.Or(d.text("done"), d.text("completed")))) {
		status = layout.Done()
	}
	return status, nil
}

func isOneOf(names []string, written string) bool {
	_, known := matchDecorated(names, written)
	return known && fold(written) != ""
}

// looseField reads a line of front matter in any syntax, well enough to recognize it.
func looseField(line string) (key, text string) {
	at := strings.IndexAny(line, ":=")
	if at < 0 {
		return "", ""
	}
	return foldKey(line[:at]), strings.Trim(line[at+1:], " \t\r\n\"',")
}

// fenceLike reports whether a line may have been meant to open or close front matter.
func fenceLike(line string) bool {
	line = strings.TrimSpace(line)
	rest := strings.TrimLeft(line, "-–—+;{`")
	return rest != line && slices.Contains([]string{"", "yaml", "yml", "toml", "json"}, strings.TrimSpace(rest))
}

// strayFields fails for a file with no front matter that was meant to have some. It would be read
// as a new card whatever it said, and a move would give it a second block.
func (d *document) strayFields(layout Layout) error {
	const reach = 20 // lines
	if d.end > 0 {
		return nil
	}
	opening := slices.IndexFunc(d.lines, func(line string) bool { return !blank(line) })
	if opening < 0 {
		return nil
	}
	lines := d.lines[opening:min(opening+reach, len(d.lines))]
	if mark := strings.TrimSpace(lines[0]); mark == "+++" || mark == ";;;" {
		return fmt.Errorf(`line %d: front matter between %s is not read; put it between lines of ---, as "key: value"`, opening+1, mark)
	}
	for i, line := range lines {
		if i > 0 && strings.HasPrefix(line, "```") {
			break // what follows is an example
		}
		key, text := looseField(line)
		fenced := slices.ContainsFunc(lines[max(i-1, 0):min(i+2, len(lines))], func(line string) bool { return fenceLike(line) && !strings.HasPrefix(line, "`") })
		if (key == keyStatus || key == keyStep) && isOneOf(layout.StepNames(), text) ||
			fenced && slices.Contains([]string{keyID, keyTitle, keyKind, keyStatus}, key) {
			return fmt.Errorf("line %d: %s is outside the front matter, which goes at the top between two lines of ---", opening+i+1, key)
		}
	}
	return nil
}

// hasCardFields tells a card from a note. Notes have titles, dates, ids and statuses of their own, so none
// of those is enough alone. d is nil for a damaged file.
func hasCardFields(path string, data []byte, d *document, layout Layout) bool {
	text := func(key string) string { return findInDamaged(data, key) }
	if d != nil {
		text = d.text
	}
	id, kind, status := ID(text(keyID)), text(keyKind), text(keyStatus)
	return isOneOf(layout.StepNames(), cmp.Or(status, text(keyStep))) || isOneOf(layout.Kinds, kind) ||
		cmp.Or(status, text(keyStep)) != "" && (id != "" || kind != "") || id != "" && id.namesFile(path) || text(keyFiledBy) != ""
}

// findInDamaged looks for a key in what was meant as the front matter of a damaged file.
func findInDamaged(data []byte, key string) string {
	const reach = 4 << 10
	text, _ := persist.Text(data[:min(len(data), reach)]) // as much as can be decoded
	first, rest, _ := strings.Cut(strings.TrimSpace(string(text)), "\n")
	conflicted := strings.HasPrefix(first, conflictMark)
	if !fenceLike(first) && !conflicted {
		return ""
	}
	for line := range strings.Lines(rest) {
		if found, text := looseField(line); found == key {
			return text
		}
		if fenceLike(line) && !conflicted {
			break
		}
	}
	return ""
}
