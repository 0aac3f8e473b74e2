package app

import (
	"context"
	"sync"
	"time"

	"perch/internal/actions"
	"perch/internal/latest"
	"perch/sessions/launch"
)

// watchForProblems keeps the app's problems up to date until ctx ends.
func (p parts) watchForProblems(ctx context.Context, background *sync.WaitGroup, a *actions.Actions) {
	relay := func(topic string, fault latest.Reader[error], fix string) {
		background.Go(func() {
			for err := range fault.Watch(ctx) {
				a.Report(topic, err, fix)
			}
		})
	}
	relay("settings", p.settings.Fault(), "Mend or remove the file. Until then, changes to settings are not saved.")
	relay("saving", p.sessions.SaveError(), "Sessions keep running, but changes to the list are not saved until this is mended.")
	relay("schedules", p.scheduler.SaveError(), "No scheduled run starts until this is mended.")

	background.Go(func() {
		if err := p.settings.Watch(ctx); err != nil {
			p.log.Warn("settings are read only at start", "error", err)
		}
	})
	background.Go(func() {
		env, err := p.login()
		a.Report("login shell", err, "Sessions get Perch's own environment instead. Mend the shell's start-up files, then start Perch again.")
		for ctx.Err() == nil { // so that the notice goes once the user has followed it
			_, err := env.Claude()
			if a.Report("claude", err, launch.InstallAdvice); err == nil {
				return
			}
			select {
			case <-ctx.Done():
			case <-time.After(3 * time.Second):
			}
		}
	})
}
