package palette

import (
	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/feature/evidence"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/status"
	"perch/ui/kit"
	"perch/ui/present"
)

// SessionCommands are what a session's table leads to. Each returns at once.
type SessionCommands interface {
	// Call makes a call that needs no question first, and shows an error under the heading failure.
	Call(action api.Action[sessions.ID], id sessions.ID, failure string)
	OpenWindow(sessions.ID)
	OpenShell(sessions.ID)
	Run(sessions.ID)
	ShowChanges(sessions.ID, git.Since)
	ShowHistory(sessions.ID)
	CopyPath(sessions.ID)
	OpenLink(id sessions.ID, link string)
	TakeStep(sessions.ID, service.Step)
	Restart(sessions.ID)
	Close(id sessions.ID, answered func())
}

// portRows keeps a menu on the screen when a test suite opens dozens of ports.
const portRows = 6

// SessionTable returns a session's commands, for the tile's menu, the terminal's menu and the palette alike.
func SessionTable(state *service.State, do SessionCommands, id sessions.ID) kit.Commands {
	s, listed := sessions.ByID(state.Sessions.Get(), id)
	stats := state.Stats.Get()[id]
	w, _ := state.Membership.Get().Of(string(id))
	restart := kit.Command{Label: "Restart session", Disabled: !s.Status.Ended && !present.WantsRestart(state.Notes.Get()[id]), Run: func() { do.Restart(id) }}
	if s.Status.Ended {
		restart.Chords = kit.On(fyne.KeyR)
	}
	if s.Status.State == status.Asleep {
		restart.Label = "Wake"
	}
	if s.Preparing {
		restart.Label = "Retry"
	}
	var table kit.Commands
	for _, port := range stats.Ports[:min(len(stats.Ports), portRows)] {
		table = append(table, kit.Command{Label: "Open " + present.PortHost(port), Run: func() { do.OpenLink(id, present.PortURL(port)) }})
	}
	table = append(table, kit.Commands{
		{Label: "Open in its own window", Chords: kit.On(WindowKey), Run: func() { do.OpenWindow(id) }},
		{Label: "Open a shell", BeginsGroup: true, Chords: kit.On(ShellKey), Run: func() { do.OpenShell(id) }},
		runOrStop(state, do, id),
		{Label: "Run the check", Disabled: w.Commands.Check == "", Run: func() { do.Call(api.StartCheck, id, "The check could not be run") }},
		{
			Label: "Send the failed check", Disabled: stats.Check.State != evidence.Failed || !s.Can().Prompt,
			Run: func() { do.Call(api.SendCheckFailure, id, "The check's output could not be sent") },
		},
		{Label: "Show changes", Chords: kit.On(ChangesKey), Disabled: stats.Branch == "", Run: func() { do.ShowChanges(id, present.ChangesSince(stats)) }},
		{Label: "Show history", Chords: kit.On(HistoryKey), Disabled: !service.HasHistory(s), Run: func() { do.ShowHistory(id) }},
		{Label: "Open in editor", BeginsGroup: true, Chords: kit.On(EditorKey), Run: func() { do.Call(api.OpenInEditor, id, "The editor could not be opened") }},
		{Label: "Open folder", Run: func() { do.Call(api.OpenFolder, id, "The folder could not be opened") }},
		{Label: "Copy path", Run: func() { do.CopyPath(id) }},
	}...)
	possible := state.Progress(id).Possible
	for i, step := range service.Steps() {
		table = append(table, kit.Command{Label: present.StepName(step), BeginsGroup: i == 0, Disabled: !possible[step], Run: func() { do.TakeStep(id, step) }})
	}
	table = append(table, kit.Commands{
		{Label: "Continue its turn", BeginsGroup: true, Disabled: !s.CanContinue(), Run: func() { do.Call(api.Continue, id, "The turn could not be continued") }},
		{Label: "Mark unread", Disabled: !s.CanMarkUnread(), Run: func() { do.Call(api.MarkUnread, id, "The session could not be marked unread") }},
		{Label: "Put session to sleep", Disabled: !s.CanSleep(), Run: func() { do.Call(api.Sleep, id, "The session could not be put to sleep") }},
		restart,
		{Label: "Start anyway", Disabled: !s.Preparing || s.Unplaced, Run: func() { do.Call(api.SkipSetup, id, "The session could not be started") }},
		{Label: "Close session", Chords: kit.On(CloseKey), Run: func() { do.Close(id, nil) }},
	}...)
	for i := range table {
		table[i].Detail, table[i].Disabled = s.Name, table[i].Disabled || !listed
	}
	return table
}

func runOrStop(state *service.State, do SessionCommands, id sessions.ID) kit.Command {
	if run, found := state.Child(id, sessions.RoleRun); found && !run.Status.Ended {
		return kit.Command{Label: "Stop the run command", Chords: kit.On(RunKey), Run: func() { do.Call(api.StopRun, id, "The run command could not be stopped") }}
	}
	w, _ := state.Membership.Get().Of(string(id))
	return kit.Command{Label: "Run", Chords: kit.On(RunKey), Disabled: w.Commands.Run == "", Run: func() { do.Run(id) }}
}
