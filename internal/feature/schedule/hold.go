package schedule

import (
	"context"
	"time"
)

// Hold keeps a job that is due from starting. The zero Hold does not.
type Hold struct {
	Until  time.Time `json:"until"`
	Reason string    `json:"reason"`
}

// hold asks whether a job that is due must wait, and notes it if so.
func (s *Scheduler) hold(ctx context.Context, job Job, now time.Time) bool {
	if s.HoldFor == nil {
		return false
	}
	hold := s.HoldFor(ctx, job)
	if !hold.Until.After(now) {
		return false
	}
	s.change(func(snapshot *Snapshot) bool {
		record := snapshot.Records[job]
		if !record.due(now) { // its rule has changed meanwhile
			return false
		}
		record.Hold = hold
		snapshot.Records[job] = record
		return true
	})
	return true
}

// Reconsider has HoldFor asked again about the jobs that wait.
func (s *Scheduler) Reconsider() {
	s.change(func(snapshot *Snapshot) (changed bool) {
		for job, record := range snapshot.Records {
			if record.Hold != (Hold{}) {
				record.Hold = Hold{}
				snapshot.Records[job], changed = record, true
			}
		}
		return changed
	})
}
