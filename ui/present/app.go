package present

import (
	"fmt"

	"perch/internal/feature/update"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/planlimit"
)

const closedInMenu = 3

// App is the state of Perch itself, as the sidebar and the tray show it.
type App struct {
	DoNotDisturb, Pill, StartAtLogin bool
	// Closed are the sessions that can be reopened, the last closed first.
	Closed     []sessions.Session
	Receipt    sessions.Receipt
	Update     update.State
	PlanLimits planlimit.Windows
	Outside    []service.OutsideSession
}

// AppCommands are what both the sidebar's menu and the tray's ask of Perch itself. Each returns at once.
type AppCommands interface {
	Reopen(sessions.ID)
	SetDoNotDisturb(on bool)
	SetStartAtLogin(on bool)
	// CheckForUpdate tells the user what it finds.
	CheckForUpdate()
	InstallUpdate()
	ShowHub()
	ShowPalette()
	ShowSettings()
}

// Command is a line of a menu, or a button.
type Command struct {
	Label string
	// Switch says that the command turns something on and off, and On is its current value.
	Switch, On bool
	// Run is nil for a line that can only be read.
	Run func()
}

// Reopenings offers the sessions that were closed last.
func (a App) Reopenings(do AppCommands) (commands []Command) {
	for _, s := range a.Closed[:min(len(a.Closed), closedInMenu)] {
		commands = append(commands, Command{Label: "Reopen " + quoted(s), Run: func() { do.Reopen(s.ID) }})
	}
	return commands
}

// Commands offers Perch's switches, and the next step in updating it.
func (a App) Commands(do AppCommands) []Command {
	return []Command{
		{"Do not disturb", true, a.DoNotDisturb, func() { do.SetDoNotDisturb(!a.DoNotDisturb) }},
		{"Start at login", true, a.StartAtLogin, func() { do.SetStartAtLogin(!a.StartAtLogin) }},
		updateCommand(a.Update, do),
	}
}

func updateCommand(u update.State, do AppCommands) Command {
	switch {
	case u.Phase == update.Checking:
		return Command{Label: "Checking for updates…"}
	case u.Phase == update.Downloading:
		return Command{Label: fmt.Sprintf("Downloading %s… %d%%", u.Version, u.Percent)}
	case u.Phase == update.Restarting:
		return Command{Label: "Restarting…"}
	case u.CanInstall() && u.Phase == update.Failed:
		return Command{Label: "Update to " + u.Version + " failed: retry", Run: do.InstallUpdate}
	case u.CanInstall():
		return Command{Label: "Update to " + u.Version, Run: do.InstallUpdate}
	case u.Version != "":
		return Command{Label: "How to get version " + u.Version + "…", Run: do.CheckForUpdate}
	}
	return Command{Label: "Check for updates", Run: do.CheckForUpdate}
}

func quoted(s sessions.Session) string { return "“" + ShortName(s) + "”" }
