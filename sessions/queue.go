package sessions

import "context"

// showSavedQueue lists the prompts that wait in a session with no keeper to tell of them.
func (m *Manager) showSavedQueue(e *entry) {
	queue, _ := e.address.SavedQueue() // its next launch fails with the cause
	m.change(func() {
		if e.state.Keeper == 0 {
			e.state.Queue = queue
		}
	})
}

// CancelSend takes a prompt out of a session's queue, whether or not it runs.
func (m *Manager) CancelSend(ctx context.Context, id ID, queued string) error {
	e, err := m.entry(id)
	if err != nil {
		return err
	}
	defer m.showSavedQueue(e)
	return e.address.CancelSend(ctx, queued)
}
