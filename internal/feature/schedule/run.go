package schedule

import (
	"context"
	"time"
)

// RunNow runs a job as a slot would, and leaves its next slot as it is.
func (s *Scheduler) RunNow(ctx context.Context, job Job) Run {
	if err := s.load(); err != nil {
		return Run{At: s.Now()}.unlaunched(err.Error())
	}
	run, previous := s.decide(job, s.Now(), false)
	if run.Launching {
		return s.launch(ctx, job, run, previous)
	}
	return run
}

// decide records a job's next run, for its due slots or by hand. If that is Launching, it is on disk, and
// previous is the session that it follows. It is zero if the slots have been taken away meanwhile.
func (s *Scheduler) decide(job Job, now time.Time, forSlot bool) (run Run, previous string) {
	previous = s.snapshot.Get().Records[job].Current().Session
	state, session := s.follow(job), s.runner.NewSession()
	recorded := s.change(func(snapshot *Snapshot) bool {
		record := snapshot.Records[job]
		if forSlot && (snapshot.Rules[job].IsZero() || !record.due(now)) {
			return false
		}
		run = Run{At: now, Outcome: Started, Session: session, Launching: true}
		if current := record.Current(); current.Launching || current.Session != previous {
			state = SessionState{Phase: Starting}
		}
		if reason := state.skipReason(); reason != "" {
			run = Run{At: now, Outcome: Skipped, Reason: reason}
		}
		if forSlot {
			run.Slot = record.Next
			record.Plan, run.Missed = record.advanced(snapshot.Rules[job], now)
		}
		snapshot.Records[job] = record.with(run)
		return true
	})
	if run.Launching && !recorded {
		run = run.unlaunched("it could not be recorded, and might have run twice")
		s.replaceRun(job, session, run)
	}
	return run, previous
}

// launch starts a run's session, and only then gives up the previous one.
func (s *Scheduler) launch(ctx context.Context, job Job, run Run, previous string) Run {
	session := run.Session
	if err := s.runner.Start(ctx, job, session); err != nil {
		run = run.unlaunched(err.Error())
		s.replaceRun(job, session, run)
		return run
	}
	run.Launching = false
	run = run.updatedFrom(s.runner.SessionState(session), s.now)
	s.replaceRun(job, session, run)
	s.follow(job) // Observe skipped it until now
	if s.runner.SessionState(previous).replaceable() {
		s.runner.Close(ctx, previous)
	}
	return run
}

// Observe updates the unfinished runs. Call it whenever sessions change.
func (s *Scheduler) Observe() {
	for job, record := range s.snapshot.Get().Records {
		if run := record.Current(); run.Session != "" && run.Finished.IsZero() {
			s.follow(job)
		}
	}
	s.observed.Set(struct{}{})
}

// follow brings a job's current run up to date, and returns the state of its session.
func (s *Scheduler) follow(job Job) SessionState {
	before := s.snapshot.Get().Records[job].Current()
	if before.Session == "" {
		return SessionState{}
	}
	state := s.runner.SessionState(before.Session)
	if after := before.updatedFrom(state, s.now); after != before {
		s.change(func(snapshot *Snapshot) bool {
			record := snapshot.Records[job]
			if record.Current() != before {
				return false // a newer update came first
			}
			snapshot.Records[job] = record.withRunReplaced(before.Session, after)
			return true
		})
	}
	return state
}
