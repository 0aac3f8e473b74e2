package schedule

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// maxSleep is the longest wait between looks at the clock. Timers stand still while
	// the machine sleeps, and hear nothing of a new date or zone.
	maxSleep = 30 * time.Second
	// stagger spaces out runs that are due together, each of which takes a core for a moment.
	stagger = 2 * time.Second
)

// Serve runs the jobs at their slots until ctx ends. With no rules it never wakes.
func (s *Scheduler) Serve(ctx context.Context) {
	var launches sync.WaitGroup
	defer launches.Wait()
	for looked := s.Now(); ctx.Err() == nil; {
		_, observed := s.observed.Next()
		now := s.Now()
		s.adjust(looked, now)
		snapshot, changed := s.snapshot.Next()
		looked = now
		switch next := s.findWork(snapshot, now); {
		case next.job != "" && s.hold(ctx, next.job, now):
		case next.job != "":
			if run, previous := s.decide(next.job, now, true); run.Launching {
				launches.Go(func() { s.launch(ctx, next.job, run, previous) })
				wait(ctx, time.After(stagger), nil, nil)
			}
		case next.undecided:
			wait(ctx, time.After(min(maxSleep, next.slot.Sub(now))), changed, observed)
		case next.planned:
			looked = s.waitForWork(ctx, now, next.slot, changed)
		default:
			wait(ctx, nil, changed, nil)
		}
	}
}

// pendingWork is what there is to do.
type pendingWork struct {
	// job is the one that has been due for longest, if any can be decided now.
	job Job
	// undecided is true if a job is due, but the state of its last session is not known yet.
	undecided bool
	// planned says that there are slots to come. slot is the first, or a day away at most.
	planned bool
	slot    time.Time
}

func (s *Scheduler) findWork(snapshot Snapshot, now time.Time) pendingWork {
	o := pendingWork{slot: now.Add(24 * time.Hour)}
	var oldest time.Time
	for job, rule := range snapshot.Rules {
		switch record := snapshot.Records[job]; {
		case rule.IsZero() || record.Next.IsZero():
		case !record.due(now):
			o.planned = true
			if record.Next.Before(o.slot) {
				o.slot = record.Next
			}
		case record.Hold.Until.After(now):
			o.planned = true
			if record.Hold.Until.Before(o.slot) {
				o.slot = record.Hold.Until
			}
		case slices.Contains([]Phase{Starting, Unknown}, s.runner.SessionState(record.Current().Session).Phase):
			o.undecided = true
		case o.job == "" || record.Next.Before(oldest):
			o.job, oldest = job, record.Next
		}
	}
	return o
}

// waitForWork returns when there may be work, with the time of the last check that found
// none. A check costs the same however many jobs there are.
func (s *Scheduler) waitForWork(ctx context.Context, now, until time.Time, changed <-chan struct{}) (looked time.Time) {
	for looked = now; wait(ctx, time.After(min(maxSleep, until.Sub(looked))), changed, nil); looked = now {
		now = s.Now()
		if !now.Before(until) || now.Before(looked) || now.Location() != looked.Location() {
			break
		}
	}
	return looked
}

// wait reports whether it was the timer that ended it.
func wait(ctx context.Context, timer <-chan time.Time, changed, observed <-chan struct{}) bool {
	select {
	case <-timer:
		return true
	case <-changed:
	case <-observed:
	case <-ctx.Done():
	}
	return false
}

// adjust brings every plan into line with the zone and the date.
func (s *Scheduler) adjust(looked, now time.Time) {
	s.change(func(snapshot *Snapshot) (changed bool) {
		snapshot.Zone = now.Location()
		for job, rule := range snapshot.Rules {
			record := snapshot.Records[job]
			if rule.IsZero() || record.Next.IsZero() {
				continue
			}
			plan, lost := record.adjusted(rule, looked, now)
			if plan == record.Plan {
				continue
			}
			record.Plan = plan
			if !lost.IsZero() {
				record = record.with(Run{At: now, Slot: lost, Outcome: Skipped, Reason: "the time zone changed, and jumped over it"})
			}
			snapshot.Records[job], changed = record, true
		}
		return changed
	})
}
