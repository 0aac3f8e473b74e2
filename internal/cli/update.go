package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/app"
	"perch/internal/feature/update"
	"perch/internal/service"
	"perch/persist"
)

const progressStep = 50 * time.Millisecond

// updater is the running app, or else this process.
type updater interface {
	check(context.Context) (update.State, error)
	state(context.Context) update.State
	// install returns once the release is in use, or has been rolled back.
	install(context.Context) (version string, err error)
}

func (c *commands) update() *cobra.Command {
	var checkOnly bool
	cmd := &cobra.Command{
		Use: "update", Short: "Install the newest release, while the sessions keep running", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Being killed in a trial would leave an untried version installed.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			u, running, err := c.findUpdater(ctx)
			if err != nil {
				return err
			}
			running = strings.TrimPrefix(running, "v")
			found, err := u.check(ctx)
			switch {
			case err != nil:
				return err
			case found.Phase == update.Failed:
				return errors.New(found.Error)
			case found.Phase == update.UpToDate:
				fmt.Fprintf(c.Out, "Perch %s is up to date.\n", running)
				return nil
			case found.Phase != update.Idle && checkOnly:
				fmt.Fprintln(c.Out, strings.TrimSpace(fmt.Sprintf("Perch %s is available; this is %s. %s", found.Version, running, found.Advice)))
				return nil
			case found.Advice != "":
				return errors.New(found.Advice)
			}
			return c.installUpdate(ctx, u)
		},
	}
	cmd.Flags().BoolVar(&checkOnly, "check", false, "only say whether there is a newer release")
	return cmd
}

func (c *commands) findUpdater(ctx context.Context) (u updater, version string, err error) {
	running, err := c.awaitApp(ctx, func() bool { return !app.Running(c.home) })
	if !errors.Is(err, api.ErrNotRunning) {
		return appUpdater{c.home, c.client, running}, running.Version, err
	}
	standalone, err := app.NewStandalone(c.home, c.start())
	return ownUpdater{standalone}, c.Version, err
}

func (c *commands) installUpdate(ctx context.Context, u updater) error {
	var version string
	outcome := make(chan error, 1)
	go func() {
		var err error
		version, err = u.install(ctx)
		outcome <- err
	}()
	for shown := ""; ; {
		select {
		case err := <-outcome:
			if err == nil {
				fmt.Fprintf(c.Out, "Updated to Perch %s.\n", version)
			}
			return err
		case <-time.After(progressStep):
			if line := progress(u.state(ctx)); line != "" && line != shown {
				shown = line
				fmt.Fprintln(c.Err, line)
			}
		}
	}
}

// progress goes in steps of a fifth, so that it reads well in a log too.
func progress(s update.State) string {
	switch s.Phase {
	case update.Downloading:
		return fmt.Sprintf("Downloading Perch %s: %d%%", s.Version, s.Percent/20*20)
	case update.Restarting:
		return fmt.Sprintf("Starting Perch %s", s.Version)
	}
	return ""
}

type ownUpdater struct{ app.Standalone }

func (u ownUpdater) check(ctx context.Context) (update.State, error) {
	return u.Updater().Check(ctx), nil
}

func (u ownUpdater) state(context.Context) update.State { return u.Updater().State().Get() }

func (u ownUpdater) install(ctx context.Context) (string, error) {
	err := u.Install(ctx)
	return u.state(ctx).Version, err
}

type appUpdater struct {
	home   persist.Home
	client *api.Client
	old    service.About
}

func (u appUpdater) check(ctx context.Context) (update.State, error) {
	return api.CheckUpdate.Call(ctx, u.client)
}

func (u appUpdater) state(ctx context.Context) update.State {
	ctx, cancel := context.WithTimeout(ctx, time.Second) // an app on trial listens, but does not answer
	defer cancel()
	state, _ := api.UpdateState.Call(ctx, u.client) // between two apps there is nothing to show
	return state
}

func (u appUpdater) install(ctx context.Context) (string, error) {
	if err := api.InstallUpdate.Call(ctx, u.client); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, update.TrialTimeout+appWait)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(progressStep) {
		if now, err := api.About.Call(ctx, u.client); err == nil && now.Version != u.old.Version {
			return strings.TrimPrefix(now.Version, "v"), nil
		}
		if state := u.state(ctx); state.Phase == update.Failed {
			return "", errors.New(state.Error)
		}
	}
	return "", fmt.Errorf("the app has not come back yet; see %s", app.LogPath(u.home))
}
