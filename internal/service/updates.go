package service

import (
	"context"
	"log/slog"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/feature/settings"
	"perch/internal/feature/update"
)

// Updates finds and installs newer releases.
type Updates struct {
	updater  *update.Updater
	upgrade  func(*update.Staged) error
	settings latest.Reader[settings.Settings]
	log      *slog.Logger
}

// State is whether there is a newer release, and how far installing it has got. It does no I/O.
func (u *Updates) State(context.Context) (update.State, error) { return u.updater.State().Get(), nil }

// Check looks for a newer release now, whatever the setting says.
func (u *Updates) Check(ctx context.Context) (update.State, error) {
	u.updater.Check(ctx)
	return u.State(ctx)
}

// Install downloads the newest release and restarts the app as that version, while the
// sessions keep running. Progress and failure show in the State, even after the restart.
func (u *Updates) Install(ctx context.Context) error { return u.updater.Download(ctx, u.upgrade) }

// checkRegularly checks for releases, as the setting allows, until ctx ends.
func (u *Updates) checkRegularly(ctx context.Context) {
	var enabled latest.Value[bool]
	var checking sync.WaitGroup
	defer checking.Wait()
	checking.Go(func() { u.updater.Run(ctx, &enabled, u.log) })
	for settings := range u.settings.Watch(ctx) {
		if settings.CheckForUpdates != enabled.Get() {
			enabled.Set(settings.CheckForUpdates)
		}
	}
}
