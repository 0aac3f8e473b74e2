// Package difftest has what the tests of every window with a diff in it need.
package difftest

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"perch/internal/base/latest"
	"perch/ui/terminal/raster"
)

// Fonts is the bundled font alone.
type Fonts struct{ library *raster.Library }

// NewFonts returns a Fonts for one goroutine.
func NewFonts() Fonts {
	return Fonts{raster.NewLibrary(raster.Sources{Mono: theme.DefaultTextMonospaceFont().Content()})}
}

// Glyphs implements diffview.Fonts.
func (l Fonts) Glyphs(c fyne.Canvas) (*raster.Set, float32) {
	return l.library.Set("", 13*float64(c.Scale())), c.Scale()
}

// FontArrivals implements diffview.Fonts.
func (l Fonts) FontArrivals() latest.Reader[struct{}] { return l.library.Arrivals() }

// Patch is one hunk at the top of a file. Each line begins with its sign.
func Patch(path string, lines ...string) string {
	body := "\n" + strings.Join(lines, "\n")
	return fmt.Sprintf("diff --git a/%[1]s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1,%d +1,%d @@%s\n",
		path, len(lines)-strings.Count(body, "\n+"), len(lines)-strings.Count(body, "\n-"), body)
}

// Code is so many lines of Go for Patch, no two alike.
func Code(count int) []string {
	shapes := []string{
		" func Round%d(c Cents, rule *Rule) (Cents, error) {",
		" \t// Rule %d says that a price is always a multiple of the smallest coin in use.",
		"-\treturn c / %d * 5, fmt.Errorf(\"no rule for %%v\", rule.Name)",
		"+\treturn (c + 2) / %d * 5, errors.Join(rule.Check(c, \"basket\"), rule.Err)",
		" } // %d",
	}
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf(shapes[i%len(shapes)], i)
	}
	return lines
}

// Queue stands in for the goroutines of a kit.Async.
type Queue []func() func()

// Async keeps work until Finish.
func (q *Queue) Async(work func() func()) { *q = append(*q, work) }

// Finish does all that is waiting, and all that it leads to, and counts the jobs.
func (q *Queue) Finish() (jobs int) {
	for ; len(*q) > 0; jobs++ {
		work := (*q)[0]
		*q = (*q)[1:]
		work()()
	}
	return jobs
}
