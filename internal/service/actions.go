// Package service holds each thing that a user can do, written once. Windows and
// the command line both call it, and decide nothing themselves.
//
// Its methods may do I/O unless they say otherwise, so none belongs on the UI thread.
package service

import (
	"errors"

	"perch/internal/base/latest"
	"perch/internal/feature/autostart"
	"perch/internal/feature/board"
	"perch/internal/feature/browser"
	"perch/internal/feature/drafts"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/placement"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/launch"
)

// Config is what the actions act on.
type Config struct {
	Home       persist.Home
	Sessions   *sessions.Manager
	Settings   *settings.Store
	Placements *placement.Store
	Pulls      *pullowner.Store
	// Env returns the user's environment. It may wait for the login shell.
	Env func() launch.Env
	// Headless says that there are no windows to raise.
	Headless bool
	// Stop ends the app.
	Stop func()

	Browser *browser.Browser
	// OpenElsewhere opens a file in the system's own choice of program.
	OpenElsewhere func(path string) error

	Updates   Updates
	Autostart autostart.Entry

	Workspaces *workspace.Store
	Worktrees  *worktree.Store
	Identities *Identities
	// Dependents has a function for each other feature that keeps something by workspace.
	Dependents []func(workspace.ID) []Dependent

	Boards    *board.Store
	Drafts    *drafts.Store
	Prompts   *prompts.Store
	Scheduler *schedule.Scheduler
}

// Actions is safe for concurrent use.
type Actions struct {
	config   Config
	sessions *sessions.Manager
	problems problems
	raises   chan sessions.ID
	looking  latest.Value[sessions.ID]
	facts    latest.Value[map[sessions.ID]Facts]
	notes    notes
	offers   offers
	cards    cards
	forge    forgeState
}

// New returns the actions over config.
func New(config Config) *Actions {
	return &Actions{config: config, sessions: config.Sessions, raises: make(chan sessions.ID, 16)}
}

// Settings is the settings in force.
func (a *Actions) Settings() latest.Reader[settings.Settings] { return a.config.Settings.Current() }

// UpdateSettings changes and saves the settings. A file that cannot be saved shows among the Problems.
func (a *Actions) UpdateSettings(change func(*settings.Settings)) error {
	return a.config.Settings.Update(change)
}

// Quit ends every session's processes and then the app. The next launch restores the sessions.
func (a *Actions) Quit() error {
	defer a.config.Stop()
	return a.sessions.Quit()
}

// MakeWay ends a headless app and leaves its sessions running, for an app with windows to rejoin.
func (a *Actions) MakeWay() error {
	if !a.config.Headless {
		return errors.New("the app has windows already")
	}
	a.config.Stop()
	return nil
}
