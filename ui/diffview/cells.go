package diffview

import (
	"iter"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"perch/internal/base/plain"
	"perch/ui/terminal/raster"
)

const tabWidth = 4

// origin is where a cell comes from: a byte offset in its line, or one of the constants.
type origin int

const (
	ofRemark origin = -1 - iota
	// ofHidden spells out a character that would not show.
	ofHidden
)

// cells yields what an entry shows, one column at a time. A wide character is followed by an empty cell.
func (e entry) cells() iter.Seq2[raster.Text, origin] {
	return func(yield func(raster.Text, origin) bool) {
		column, wanted := 0, true
		put := func(text raster.Text, from origin) {
			column, wanted = column+1, wanted && yield(text, from)
		}
		spell := func(words string, from origin) {
			for _, r := range words {
				put(raster.Text{Rune: r}, from)
			}
		}
		clusters := displaywidth.StringGraphemes(e.Text[:min(len(e.Text), longestLine)])
		for at := origin(0); wanted && clusters.Next(); at += origin(len(clusters.Value())) {
			cluster := clusters.Value()
			r, size := utf8.DecodeRuneInString(cluster)
			switch {
			case r == '\t':
				spell("    "[column%tabWidth:], at)
			case len(cluster) == 1 && ' ' <= r && r <= '~':
				put(raster.Text{Rune: r}, at)
			case plain.Visible(cluster) != cluster:
				spell(plain.Visible(cluster), ofHidden)
			default:
				text := raster.Text{Rune: r, Wide: clusters.Width() > 1}
				if size < len(cluster) {
					text.Cluster = cluster
				}
				put(text, at)
				if text.Wide {
					put(raster.Text{}, at)
				}
			}
		}
		if e.remark != "" {
			spell(" "+e.remark, ofRemark)
		}
	}
}
