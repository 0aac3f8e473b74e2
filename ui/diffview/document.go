package diffview

import (
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/tool/diff"
	"perch/ui/present"
)

const (
	// longestLine is as many bytes of a line as are drawn.
	longestLine = 10_000
	// A block is coloured in one go. It ends at a likely top-level line after shortBlock lines, or else at longBlock.
	shortBlock, longBlock = 150, 600
)

// role is what an entry is for.
type role uint8

const (
	code role = iota
	heading
	hunkHeader
	note
)

// entry is one line of the page, before it is wrapped.
type entry struct {
	// The text of all but code is in Line.Text.
	*diff.Line
	// remark follows the text.
	remark string
	role   role
	// width counts the cells of both.
	width, file int32
	// block and its offset are where the colours of code are.
	block, offset int32
}

type block struct {
	path  string
	lines []diff.Line
}

// Document is a diff that is ready to show. It never changes.
type Document struct {
	diff.Diff
	entries []entry
	blocks  []block
	// starts holds each file's first entry after its heading.
	starts []int
	// lastNumber is the highest line number.
	lastNumber int
}

// Read parses a patch and measures its lines. It is not for the UI thread.
func Read(patch []byte) (*Document, error) {
	parsed, err := diff.Parse(patch)
	if err != nil {
		return nil, err
	}
	d := &Document{Diff: parsed}
	for i, f := range d.Files {
		if i > 0 { // the bar stands in for the first
			d.addWords(i-1, note, "", "")
			d.addWords(i, heading, f.Path, counts(f.LineCounts))
		}
		d.starts = append(d.starts, len(d.entries))
		dos := endsAllInCRLF(f)
		if words := describe(f, dos); words != "" {
			d.addWords(i, note, words, "")
		}
		for _, h := range f.Hunks {
			d.addWords(i, hunkHeader, h.Header, "")
			d.addCode(i, h.Lines, dos)
		}
	}
	return d, nil
}

// Counts are those of all its lines: "+12 –4".
func (d *Document) Counts() string { return counts(d.LineCounts) }

func (d *Document) addWords(file int, as role, text, remark string) {
	d.add(entry{Line: &diff.Line{Text: text}, remark: remark, role: as, file: int32(file)})
}

func (d *Document) addCode(file int, lines []diff.Line, dos bool) {
	for len(lines) > 0 {
		b := block{d.Files[file].Path, lines[:blockLength(lines)]}
		for i := range b.lines {
			line := &b.lines[i]
			d.add(entry{Line: line, remark: remarkOn(line, dos), file: int32(file), block: int32(len(d.blocks)), offset: int32(i)})
			d.lastNumber = max(d.lastNumber, line.Old, line.New)
		}
		d.blocks, lines = append(d.blocks, b), lines[len(b.lines):]
	}
}

func (d *Document) add(e entry) {
	for range e.cells() {
		e.width++
	}
	d.entries = append(d.entries, e)
}

// blockLength avoids cutting within a comment or a string, where the lexer would start in the wrong state.
func blockLength(lines []diff.Line) int {
	for i := shortBlock; i < min(len(lines), longBlock); i++ {
		if text := lines[i].Text; lines[i-1].Text == "" && text != "" && text[0] > ' ' {
			return i
		}
	}
	return min(len(lines), longBlock)
}

func endsAllInCRLF(f diff.File) (found bool) {
	for _, h := range f.Hunks {
		for _, line := range h.Lines {
			if line.Ending == diff.LF {
				return false
			}
			found = found || line.Ending == diff.CRLF
		}
	}
	return found
}

func remarkOn(line *diff.Line, dos bool) string {
	switch {
	case len(line.Text) > longestLine:
		return "… " + present.Plural(len(line.Text)-longestLine, "more byte") + "; copy the line for all of it"
	case line.Ending == diff.NoNewline:
		return "‹no newline at end of file›"
	case line.Ending == diff.CRLF && !dos:
		return "‹CR›"
	}
	return ""
}

// describe tells what a file's lines do not. It is never empty for a file that has none.
func describe(f diff.File, dos bool) string {
	var facts []string
	add := func(when bool, fact string) {
		if when {
			facts = append(facts, fact)
		}
	}
	if f.Err != nil {
		return "This part of the diff cannot be read, but can be copied: " + f.Err.Error()
	}
	add(f.Change == diff.Created, "New "+kindOf(f.NewMode))
	add(f.Change == diff.Deleted, "Deleted "+kindOf(f.OldMode))
	add(f.Change == diff.Renamed, "Renamed from "+f.From)
	add(f.Change == diff.Copied, "Copied from "+f.From)
	add(f.OldMode != 0 && f.NewMode != 0 && f.OldMode != f.NewMode, fmt.Sprintf("Mode %o → %o", f.OldMode, f.NewMode))
	add(f.Binary, "Binary or very large, so not shown")
	add(dos, "Lines end in CRLF")
	add(len(facts)+len(f.Hunks) == 0, "No lines changed")
	return strings.Join(facts, " · ")
}

func kindOf(mode fs.FileMode) string {
	switch mode {
	case 0o100755:
		return "executable file"
	case 0o120000:
		return "symbolic link"
	case 0o160000:
		return "submodule"
	}
	return "file"
}

func counts(t diff.LineCounts) string {
	if t == (diff.LineCounts{}) {
		return ""
	}
	return "+" + strconv.Itoa(t.Added) + " –" + strconv.Itoa(t.Removed)
}

// pathLabel makes a path fit for a line of ordinary text.
func pathLabel(path string) string {
	return strings.ReplaceAll(plain.Visible(path), "\t", "‹U+0009›")
}
