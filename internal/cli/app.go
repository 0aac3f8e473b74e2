package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"perch/internal/api"
	"perch/internal/app"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions"
)

const (
	// appWait is how long an app may take to start or to end.
	appWait  = 20 * time.Second
	pollStep = 5 * time.Millisecond
)

// awaitApp waits for the app to answer. It returns ErrNotRunning once gone says that it never will.
func (c *commands) awaitApp(ctx context.Context, gone func() bool) (service.About, error) {
	ctx, cancel := context.WithTimeout(ctx, appWait)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(pollStep) {
		about, err := api.About.Call(ctx, c.client)
		if err == nil || errors.Is(err, api.ErrNoAnswer) {
			return about, err
		}
		if gone() {
			return service.About{}, api.ErrNotRunning
		}
	}
	return service.About{}, fmt.Errorf("the app does not answer; see %s", app.LogPath(c.home))
}

func hasDisplay() bool { return runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "" }

// ensureApp starts the app in the background unless it is running.
func (c *commands) ensureApp(ctx context.Context) error {
	if _, err := c.awaitApp(ctx, func() bool { return !app.Running(c.home) }); !errors.Is(err, api.ErrNotRunning) {
		return err
	}
	if os.Getenv("PERCH_SESSION") != "" { // it would end with this session
		return errors.New("the app is not running, and cannot be started from inside a session; start it with perch")
	}
	return c.startApp(ctx, !hasDisplay())
}

// appCommand makes the home, and returns the command that runs an app in it.
func (c *commands) appCommand(headless bool) (*exec.Cmd, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if runtime.GOOS == "darwin" { // where a program that is started through a link does not belong to its bundle
		executable = persist.Resolve(executable)
	}
	return app.Command(executable, headless), c.home.Make()
}

func (c *commands) startApp(ctx context.Context, headless bool) error {
	cmd, err := c.appCommand(headless)
	if err != nil {
		return err
	}
	if err := app.StartDetached(c.home, cmd); err != nil {
		return fmt.Errorf("start the app: %w", err)
	}
	running, exited := context.WithCancel(ctx)
	go func() { _ = cmd.Wait(); exited() }() // it also exits if another command's app won the race
	_, err = c.awaitApp(ctx, func() bool { return running.Err() != nil && !app.Running(c.home) })
	if errors.Is(err, api.ErrNotRunning) {
		return fmt.Errorf("the app did not start: %s", app.StartupError(c.home))
	}
	return err
}

func (c *commands) quit() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: "quit", Short: "End the app and its sessions; the next launch restores them", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			_, err := c.awaitApp(ctx, func() bool { return !app.Running(c.home) })
			if errors.Is(err, api.ErrNotRunning) {
				return app.EndSessions(c.home)
			}
			if err != nil {
				return err
			}
			list, err := api.List.Call(ctx, c.client)
			if err != nil {
				return err
			}
			list = slices.DeleteFunc(list, func(s service.Listed) bool { return s.Parent != "" }) // their parents name what they run
			c.noteStillRunning(list)
			if !yes && !c.confirmEnd(onMachine(list, ""), sessions.Session.QuitWarning, "Quit anyway?") {
				return errors.New("not quitting")
			}
			err = api.Quit.Call(ctx, c.client)
			if errors.Is(err, api.ErrNoAnswer) {
				return err
			}
			return errors.Join(err, c.awaitAppEnd())
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask, even if sessions are working")
	return cmd
}

func (c *commands) awaitAppEnd() error {
	for end := time.Now().Add(appWait); app.Running(c.home); time.Sleep(pollStep) {
		if time.Now().After(end) {
			return fmt.Errorf("the app has not ended after %v", appWait)
		}
	}
	return nil
}

// confirmEnd asks a person before ending sessions that have something at stake. A script is not asked.
func (c *commands) confirmEnd(list []service.Listed, atStake func(sessions.Session) string, question string) bool {
	var lines []string
	for _, s := range list {
		if stake := atStake(s.Session); stake != "" {
			lines = append(lines, s.Name+" "+stake+".\n")
		}
	}
	return len(lines) == 0 || !c.atTerminal() || c.confirm(strings.Join(lines, "")+question)
}

// atTerminal reports whether there is a person to ask.
func (c *commands) atTerminal() bool { return term.IsTerminal(int(c.In.Fd())) }

func (c *commands) confirm(question string) bool {
	fmt.Fprint(c.Err, question, " [y/N] ")
	answer, _ := bufio.NewReader(c.In).ReadString('\n') // no answer is a no
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y")
}
