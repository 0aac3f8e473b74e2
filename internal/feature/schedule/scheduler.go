// Package schedule runs jobs at times of the local clock, on a machine that sleeps, travels and is switched off.
//
//   - Slots that were missed get one run between them. A new or changed rule has no past slots.
//   - A run never starts beside one that is unfinished, and replaces a finished one that the user left alone.
//   - Every slot has an outcome, which is on disk before its session is launched.
//   - While the records cannot be read, nothing runs and they are not written.
package schedule

import (
	"context"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"perch/internal/base/latest"
	"perch/persist"
)

// Job names something that is run.
type Job string

// Runner is all that the scheduler knows about sessions.
type Runner interface {
	// NewSession returns an id for Start.
	NewSession() string
	// Start fails only if no session came of it.
	Start(ctx context.Context, job Job, session string) error
	// SessionState does no I/O.
	SessionState(session string) SessionState
	// Close closes a session so that it can be reopened.
	Close(ctx context.Context, session string)
}

// Snapshot is the jobs' records. One that was published is never modified.
type Snapshot struct {
	Records map[Job]Record
	// Rules are those in force.
	Rules map[Job]Rule
	// Zone is the local one, as it was last read.
	Zone *time.Location
}

// saved is the part of a Snapshot that is on disk.
type saved struct {
	Records map[Job]Record `json:"records"`
}

// Scheduler is safe for concurrent use.
type Scheduler struct {
	// HoldFor, if set before Serve, is asked about each job that falls due. It may do I/O.
	HoldFor func(context.Context, Job) Hold

	now      Clock
	runner   Runner
	snapshot latest.Value[Snapshot]
	observed latest.Value[struct{}]

	saving sync.Mutex // keeps changes in order, and guards loaded; readers never take it
	loaded bool       // the snapshot has the saved records; until then it has none
	table  persist.Table[saved]
}

// New returns a Scheduler with no jobs.
func New(home persist.Home, now Clock) *Scheduler {
	s := &Scheduler{now: now}
	s.table.File = persist.File[saved]{Path: filepath.Join(home.State, "schedules.json"), Version: 1}
	return s
}

// Snapshot is the newest state of every job.
func (s *Scheduler) Snapshot() latest.Reader[Snapshot] { return &s.snapshot }

// Files is schedules.json.
func (s *Scheduler) Files() []persist.Watched { return []persist.Watched{file{&s.table, s}} }

// file has the scheduler load its records when they can be read at last.
type file struct {
	*persist.Table[saved]
	scheduler *Scheduler
}

func (f file) Reread() error { return f.scheduler.load() }

// Now is the time in the zone that the machine is in at present, which it may read from disk.
func (s *Scheduler) Now() time.Time { return s.now() }

// Open comes before all else, once the runner knows its sessions. It starts nothing.
// The error is that of the Files; the Scheduler waits until they are reread.
func (s *Scheduler) Open(runner Runner) error {
	s.runner = runner
	s.snapshot.Set(Snapshot{Zone: s.now().Location()})
	return s.load()
}

// load loads the records the first time that they can be read, and saves what is unsaved.
func (s *Scheduler) load() error {
	s.saving.Lock()
	defer s.saving.Unlock()
	if err := s.table.Flush(); err != nil || s.loaded {
		return err
	}
	s.loaded = true
	return s.changeLocked(func(snapshot *Snapshot) bool {
		for job, record := range s.table.Current().Get().Records {
			if run := record.Current(); run.Launching {
				settled := run
				settled.Launching = false
				if s.runner.SessionState(run.Session).Phase == Gone {
					settled = run.unlaunched("Perch ended before its session started")
				}
				record = record.withRunReplaced(run.Session, settled)
			}
			snapshot.Records[job] = record
		}
		return snapshot.plan(s.now())
	})
}

// plan has each job whose rule is new or has changed begin at its next slot.
func (b *Snapshot) plan(now time.Time) (changed bool) {
	for job, rule := range b.Rules {
		if record := b.Records[job]; record.Rule != rule.String() {
			record.Plan = record.from(rule, now)
			b.Records[job], changed = record, true
		}
	}
	return changed
}

// SetRules puts in force the rules that current returns. It is called in turn with other changes, so
// that the newest rules win. A job that is left out keeps its place among its slots.
func (s *Scheduler) SetRules(current func() map[Job]Rule) {
	now := s.Now()
	s.change(func(snapshot *Snapshot) bool {
		snapshot.Rules, snapshot.Zone = current(), now.Location()
		return snapshot.plan(now)
	})
}

// Forget drops the history of a job that has no rule any more.
func (s *Scheduler) Forget(job Job) {
	s.change(func(snapshot *Snapshot) bool {
		_, known := snapshot.Records[job]
		delete(snapshot.Records, job)
		return known
	})
}

// change applies edit to a copy of the snapshot and publishes it. It saves first if
// edit says that the records changed. The change applies even if it cannot be saved;
// otherwise a full disk would retry one slot for ever.
func (s *Scheduler) change(edit func(*Snapshot) (changed bool)) (onDisk bool) {
	s.saving.Lock()
	defer s.saving.Unlock()
	return s.changeLocked(edit) == nil && s.loaded
}

func (s *Scheduler) changeLocked(edit func(*Snapshot) (changed bool)) (err error) {
	snapshot := s.snapshot.Get()
	records := make(map[Job]Record, len(snapshot.Records)+1)
	maps.Copy(records, snapshot.Records)
	snapshot.Records = records
	switch changed := edit(&snapshot); {
	case !s.loaded:
		snapshot.Records = nil
	case changed:
		s.table.Edit(func(saved) saved { return saved{snapshot.Records} })
		err = s.table.Flush()
	}
	s.snapshot.Set(snapshot)
	return err
}

// replaceRun replaces the run that has a session, unless its job has been forgotten.
func (s *Scheduler) replaceRun(job Job, session string, run Run) {
	s.change(func(snapshot *Snapshot) bool {
		record, known := snapshot.Records[job]
		if known {
			snapshot.Records[job] = record.withRunReplaced(session, run)
		}
		return known
	})
}
