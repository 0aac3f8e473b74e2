package diffview

import (
	"strings"

	"perch/internal/tool/diff"
)

// selection is the entries from where the pointer went down to where it is.
type selection struct {
	from, to int
	made     bool
}

func (s selection) has(i int) bool { return s.made && min(s.from, s.to) <= i && i <= max(s.from, s.to) }

// Run is some lines that follow each other in a file.
type Run struct {
	Path  string
	Lines []diff.Line
}

// Selection returns the selected lines, as a Run for each hunk.
func (v *View) Selection() (runs []Run) {
	s, open := v.sheet, false
	for i := min(s.selection.from, s.selection.to); s.selection.has(i); i++ {
		e := s.page.entries[i]
		if e.role == code && !open {
			runs = append(runs, Run{Path: s.page.Files[e.file].Path})
		}
		open = e.role == code
		if open {
			runs[len(runs)-1].Lines = append(runs[len(runs)-1].Lines, *e.Line)
		}
	}
	return runs
}

// Deselect drops the selection.
func (v *View) Deselect() { v.sheet.choose(selection{}) }

// SelectInView selects the first changed line on view, or else the first line.
func (v *View) SelectInView() {
	if at, found := v.sheet.firstInView(); found {
		v.sheet.choose(selection{at, at, true})
	}
}

// CurrentLine returns the line that is selected or being read, as it is numbered now. A removed line gives the one above it.
func (v *View) CurrentLine() (path string, line int) {
	s := v.sheet
	if s.empty() {
		return "", 0
	}
	at, _ := s.firstInView()
	if s.selection.made {
		at = min(s.selection.from, s.selection.to)
	}
	file := s.page.entries[at].file
	for ; at >= s.page.starts[file] && line == 0; at-- {
		line = s.page.entries[at].New
	}
	return s.page.Files[file].Path, max(line, 1)
}

func (s *sheet) firstInView() (at int, found bool) {
	if s.empty() {
		return 0, false
	}
	at = s.top()
	for i, last := at, s.page.entryAt(int(s.row()+s.screen())-1); i <= last; i++ {
		switch e := s.page.entries[i]; {
		case e.role != code:
		case e.Kind != diff.Context:
			return i, true
		case !found:
			at, found = i, true
		}
	}
	return at, found
}

// moveSelection goes to the next line of code, down or with a step of -1 up.
func (s *sheet) moveSelection(step int, extend bool) {
	for i := s.selection.to + step; 0 <= i && i < len(s.page.entries); i += step {
		if s.page.entries[i].role != code {
			continue
		}
		s.selection.to = i
		if !extend {
			s.selection.from = i
		}
		s.reveal(s.page.tops[i], s.page.gapTop(i))
		return
	}
}

// selected returns the selected lines as they are in their files.
func (s *sheet) selected() (text string, lines int) {
	var all strings.Builder
	for i := min(s.selection.from, s.selection.to); s.selection.has(i); i++ {
		if e := s.page.entries[i]; e.role == code {
			all.WriteString(e.Text + "\n")
			lines++
		}
	}
	return all.String(), lines
}

func (s *sheet) choose(to selection) {
	s.selection = to
	s.draw()
}

// carry keeps a selection in a later document, if the same lines are still together there.
func (s selection) carry(earlier, later *Document) selection {
	if !s.made || len(later.entries) == 0 {
		return selection{}
	}
	by := later.counterpart(earlier, s.from) - s.from
	for i := min(s.from, s.to); s.has(i); i++ {
		if i+by < 0 || i+by >= len(later.entries) {
			return selection{}
		}
		was, now := earlier.entries[i], later.entries[i+by]
		if was.Text != now.Text || was.Kind != now.Kind || earlier.Files[was.file].Path != later.Files[now.file].Path {
			return selection{}
		}
	}
	return selection{s.from + by, s.to + by, true}
}
