package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"perch/internal/api"
	"perch/internal/app"
	"perch/internal/base/console"
	"perch/internal/feature/update"
	"perch/internal/service"
)

func (p Program) start() app.Start {
	return app.Start{Version: p.Version, Origin: p.Origin, Windows: p.Windows, Err: p.Err}
}

func untilSignalled(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func (c *commands) runApp(ctx context.Context, headless, onTrial bool) error {
	ctx, stop := untilSignalled(ctx)
	defer stop()
	start := c.start()
	if headless {
		start.Windows = nil
	}
	if onTrial {
		start.Trial = &update.Trial{In: c.In, Out: c.Program.Out}
		return app.Run(ctx, c.home, start)
	}
	if start.Windows != nil && c.atTerminal() && console.IsOwn() {
		return c.leaveConsole()
	}
	for {
		if !app.Running(c.home) { // Run would find out too, but only after waiting for the lock
			if err := app.Run(ctx, c.home, start); !errors.Is(err, app.ErrRunning) {
				return err
			}
		}
		running, err := c.awaitApp(ctx, func() bool { return !app.Running(c.home) })
		switch {
		case errors.Is(err, api.ErrNotRunning): // it was on its way out
		case err != nil:
			return err
		case headless:
			fmt.Fprintf(c.Err, "perch: the app is already running (pid %d)\n", running.PID)
			return nil
		case running.Headless && (start.Windows == nil || !hasDisplay()):
			fmt.Fprintln(c.Err, "perch:", service.ErrHeadless)
			return nil
		case running.Headless:
			if err := c.takeOver(ctx, start); !errors.Is(err, app.ErrRunning) {
				return err
			}
		default:
			return api.ShowSidebar.Call(ctx, c.client)
		}
	}
}

// leaveConsole starts the app again with no console window. Windows opens one when Perch, which is also a
// command, is started from Explorer or at login. Windows Terminal's cannot be hidden, and closing it would end the app.
func (c *commands) leaveConsole() error {
	cmd, err := c.appCommand(false)
	if err != nil {
		return err
	}
	return app.StartDetached(c.home, cmd)
}

// takeOver ends a headless app, whose sessions go on, and runs one with windows in its place.
func (c *commands) takeOver(ctx context.Context, start app.Start) error {
	if err := api.MakeWay.Call(ctx, c.client); err != nil {
		return fmt.Errorf("%w: %w", service.ErrHeadless, err)
	}
	if err := c.awaitAppEnd(); err != nil {
		return err
	}
	err := app.Run(ctx, c.home, start)
	if err != nil && !errors.Is(err, app.ErrRunning) { // schedules must not stop because windows would not open
		return errors.Join(err, c.startApp(ctx, true))
	}
	return err
}

// withSurvivors adds to ErrNotRunning which sessions work on anyway.
func (c *commands) withSurvivors(err error) error {
	if !errors.Is(err, api.ErrNotRunning) {
		return err
	}
	var lines []string
	for _, s := range app.Survivors(c.home) {
		lines = append(lines, fmt.Sprintf("  %s  %s", s.ID, s.Name))
	}
	if len(lines) == 0 {
		return err
	}
	return fmt.Errorf("%w\nThese sessions still run, and the next app rejoins them:\n%s", err, strings.Join(lines, "\n"))
}
