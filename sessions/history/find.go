package history

import (
	"cmp"
	"context"
	"slices"
	"time"

	"perch/internal/base/match"
)

const (
	// MaxMatches is where Find stops.
	MaxMatches = 1000
	// reportInterval is how often a long Find tells of what it has.
	reportInterval = 50 * time.Millisecond
)

// Match is a place where a phrase is.
type Match struct {
	Position
	// Nth counts the matches before it in its message. A tool's input or output is one match, however many it holds.
	Nth int `json:"nth"`
}

// Find looks for a phrase in all the messages from an offset on, starting at the end. It hands the matches to
// report in batches, newest first, and returns the offset from which to look again once the file has grown.
func (f *File) Find(ctx context.Context, phrase match.Term, from int64, report func([]Match)) (end int64, err error) {
	var (
		batch    []Match
		count    int
		reported time.Time
	)
	from, end = max(from, 0), f.Size()
	for to := end; to > from && count < MaxMatches; to -= window {
		page, err := f.Read(max(to-window, from), to)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return end, err
		}
		if page.To < to {
			end = page.To
		}
		for _, entry := range slices.Backward(page.Entries) {
			for nth := entry.count(phrase) - 1; nth >= 0 && count < MaxMatches; nth-- {
				batch, count = append(batch, Match{entry.Position, nth}), count+1
			}
		}
		if len(batch) > 0 && time.Since(reported) >= reportInterval {
			report(batch)
			batch, reported = nil, time.Now()
		}
	}
	if len(batch) > 0 {
		report(batch)
	}
	return end, nil
}

func (e Entry) count(phrase match.Term) int {
	if e.Said() {
		return len(phrase.In(e.Text))
	}
	return min(len(phrase.In(e.Tool+" "+e.Summary))+len(phrase.In(e.Text)), 1)
}
