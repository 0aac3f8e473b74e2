package sessions

import (
	"errors"
	"path/filepath"
	"slices"

	"perch/internal/base/plain"
	"perch/sessions/agent"
	"perch/sessions/keeper"
	"perch/sessions/status"
)

// A session that is Preparing has a tile and a saved prompt, but no keeper, as its folder is not ready.
// Whoever prepares the folder calls Place, Report and then Launch. Nothing else launches it, not even a restore.

// ErrNotPreparing says that a session has been launched meanwhile.
var ErrNotPreparing = errors.New("the session has started already")

// StartPreparing is Start without the launch. With unplaced, the session needs a Place first.
func (m *Manager) StartPreparing(spec Spec, unplaced bool) (ID, error) {
	return m.start(spec, intentPreparing, unplaced)
}

// RestartPreparing is Restart without the launch.
func (m *Manager) RestartPreparing(id ID, how Restart) error {
	return m.restart(id, how, intentPreparing)
}

// ReopenPreparing is Reopen without the launch.
func (m *Manager) ReopenPreparing(id ID) error { return m.reopen(id, intentPreparing) }

func (m *Manager) whilePreparing(id ID, do func(*entry) error) error {
	return m.withSession(id, func(e *entry) error {
		if r, _ := m.read(e); r.Intent != intentPreparing {
			return ErrNotPreparing
		}
		return do(e)
	})
}

// Place gives a session that is Preparing its folder. With a stranger's files there, its agent is kept from their settings.
func (m *Manager) Place(id ID, dir string, foreign bool) error {
	return m.whilePreparing(id, func(e *entry) error {
		m.change(func() {
			r := &e.record
			r.Dir, r.Unplaced = filepath.Clean(dir), false
			if foreign && r.agent().Can().LoadProjectSettings {
				r.Args = r.agent().WithoutProjectSettings(r.Args)
			}
		})
		_ = m.save() // SaveError has it, and a restore would place it again
		return nil
	})
}

// Complete gives a session that is Preparing the label, arguments and first prompt of a spec, where they were not known at its start.
func (m *Manager) Complete(spec Spec) error {
	return m.whilePreparing(spec.ID, func(e *entry) error {
		if err := e.address.SaveFirstPrompt(spec.Prompt); err != nil {
			return err
		}
		m.showSavedQueue(e)
		m.change(func() { e.record.Label, e.record.Args = cleanName(spec.Label), spec.Args })
		return m.save()
	})
}

// Report shows what a session that is Preparing waits for.
func (m *Manager) Report(id ID, step string) error {
	return m.whilePreparing(id, func(e *entry) error {
		m.change(func() { e.state.Status.Tail = plain.Line(step, status.MaxTail) })
		return nil
	})
}

// Fail shows why a session could not be prepared. It is still Preparing, and keeps its prompt.
func (m *Manager) Fail(id ID, cause error) error {
	return m.whilePreparing(id, func(e *entry) error {
		failed := failure(cause.Error()).Status
		m.change(func() { e.record.Failure, e.state.Status = failed.Tail, failed })
		return m.save()
	})
}

// Launch starts a session that was Preparing.
func (m *Manager) Launch(id ID) error {
	return m.whilePreparing(id, func(e *entry) error {
		env := m.environment(e)
		if err := m.saveIntent(e, intentRunning); err != nil {
			return notStarted(err)
		}
		m.change(func() { e.state.Status.Tail = "" })
		m.launch(e, env)
		return nil
	})
}

// Withdraw removes a session that is Preparing, as if it had never been started.
func (m *Manager) Withdraw(id ID) error {
	return m.whilePreparing(id, func(e *entry) error {
		m.change(func() { m.remove(e) })
		if err := m.save(); err != nil {
			return err
		}
		return e.address.Forget()
	})
}

// QueuePrompt saves a prompt for a session that is Preparing, behind those that it has.
func (m *Manager) QueuePrompt(id ID, text string) (agent.Delivery, error) {
	queued := agent.Delivery{Outcome: agent.Waiting, WaitReason: status.NotUp}
	err := m.whilePreparing(id, func(e *entry) error {
		if err := keeper.CheckPrompt(text); err != nil {
			return err
		}
		_, before := m.read(e)
		err := e.address.SaveFirstPrompt(text)
		m.showSavedQueue(e)
		_, after := m.read(e)
		if i := slices.IndexFunc(after.Queue, func(q keeper.Queued) bool { return !slices.Contains(before.Queue, q) }); i >= 0 {
			queued.ID = after.Queue[i].ID
		}
		return err
	})
	if err != nil {
		return agent.Delivery{}, err
	}
	return queued, nil
}

// preparing is the state of a session that is Preparing, as a new app finds it.
func (r record) preparing() keeper.State {
	if r.Failure == "" {
		return starting()
	}
	state := failure(r.Failure)
	state.Status.AlertID = 0 // old news
	return state
}
