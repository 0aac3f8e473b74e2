package sessions

// CanContinue reports whether its turn was cut off, and no prompt is on its way to take that up.
func (s Session) CanContinue() bool {
	return s.CutOff && s.Can().Prompt && s.Can().Resume && !s.Preparing && len(s.Queue) == 0
}

// DismissCutOff forgets that a session's turn was cut off.
func (m *Manager) DismissCutOff(id ID) error {
	return m.edit(id, func(e *entry) {
		if e.record.resumes() {
			e.record.CutOff, e.restoring.cutOff = false, false
		}
	})
}
