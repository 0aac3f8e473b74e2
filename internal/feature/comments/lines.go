package comments

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"perch/internal/tool/diff"
)

// neighbours is how many lines are kept on each side, to tell equal lines apart.
const neighbours = 3

// Source is what is known of a file: its lines by number. A diff gives only some.
type Source map[int]string

// SourceOf returns the lines of a whole file.
func SourceOf(content string) Source {
	source := Source{}
	for line := range strings.Lines(content) {
		source[len(source)+1] = storable(strings.TrimSuffix(line, "\n"))
	}
	return source
}

// SourceIn returns the lines that a diff has of a file as it is now.
func SourceIn(d diff.Diff, path string) Source {
	source := Source{}
	for _, f := range d.Files {
		if f.Path != path {
			continue
		}
		for _, h := range f.Hunks {
			for _, line := range h.Lines {
				if line.Kind != diff.Removed {
					source[line.New] = storable(line.Text)
				}
			}
		}
	}
	return source
}

// storable returns a line in a form that comes back from JSON unchanged.
func storable(line string) string {
	return strings.ToValidUTF8(strings.TrimSuffix(line, "\r"), "\uFFFD")
}

// run returns up to count lines from a number on, going down the file or, with a step of -1, up.
func (s Source) run(from, step, count int) (lines []string) {
	for n := from; len(lines) < count; n += step {
		line, known := s[n]
		if !known {
			break
		}
		lines = append(lines, line)
	}
	return lines
}

// matching counts how many of the lines are in their places, up to the first that is not.
func (s Source) matching(from, step int, lines []string) int {
	for i, want := range lines {
		if line, known := s[from+i*step]; !known || line != want {
			return i
		}
	}
	return len(lines)
}

// find returns the first number of each copy of some lines, in order.
func (s Source) find(lines []string) (starts []int) {
	for n := range s {
		if s.matching(n, 1, lines) == len(lines) {
			starts = append(starts, n)
		}
	}
	slices.Sort(starts)
	return starts
}

// Lines are what a comment is about, with enough to find them again.
type Lines struct {
	// File is from the top of the checkout, with forward slashes.
	File string `json:"file"`
	// First and Last number the Quote. If there is none, they are the numbers that the Removed lines had.
	First   int      `json:"first"`
	Last    int      `json:"last"`
	Quote   []string `json:"quote,omitempty"`
	Removed []string `json:"removed,omitempty"`
	// Above and Below are the lines next to the Quote, nearest first.
	Above []string `json:"above,omitempty"`
	Below []string `json:"below,omitempty"`
	// Copies is how many times the Quote was in its file.
	Copies int `json:"copies,omitempty"`
	// Outdated says that the Quote is no longer in the file.
	Outdated bool `json:"outdated,omitempty"`
}

// Selected returns the Lines of a selection, which is within one hunk of a file in a diff.
func Selected(d diff.Diff, path string, selection []diff.Line) Lines {
	l := Lines{File: path, First: selection[0].Old, Last: selection[len(selection)-1].Old}
	var numbers []int
	for _, line := range selection {
		if line.Kind == diff.Removed {
			l.Removed = append(l.Removed, storable(line.Text))
		} else {
			numbers = append(numbers, line.New)
		}
	}
	if len(numbers) == 0 {
		return l
	}
	l.First, l.Last = numbers[0], numbers[len(numbers)-1]
	return l.QuotedFrom(SourceIn(d, path))
}

// QuotedFrom takes the Quote, and what surrounds it, from the source at First to Last.
func (l Lines) QuotedFrom(s Source) Lines {
	l.Quote = s.run(l.First, 1, l.Last-l.First+1)
	l.Above, l.Below = s.run(l.First-1, -1, neighbours), s.run(l.Last+1, 1, neighbours)
	l.Copies = len(s.find(l.Quote))
	return l
}

// Follow returns the lines as they are numbered in a later source, or else marked Outdated.
func (l Lines) Follow(s Source) Lines {
	if len(l.Quote) == 0 {
		return l
	}
	kept := func(start int) int {
		return s.matching(start-1, -1, l.Above) + s.matching(start+len(l.Quote), 1, l.Below)
	}
	distance := func(start int) int { return max(start-l.First, l.First-start) }
	starts := s.find(l.Quote)
	if len(starts) < l.Copies { // the copy that has gone may be this one
		starts = slices.DeleteFunc(starts, func(start int) bool { return kept(start) < len(l.Above)+len(l.Below) })
	}
	l.Outdated = len(starts) == 0
	if !l.Outdated {
		l.First = slices.MinFunc(starts, func(a, b int) int { return cmp.Or(kept(b)-kept(a), distance(a)-distance(b)) })
		l.Last = l.First + len(l.Quote) - 1
	}
	return l
}

// Place writes the lines as "cart/total.go:22-23".
func (l Lines) Place() string {
	if l.First == l.Last {
		return fmt.Sprintf("%s:%d", l.File, l.First)
	}
	return fmt.Sprintf("%s:%d-%d", l.File, l.First, l.Last)
}
