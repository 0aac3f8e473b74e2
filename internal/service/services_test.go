package service

import (
	"log/slog"
	"testing"

	"perch/internal/feature/settings"
	"perch/internal/feature/update"
	"perch/persist"
	"perch/sessions/launch"
)

// newServices returns services on a home of their own, with nothing started.
func newServices(t *testing.T, env launch.Env, openOutside func(string) error) *Services {
	home := persist.HomeAt(t.TempDir())
	return New(Config{
		Home: home, Log: slog.New(slog.DiscardHandler), Settings: settings.NewStore(home), Updater: update.New(update.Origin{}, "test", ""),
		LoginEnv: func() (launch.Env, error) { return env, nil }, OpenOutside: openOutside,
	})
}
