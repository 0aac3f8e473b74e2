package service

import (
	"context"

	"perch/internal/base/latest"
	"perch/internal/feature/update"
)

// Updates is what the update actions act on.
type Updates struct {
	Updater *update.Updater
	// Restart ends the app but not its sessions, and has the release take over.
	Restart func(*update.Staged) error
	// WindowsUp tells a watching old version that this one can draw.
	WindowsUp func()
}

// Update is whether there is a newer release, and how far installing it has got. It does no I/O.
func (a *Actions) Update() latest.Reader[update.State] { return a.config.Updates.Updater.State() }

// CheckForUpdate looks for a newer release now, whatever the setting says. The outcome shows in Update.
func (a *Actions) CheckForUpdate(ctx context.Context) { a.config.Updates.Updater.Check(ctx) }

// InstallUpdate downloads the newest release and restarts the app as that version, while
// the sessions run on. Progress and failure show in Update, even across the restart.
func (a *Actions) InstallUpdate(ctx context.Context) error {
	return a.config.Updates.Updater.Download(ctx, a.config.Updates.Restart)
}

// WindowsUp says that the windows have started. Without it an update is taken back. It does no I/O.
func (a *Actions) WindowsUp() { a.config.Updates.WindowsUp() }
