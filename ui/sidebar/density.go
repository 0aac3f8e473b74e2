package sidebar

import (
	"perch/ui/kit"
	"perch/ui/present"
)

// density is how much room a tile gets.
type density struct {
	gap, margin float32
	// firstLine is the height of the band that holds the mark, the name and the time.
	firstLine float32
	// tailTop is where the second line starts, and heading the height of a group's heading.
	tailTop, heading float32
	words, tail      bool
	// question is the height that a tail's further lines take. Only forRow sets it.
	question float32
}

// questionLines is the most lines that an unread question takes on its tile.
const questionLines = 3

func tailFont() kit.Font { return kit.Font{Size: kit.TailSize} }

// tailLines returns a row's tail in the lines that its tile gives it. The last may be too long.
func tailLines(row present.Row) []string {
	if !row.Asks {
		return []string{row.Tail}
	}
	return tailFont().WrapTo(row.Tail, drawerWidth, questionLines)
}

func (d density) forRow(row present.Row) density {
	d.question = float32(len(tailLines(row))-1) * tailHeight
	return d
}

func roomy() density {
	return density{gap: 5, margin: tileMargin, firstLine: 30, tailTop: 24, heading: 24, words: true, tail: true}
}

// snug gives up padding, so that twelve tiles still fit among the headings.
func snug() density {
	return density{gap: 4, margin: tileMargin, firstLine: 24, tailTop: 19, heading: 21, words: true, tail: true}
}

func compact() density {
	return density{gap: 3, margin: tileMargin, firstLine: 24, heading: 21, words: true}
}
func folded() density { return density{gap: 3, margin: 3, firstLine: 24, heading: 12} }

func (s *Sidebar) density() density {
	switch {
	case s.layout.Folded:
		return folded()
	case s.layout.Compact:
		return compact()
	case s.crowded:
		return snug()
	}
	return roomy()
}

func (d density) tailBottom() float32  { return d.tailTop + d.question + 24 }
func (d density) chipsTop() float32    { return d.tailTop + d.question + tailHeight }
func (d density) chipsBottom() float32 { return d.chipsTop() + chipsHeight + 6 }

// warningTop is where a row's notes go, which is under its chips.
func (d density) warningTop(row present.Row) float32 {
	if row.HasChips() {
		return d.chipsTop() + chipsHeight + 1
	}
	return d.chipsTop()
}

// lines is the height of what stands above a tile's drawer, which may be nil.
// A request takes the place of the tail and the chips.
func (d density) lines(row present.Row, open *drawer) float32 {
	d = d.forRow(row)
	switch {
	case row.Heading != nil:
		return d.heading
	case !d.tail:
		return d.firstLine
	case open != nil && open.sheet != nil:
		return d.tailTop + 2
	case len(row.Notes) > 0:
		return d.warningTop(row) + chipsHeight + 6
	case row.HasChips():
		return d.chipsBottom()
	}
	return d.tailBottom()
}

// wants is the height that shows all of a tile.
func (d density) wants(row present.Row, open *drawer) float32 {
	if open == nil || !d.words {
		return d.lines(row, nil)
	}
	return d.lines(row, open) + open.height
}
