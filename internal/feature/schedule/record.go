package schedule

import (
	"slices"
	"time"

	"perch/internal/base/plain"
)

// MaxRuns bounds a job's history.
const MaxRuns = 30

// maxSaid is the most characters of a run's last message that are kept.
const maxSaid = 1000

// Outcome is what became of a slot. The names are part of the command line's contract.
type Outcome string

// The outcomes. A run that was Started becomes Failed if its turn does.
const (
	Started Outcome = "started"
	Skipped Outcome = "skipped"
	Failed  Outcome = "failed"
)

// Run is the outcome of a slot, of several that were missed, or of a RunNow.
type Run struct {
	At      time.Time `json:"at"`
	Outcome Outcome   `json:"outcome"`
	Reason  string    `json:"reason,omitempty"`
	// Slot is the first that it stands for, or zero for a RunNow.
	Slot time.Time `json:"slot,omitzero"`
	// Missed is the number of slots that it catches up on.
	Missed  int    `json:"missed,omitempty"`
	Session string `json:"session,omitempty"`
	// Launching says that it is decided, and its session may not exist yet.
	Launching bool `json:"launching,omitempty"`
	// Finished is when its turn was seen to have ended well.
	Finished time.Time `json:"finished,omitzero"`
	// Said is the start of the message with which it finished.
	Said string `json:"said,omitempty"`
}

// Record is all that is kept of a job. One that was published is never modified.
type Record struct {
	Plan
	// Runs are oldest first.
	Runs        []Run     `json:"runs,omitempty"`
	LastSuccess time.Time `json:"last_success,omitzero"`
}

// Current returns the newest run that has a session, or the zero Run.
func (r Record) Current() Run {
	for _, run := range slices.Backward(r.Runs) {
		if run.Session != "" {
			return run
		}
	}
	return Run{}
}

// with adds a run. The current one outlasts any number of skips, as it is their reason.
func (r Record) with(run Run) Record {
	current := r.Current().Session
	r.Runs = append(slices.Clone(r.Runs), run)
	if len(r.Runs) > MaxRuns {
		oldest := 0
		if current != "" && r.Runs[0].Session == current {
			oldest = 1
		}
		r.Runs = slices.Delete(r.Runs, oldest, oldest+1)
	}
	return r
}

// withRunReplaced replaces the run that has a session.
func (r Record) withRunReplaced(session string, run Run) Record {
	if i := slices.IndexFunc(r.Runs, func(other Run) bool { return other.Session == session }); i >= 0 {
		r.Runs = slices.Clone(r.Runs)
		r.Runs[i] = run
	}
	if run.Finished.After(r.LastSuccess) {
		r.LastSuccess = run.Finished
	}
	return r
}

// Phase is how far a session has come with the prompt that it was started with.
type Phase int

// The phases.
const (
	Gone Phase = iota
	// Starting is also that of a session which is being restored.
	Starting
	Working
	Waiting
	// Limited goes on by itself when a usage limit resets.
	Limited
	Done
	Broken
	// Unknown is that of a session which may be running, while the list of them cannot be read.
	Unknown
)

// SessionState is all that the scheduler knows of a session.
type SessionState struct {
	Phase Phase
	// Cause says why it is Broken.
	Cause string
	// Said is its last message, once it is Done.
	Said string
	// Used says that the user has typed in it.
	Used bool
	// HasShell says that it has a shell or a command running, which closing it would end.
	HasShell bool
}

// skipReason returns why no new run may start beside the session, if none may.
func (s SessionState) skipReason() string {
	switch s.Phase {
	case Starting:
		return "the last run is still starting"
	case Working:
		return "the last run is still working"
	case Waiting:
		return "the last run still waits for you"
	case Limited:
		return "the last run waits for a usage limit to reset"
	case Unknown:
		return "the last run may still be working, as the list of sessions cannot be read"
	}
	return ""
}

func (s SessionState) replaceable() bool {
	return (s.Phase == Done || s.Phase == Broken) && !s.Used && !s.HasShell
}

// updatedFrom returns the run, updated from its session's state. A failure is cleared if
// the session recovers without the user's help.
func (run Run) updatedFrom(s SessionState, now Clock) Run {
	if run.Launching || !run.Finished.IsZero() || run.Outcome == Failed && s.Used {
		return run
	}
	switch {
	case s.Phase == Done:
		run.Outcome, run.Reason, run.Finished, run.Said = Started, "", now(), plain.Line(s.Said, maxSaid)
	case s.Phase == Working:
		run.Outcome, run.Reason = Started, ""
	case run.Outcome == Failed:
	case s.Phase == Broken:
		run.Outcome, run.Reason = Failed, s.Cause
	case s.Phase == Gone:
		run.Outcome, run.Reason = Failed, "its session was closed before it finished"
	}
	return run
}

// unlaunched returns the run as one that never got its session.
func (run Run) unlaunched(reason string) Run {
	run.Outcome, run.Reason, run.Session, run.Launching = Failed, reason, "", false
	return run
}
