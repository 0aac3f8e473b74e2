package terminal

import (
	"testing"

	"perch/ui/terminal/raster"
)

func TestRightToLeftTextIsReadableAndIsSelectedWhereItShows(t *testing.T) {
	const alef, bet, gimel = "\u05d0", "\u05d1", "\u05d2"
	withWindow(t, func(f *fixture) {
		f.print("\x1b[5 q> " + alef + bet + gimel)
		f.wantRow(0, "> "+gimel+bet+alef)
		equal(f, "the cell that the program left the cursor in", f.cells(0)[5].Lines, raster.BarCursor)
		f.drag(2, 0, 4, 0)
		f.wantCopy(bet + gimel)
	})
}
