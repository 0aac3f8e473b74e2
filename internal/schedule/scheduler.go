// Package schedule runs jobs at times of the local clock, on a machine that sleeps, travels and is switched off.
//
//   - Slots that were missed get one run between them. A new or changed rule has no past slots.
//   - A run never starts beside one that is unfinished, and replaces a finished one that the user left alone.
//   - Every slot has an outcome, which is on disk before its session is launched.
package schedule

import (
	"context"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"perch/internal/latest"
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
	// Standing does no I/O.
	Standing(session string) Standing
	// Retire closes a session so that it can be reopened.
	Retire(ctx context.Context, session string)
}

// Book is the jobs' records. One that was published is never modified.
type Book struct {
	Records map[Job]Record `json:"records"`
	// Rules are those in force.
	Rules map[Job]Rule `json:"-"`
	// Zone is the local one, as it was last read.
	Zone *time.Location `json:"-"`
}

// Scheduler is safe for concurrent use.
type Scheduler struct {
	now       Clock
	runner    Runner
	book      latest.Value[Book]
	saveError latest.Value[error]
	observed  latest.Value[struct{}]

	saving sync.Mutex // keeps changes in order; readers never take it
	file   persist.File[Book]
}

// New returns a Scheduler with no jobs.
func New(home persist.Home, now Clock) *Scheduler {
	return &Scheduler{now: now, file: persist.File[Book]{Path: filepath.Join(home.State, "schedules.json"), Version: 1}}
}

// Book is the newest state of every job.
func (s *Scheduler) Book() latest.Reader[Book] { return &s.book }

// SaveError is why the records could not be saved last time, or nil.
func (s *Scheduler) SaveError() latest.Reader[error] { return &s.saveError }

// Now is the time in the zone that the machine is in at present, which it may read from disk.
func (s *Scheduler) Now() time.Time { return s.now() }

// Open comes before all else, once the runner knows its sessions. It starts and saves
// nothing. The error is for the user to hear; the Scheduler works regardless.
func (s *Scheduler) Open(runner Runner) error {
	s.runner = runner
	book, err := s.file.Load()
	for job, record := range book.Records {
		if run := record.Current(); run.Launching {
			settled := run
			if settled.Launching = false; runner.Standing(run.Session).Phase == Gone {
				settled = run.unlaunched("Perch ended before its session started")
			}
			book.Records[job] = record.amended(run.Session, settled)
		}
	}
	book.Zone = s.now().Location()
	s.book.Set(book)
	return err
}

// SetRules puts in force the rules that current returns. It is called in turn with other changes, so
// that the newest rules win. A job whose rule is new or has changed begins at its next slot.
func (s *Scheduler) SetRules(current func() map[Job]Rule) {
	now := s.Now()
	s.change(func(book *Book) (changed bool) {
		book.Rules, book.Zone = current(), now.Location()
		for job, rule := range book.Rules {
			if record := book.Records[job]; record.Rule != rule.String() {
				record.Plan = record.from(rule, now)
				book.Records[job], changed = record, true
			}
		}
		return changed
	})
}

// Forget drops the history of a job that has no rule any more.
func (s *Scheduler) Forget(job Job) {
	s.change(func(book *Book) bool {
		_, known := book.Records[job]
		delete(book.Records, job)
		return known
	})
}

// change publishes what edit makes of a copy of the book, and saves it first if edit says that the records changed.
// It takes effect even if it cannot be saved, or a full disk would have one slot tried for ever.
func (s *Scheduler) change(edit func(*Book) (changed bool)) (saved bool) {
	s.saving.Lock()
	defer s.saving.Unlock()
	book := s.book.Get()
	records := make(map[Job]Record, len(book.Records)+1)
	maps.Copy(records, book.Records)
	book.Records = records
	if edit(&book) {
		err := s.file.Save(book)
		s.saveError.Set(err)
		saved = err == nil
	}
	s.book.Set(book)
	return saved
}

// amend replaces the run that has a session, unless its job has been forgotten.
func (s *Scheduler) amend(job Job, session string, run Run) {
	s.change(func(book *Book) bool {
		record, known := book.Records[job]
		if known {
			book.Records[job] = record.amended(session, run)
		}
		return known
	})
}
