package terminal

import (
	"perch/internal/vt"
	"perch/ui/kit"
)

// A viewport chooses the lines on view. It follows the output until the user
// scrolls back, and then stays on the same lines whatever arrives.
type viewport struct {
	rows    int
	top     int
	reading bool
	// first and last are the lowest and highest that top can be.
	first, last int
}

// update fits the viewport to the lines that exist now. When they have been
// renumbered, the distance from the end is all there is to go by.
func (v *viewport) update(lines vt.Extent, bottom int, renumbered bool) {
	// A screen too tall for the view loses its top only to keep the bottom line in sight.
	last := max(lines.Top, bottom-v.rows+1)
	if renumbered {
		v.top += last - v.last
	}
	v.first, v.last = lines.First, last
	if !v.reading {
		v.top = last
	}
	v.scrollBy(0)
}

func (v *viewport) scrollBy(lines int) {
	v.top = min(max(v.top+lines, v.first), v.last)
	v.reading = v.top < v.last
}

// reveal brings a line that is out of sight to the middle.
func (v *viewport) reveal(line int) {
	if line < v.top || line >= v.top+v.rows {
		v.scrollBy(line - v.rows/2 - v.top)
	}
}

func (v *viewport) extent() kit.Extent {
	return kit.Extent{Above: v.top - v.first, Shown: v.rows, Below: v.last - v.top}
}
