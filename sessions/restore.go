package sessions

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"perch/internal/base/plain"
	"perch/sessions/keeper"
	"perch/sessions/status"
)

const (
	// stagger spaces out restored sessions, each of which takes a core for a moment.
	stagger = 300 * time.Millisecond
	// reattachWait keeps one stopped keeper from holding up the app's start.
	reattachWait = 2 * time.Second
	checkEvery   = 3 * time.Second
	retryEvery   = time.Second
)

// Open loads the saved sessions and rejoins those whose keepers still run. The rest wait for
// Restore. The error is a warning for the user; a list that cannot be read is the ReadError.
func (m *Manager) Open() error {
	entries, closed, warning := m.loadEntries()
	rejoining := map[*entry]<-chan struct{}{}
	for _, e := range entries {
		if e.address.Alive() && (e.record.Intent == intentAsleep || e.record.Intent == intentPreparing) { // the app died stopping it
			m.stop(e)
		}
		if e.address.Alive() {
			rejoining[e] = m.watch(e)
		} else {
			m.loadEnded(e)
		}
		e.lifecycle.Unlock()
	}
	timeout, cancel := context.WithTimeout(context.Background(), reattachWait)
	defer cancel()
	for e, heard := range rejoining {
		m.await(timeout, e, heard)
	}

	for _, r := range closed { // the app may have died in the middle of closing one
		if e := m.newEntry(r); e.address.Alive() || r.Parent != "" {
			m.closing.RLock()
			go func() {
				defer m.closing.RUnlock()
				_ = m.discard(e) // leftover files do no harm
			}()
		}
	}
	return warning
}

// loadEntries puts the saved sessions ahead of any that were started while they could not be read.
// It returns the new entries with their lifecycles locked.
func (m *Manager) loadEntries() (entries []*entry, closed []record, warning error) {
	m.saving.Lock()
	defer m.saving.Unlock()
	found, warning := m.load()
	seen := map[ID]bool{}
	isNew := func(r record) bool {
		repeated := seen[r.ID] || m.has(r.ID)
		seen[r.ID] = true
		return !repeated
	}
	for _, r := range found.Sessions {
		if m.marked(r.ID, finishedMark) {
			r.Intent = intentExited
		}
		switch {
		case !isNew(r):
		case m.marked(r.ID, closedMark), r.Parent != "" && !slices.ContainsFunc(entries, func(e *entry) bool { return e.record.ID == r.Parent }):
			closed = append(closed, r)
		default:
			e := m.newEntry(r)
			e.lifecycle.Lock()
			entries = append(entries, e)
		}
	}
	for _, r := range found.Closed {
		if isNew(r) {
			closed = append(closed, r)
		}
	}
	if len(entries)+len(closed) > 0 {
		m.change(func() {
			m.entries = slices.Concat(entries, m.entries)
			m.setClosed(slices.Concat(m.closed, closed))
		})
	}
	m.unknown.Set(m.stillUnknown) // only now, or what belongs to those sessions would be pruned
	return entries, closed, warning
}

// loadEnded takes in how a session with no keeper ended, perhaps while the app was away.
func (m *Manager) loadEnded(e *entry) {
	last, recorded := e.address.LastState()
	var left keeper.Leftover
	if recorded {
		m.observe(e, last)
		left = e.address.Leftover()
	}
	restoresAsleep := m.restoresAsleep(e, last)
	m.change(func() {
		r := &e.record
		e.state.Status.AlertID = 0 // old news
		if restoresAsleep {
			r.Intent = intentAsleep
		}
		if r.Intent == intentRunning && !r.resumes() && !r.Rerun {
			r.Intent, r.CutOff = intentExited, r.Failure == ""
			e.restoring.cutOff = r.CutOff
		}
		switch {
		case r.Intent == intentRunning:
			e.state, e.due = starting(), true
			e.restoring = restoring{stage: pending, cutOff: r.resumes() && (last.CutOff || !recorded && r.InTurn)}
			r.CutOff = r.CutOff || e.restoring.cutOff
			r.Unread = r.Unread || r.resumes() && !recorded && r.Finished
			if last.CutOff {
				r.Since = last.Status.Since
			}
			r.Since = cmp.Or(left.RestingSince, r.Since)
		case r.Intent == intentPreparing:
			e.state = r.preparing()
		case r.Intent == intentAsleep:
			last.Status.Tail = cmp.Or(left.Unseen, plain.Line(plain.FirstLine(last.Status.Turn.Message), status.MaxTail))
			e.state = keeper.State{Status: asleep(last.Status, cmp.Or(r.Since, time.Now()))}
		case !r.resumes() && r.Failure != "":
			e.state = failure(r.Failure)
			e.state.Status.AlertID = 0
		case !r.resumes() && r.CutOff:
			e.state = keeper.State{Status: exited("cut off before it finished; Restart runs it again")}
			e.state.Status.Since = cmp.Or(last.Status.Since, e.state.Status.Since)
		case !recorded:
			e.state = keeper.State{Status: exited("")}
		}
	})
	m.showSavedQueue(e)
}

func exited(tail string) status.Snapshot {
	return status.Snapshot{State: status.Exited, Since: time.Now(), Tail: tail, Ended: true}
}

// Maintain notices stopped sessions, puts idle ones to sleep, and tries again to read or save the list for as long as that fails, until ctx ends.
func (m *Manager) Maintain(ctx context.Context) {
	for {
		interval := checkEvery
		if m.Unknown() != nil || m.saveError.Get() != nil {
			interval = retryEvery
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
		m.markStopped()
		m.sleepIdle(ctx)
		unknown := m.Unknown() != nil
		if unknown {
			m.reopenList(ctx)
		}
		if unknown || m.saveError.Get() != nil {
			_ = m.save() // SaveError has it
		}
	}
}

func (m *Manager) reopenList(ctx context.Context) {
	if m.isQuitting() {
		return
	}
	if err := m.Open(); err != nil {
		m.config.Log.Warn("session list was damaged", "error", err)
	}
	m.Restore(ctx)
}

// Restore starts the sessions that Open found not running. They begin one after
// another, but none waits for another's shell.
func (m *Manager) Restore(ctx context.Context) {
	var launching sync.WaitGroup
	defer launching.Wait()
	for _, s := range m.all() {
		if s.Keeper != 0 || s.Status.State != status.Starting || s.Preparing {
			continue
		}
		launching.Go(func() {
			_ = m.withSession(s.ID, func(e *entry) error { // it may have been closed meanwhile
				if e.due {
					m.stop(e) // a keeper that was killed has left its processes behind
					m.launch(e, m.environment(e))
				}
				return nil
			})
		})
		if !s.Can().Resume { // it has no conversation to load
			continue
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(stagger):
		}
	}
}
