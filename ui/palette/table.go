// Package palette holds the one table of commands, which gives every window its
// shortcuts, and the palette that searches it. It is for the UI thread only.
package palette

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/search"
	"perch/ui/kit"
	"perch/ui/present"
)

// The keys of the shortcuts that other windows name or take over.
const (
	OpenKey     = fyne.KeyP
	NewKey      = fyne.KeyN
	HubKey      = fyne.KeyO
	ShellKey    = fyne.KeyT
	RunKey      = fyne.KeyX
	WindowKey   = fyne.KeyM
	CloseKey    = fyne.KeyD
	SettingsKey = fyne.KeyComma
	CardKey     = fyne.KeyI
	EditorKey   = fyne.KeyY // IBus takes E for its emoji picker
	ChangesKey  = fyne.KeyL
	HistoryKey  = fyne.KeyH
	WaitingKey  = fyne.KeyJ
)

// numbered is how many sessions have a digit.
const numbered = 9

// Commands are what the table leads to. Each returns at once.
type Commands interface {
	present.AppCommands
	Open(sessions.ID)
	ShowHistory(sessions.ID)
	ShowHit(search.Hit)
	NewSession()
	NewSessionIn(workspace.ID)
	AddWorkspace()
	EditWorkspace(workspace.ID)
	ShowWorktrees(workspace.ID)
	RemoveWorkspace(workspace.ID)
	ShowHub()
	ShowSidebar()
	ShowSettings()
	ShowPill(on bool)
	SignIn()
	Quit()
}

// Origin is the window in which commands are given. The zero Origin is none.
type Origin struct {
	// Canvas is where the palette appears.
	Canvas fyne.Canvas
	// Workspace is the one that the window shows, if any.
	Workspace workspace.ID
	// Session is the one that commands act on, if any.
	Session sessions.ID
	// Numbered are the sessions that the digits lead to. Nil stands for all.
	Numbered []sessions.ID
	// Show goes to a session. Without it, the session opens as from the sidebar.
	Show func(sessions.ID)
	// Own are the window's commands. Each replaces any that has its shortcut or its label.
	Own kit.Commands
}

// Palette makes the table, and shows it on request.
type Palette struct {
	App   fyne.App
	State *service.State
	// Machine is where conversations are searched.
	Machine  *api.Client
	Commands Commands
	Perch    latest.Reader[present.App]
	// SessionTable returns the commands of one session.
	SessionTable func(sessions.ID) kit.Commands
	// Features each return more commands for every window.
	Features []func(Origin) kit.Commands
	// Home is the user's folder, which is written as ~.
	Home string

	ownWindow fyne.Window // holds the palette while no other window does
}

// Table returns every command for the current state: the sessions, the window's own, and then Perch's.
func (p *Palette) Table(from Origin) kit.Commands {
	if from.Show == nil {
		from.Show = p.Commands.Open
	}
	list := present.Workspaces{List: p.State.Workspaces.Get(), Of: p.State.Membership.Get().Of}.Sorted(p.State.Sessions.Get())
	shared := slices.Concat(p.sessionCommands(from, list), p.SessionTable(from.Session), p.workspaceCommands(), p.appCommands(from), p.closedHistories())
	for _, feature := range p.Features {
		shared = append(shared, feature(from)...)
	}
	return slices.Concat(p.destinations(from, list), from.Own, shared.Without(from.Own))
}

// destinations has a command for each session. Spare digits do nothing, rather than reach a terminal.
func (p *Palette) destinations(from Origin, list []sessions.Session) (table kit.Commands) {
	order := from.Numbered
	if order == nil {
		for _, s := range list {
			order = append(order, s.ID)
		}
	}
	digit := func(i int) fyne.KeyName { return fyne.KeyName(strconv.Itoa(i + 1)) }
	for _, s := range list {
		c := p.destination(from, s)
		if i := slices.Index(order, s.ID); i >= 0 && i < numbered {
			c.Chords = kit.On(digit(i))
		}
		table = append(table, c)
	}
	for i := len(order); i < numbered; i++ {
		table = append(table, kit.Command{Chords: kit.On(digit(i)), Disabled: true})
	}
	return table
}

func (p *Palette) destination(from Origin, s sessions.Session) kit.Command {
	place := present.SessionFolder(s, p.Home)
	if w, in := p.State.Membership.Get().Of(string(s.ID)); in {
		place = w.Name
	}
	tone := present.SessionTone(s)
	return kit.Command{
		Label: s.Name, Detail: present.Describe(s.Status) + " · " + place,
		Shape: kit.ToneShape(tone), Ink: kit.ToneColor(tone), Run: func() { from.Show(s.ID) },
	}
}

func (p *Palette) sessionCommands(from Origin, list []sessions.Session) kit.Commands {
	do := p.Commands
	next := present.NextWaiting(list, from.Session)
	return kit.Commands{
		{Label: "New session…", Chords: kit.On(NewKey), Run: do.NewSession},
		{Label: "Next waiting session", Chords: kit.On(WaitingKey), Disabled: next == "", Run: func() { from.Show(next) }},
	}
}

func (p *Palette) workspaceCommands() kit.Commands {
	do := p.Commands
	table := kit.Commands{{Label: "Add workspace…", Run: do.AddWorkspace}, {Label: "All worktrees…", Run: func() { do.ShowWorktrees("") }}}
	for _, w := range p.State.Workspaces.Get() {
		table = append(table,
			kit.Command{Label: "New session in " + w.Name + "…", Run: func() { do.NewSessionIn(w.ID) }},
			kit.Command{Label: "Edit workspace " + w.Name + "…", Run: func() { do.EditWorkspace(w.ID) }},
			kit.Command{Label: "Worktrees of " + w.Name + "…", Run: func() { do.ShowWorktrees(w.ID) }},
			kit.Command{Label: "Remove workspace " + w.Name + "…", Run: func() { do.RemoveWorkspace(w.ID) }},
		)
	}
	return table
}

func (p *Palette) appCommands(from Origin) kit.Commands {
	do, perch := p.Commands, p.Perch.Get()
	table := kit.Commands{
		{Label: paletteLabel, Chords: kit.On(OpenKey), Run: func() { p.Show(from) }},
		{Label: "Show the hub", Chords: kit.On(HubKey), Run: do.ShowHub},
		{Label: "Show the sidebar", Chords: kit.On(fyne.KeyS), Run: do.ShowSidebar},
		{Label: "Settings…", Chords: kit.On(SettingsKey), Run: do.ShowSettings},
		{Label: "Sign in to sites in the browser", Run: do.SignIn},
	}
	pill := present.Command{Label: "Show the pill", Switch: true, On: perch.Pill, Run: func() { do.ShowPill(!perch.Pill) }}
	for _, c := range slices.Concat(perch.Reopenings(do), []present.Command{pill}, perch.Commands(do)) {
		command := kit.Command{Label: c.Label, Run: c.Run, Disabled: c.Run == nil}
		if c.Switch && c.On {
			command.Detail = "turn off"
		} else if c.Switch {
			command.Detail = "turn on"
		}
		table = append(table, command)
	}
	return append(table, kit.Command{Label: "Quit Perch", Run: do.Quit})
}
