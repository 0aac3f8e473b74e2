// Package diff reads git's unified diffs into files, hunks and numbered lines.
//
// Paths and lines keep their bytes, so whoever shows them must make them safe to show.
package diff

import (
	"cmp"
	"fmt"
	"io/fs"
	"iter"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// The largest patch that Parse takes.
const (
	MaxBytes = 32 << 20
	MaxLines = 500_000
)

// ErrTooLarge refuses a patch that is over either limit.
var ErrTooLarge = fmt.Errorf("the diff is too large: the limit is %d MB and %d lines", MaxBytes>>20, MaxLines)

// Diff is a set of changed files.
type Diff struct {
	Files []File
	LineCounts
}

// LineCounts counts changed lines.
type LineCounts struct{ Added, Removed int }

// Change is what became of a file.
type Change int

// The changes.
const (
	Modified Change = iota
	Created
	Deleted
	Renamed
	Copied
)

// File is the changes to one file.
type File struct {
	// From is the earlier path of a file that was renamed or copied.
	Path, From string
	Change     Change
	// The modes are git's, such as 0o100755. A side that the patch does not give is zero.
	OldMode, NewMode fs.FileMode
	Binary           bool
	Hunks            []Hunk
	LineCounts
	// Patch is the file's part of the whole.
	Patch string
	// Err is why Patch could not be read. Path is then its first line.
	Err error
}

// Hunk is a run of changes with the lines around them.
type Hunk struct {
	Header string
	Lines  []Line
}

// Kind says which sides have a line.
type Kind uint8

// The kinds.
const (
	Context Kind = iota
	Added
	Removed
)

// Ending is how a line ends.
type Ending uint8

// The endings.
const (
	LF Ending = iota
	CRLF
	NoNewline
)

// Line is one line, without its ending.
type Line struct {
	Text string
	// Old and New count from 1, and are zero on the side that lacks the line.
	Old, New int
	Kind     Kind
	Ending   Ending
}

const fileMark = "diff --git "

// Parse reads a patch. A file that cannot be read comes with its error, and costs the others nothing.
func Parse(patch []byte) (d Diff, err error) {
	if len(patch) > MaxBytes {
		return d, ErrTooLarge
	}
	text := string(patch)
	if strings.Count(text, "\n") > MaxLines {
		return d, ErrTooLarge
	}
	for part := range fileParts(text) {
		f := parseFile(part)
		d.Files = append(d.Files, f)
		d.Added, d.Removed = d.Added+f.Added, d.Removed+f.Removed
	}
	return d, nil
}

// fileParts cuts a patch before each header. Content cannot pass for one, as it begins with a sign.
func fileParts(patch string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for patch != "" {
			end := cmp.Or(strings.Index(patch, "\n"+fileMark)+1, len(patch))
			if !yield(patch[:end]) {
				return
			}
			patch = patch[end:]
		}
	}
}

func parseFile(patch string) File {
	parsed, _, err := gitdiff.Parse(strings.NewReader(patch))
	if err == nil && len(parsed) != 1 {
		err = fmt.Errorf("it describes %d files under one header", len(parsed))
	}
	if err != nil {
		header, _, _ := strings.Cut(patch, "\n")
		return File{Path: strings.TrimPrefix(header, fileMark), Patch: patch, Err: err}
	}
	p := parsed[0]
	f := File{Path: cmp.Or(p.NewName, p.OldName), OldMode: p.OldMode, NewMode: p.NewMode, Binary: p.IsBinary, Patch: patch}
	switch {
	case p.IsNew:
		f.Change = Created
	case p.IsDelete:
		f.Change = Deleted
	case p.IsRename:
		f.Change, f.From = Renamed, p.OldName
	case p.IsCopy:
		f.Change, f.From = Copied, p.OldName
	}
	for _, fragment := range p.TextFragments {
		f.Hunks = append(f.Hunks, number(fragment))
		f.Added, f.Removed = f.Added+int(fragment.LinesAdded), f.Removed+int(fragment.LinesDeleted)
	}
	return f
}

func number(fragment *gitdiff.TextFragment) Hunk {
	h := Hunk{Header: strings.TrimSpace(fragment.Header()), Lines: make([]Line, len(fragment.Lines))}
	before, after := int(fragment.OldPosition), int(fragment.NewPosition)
	for i, from := range fragment.Lines {
		line := &h.Lines[i]
		line.Text, line.Ending = cutEnding(from.Line)
		if from.Old() {
			line.Old, before = before, before+1
		} else {
			line.Kind = Added
		}
		if from.New() {
			line.New, after = after, after+1
		} else {
			line.Kind = Removed
		}
	}
	return h
}

func cutEnding(line string) (string, Ending) {
	if text, ok := strings.CutSuffix(line, "\r\n"); ok {
		return text, CRLF
	}
	if text, ok := strings.CutSuffix(line, "\n"); ok {
		return text, LF
	}
	return line, NoNewline
}
