package dialog

import (
	"testing"
	"time"

	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/service"
)

// fakeMachine lists real folders, and suggests commands from their files.
func fakeMachine() *api.Client {
	m := api.Unconnected()
	api.ListFolder.Handle(m, new(service.Folders).List)
	api.SuggestCommands.Handle(m, new(service.Folders).SuggestCommands)
	return m
}

func atOnce(work func() func()) { work()() }

func newEditor(t *testing.T, home string) *WorkspaceEditor {
	editor := NewWorkspaceEditor(test.NewTempApp(t), home, fakeMachine())
	editor.async, editor.browser.async, editor.after = atOnce, atOnce, func(_ time.Duration, f func()) func() {
		f()
		return func() {}
	}
	return editor
}
