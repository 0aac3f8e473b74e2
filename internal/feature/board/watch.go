package board

import (
	"context"
	"iter"
	"time"

	"perch/internal/base/latest"
)

// pollEvery keeps an outside edit under a second away. Polling works on the synced and
// network folders where notes are kept, and on a folder that git has just replaced.
const pollEvery = 400 * time.Millisecond

// Watch yields the board that locate names, now and after each change, until ctx ends.
// A change to written makes it look at once.
func Watch(ctx context.Context, locate func() (Board, error), written latest.Reader[struct{}]) iter.Seq[Snapshot] {
	return func(yield func(Snapshot) bool) {
		var r reader
		for ctx.Err() == nil {
			_, poked := written.Next()
			var changed bool
			if b, err := locate(); err != nil {
				changed = r.last.Error != err.Error()
				r = reader{last: Snapshot{Layout: DefaultLayout(), Error: err.Error()}}
			} else {
				if b != r.board {
					r = reader{board: b}
				}
				changed = r.refresh()
			}
			if changed && !yield(r.last) {
				return
			}
			select {
			case <-time.After(pollEvery):
			case <-poked:
			case <-ctx.Done():
			}
		}
	}
}
