package sessions

import (
	"fmt"
	"path/filepath"

	"perch/persist"
)

// Restart says what to change as a session starts again. The zero Restart changes nothing.
type Restart struct {
	// Fresh begins a new conversation.
	Fresh bool `json:"fresh,omitempty"`
	// Dir is where its folder has moved to.
	Dir string `json:"dir,omitempty"`
}

func (how Restart) apply(r *record) {
	if how.Dir != "" {
		r.relocate(r.Dir, filepath.Clean(how.Dir))
	}
	if how.Fresh && r.resumes() {
		r.Args = r.agent().WithoutConversation(r.Args)
		r.changeConversation("")
		r.CutOff = false
	}
}

// Restart ends a session's processes if it has any, and starts it again with its conversation.
// One that runs is left alone if it could not start again.
func (m *Manager) Restart(id ID, how Restart) error { return m.restart(id, how, intentRunning) }

func (m *Manager) restart(id ID, how Restart, next intent) error {
	if how.Dir != "" {
		if err := persist.CheckFolder(how.Dir); err != nil {
			return err
		}
	}
	return m.withSession(id, func(e *entry) error { return m.relaunchAs(e, how, next) })
}

// Wake launches a session that is asleep or waits its turn to be restored, and does nothing to any other.
func (m *Manager) Wake(id ID) error {
	return m.withSession(id, func(e *entry) error {
		if r, _ := m.read(e); r.Intent == intentAsleep || e.due {
			return m.relaunch(e, Restart{})
		}
		return nil
	})
}

func (m *Manager) relaunch(e *entry, how Restart) error { return m.relaunchAs(e, how, intentRunning) }

// relaunchAs stops short of the launch if next is intentPreparing.
func (m *Manager) relaunchAs(e *entry, how Restart, next intent) error {
	m.followMove(e)
	r, state := m.read(e)
	how.apply(&r)
	env := m.environmentIn(e, r.Dir)
	if state.Keeper != 0 && !state.Status.Ended {
		if _, err := m.checkLaunch(r, env); err != nil {
			return fmt.Errorf("it was left running, as it could not start again: %w", err)
		}
	}
	if err := m.saveIntent(e, next); err != nil {
		return fmt.Errorf("it was not started again, as nothing can be saved: %w", err)
	}
	m.stop(e)
	if how.Fresh {
		if err := e.address.ForgetAllButQueue(); err != nil { // or its last turn would show as the new conversation's
			m.config.Log.Warn("last screen not removed", "session", r.ID, "error", err)
		}
	}
	m.change(func() {
		if how.Dir != "" {
			m.relocateFamily(e, how.Dir)
		}
		how.apply(&e.record)
		e.record.Intent, e.record.CutOff, e.state = next, e.record.CutOff && e.record.resumes(), starting()
		e.record.Failure, e.missing = "", ""
	})
	unsaved := m.save()
	if next == intentPreparing {
		e.due = false
		m.showSavedQueue(e)
	} else {
		m.launch(e, env)
	}
	return notSaved("it was started again", unsaved)
}

// saveIntent changes nothing unless it can be saved.
func (m *Manager) saveIntent(e *entry, now intent) error {
	var before intent
	m.change(func() { before, e.record.Intent = e.record.Intent, now })
	err := m.save()
	if err != nil {
		m.change(func() { e.record.Intent = before })
	}
	return err
}
