package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/app"
	"perch/internal/feature/machine"
	"perch/internal/feature/update"
	"perch/internal/tool/ssh"
	"perch/persist"
)

// relay is what a desktop's ssh runs on this machine.
func (c *commands) relay() *cobra.Command {
	var restart bool
	cmd := &cobra.Command{
		Use: "relay", Short: "Carry another machine's calls, on standard input and output", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			if err := c.ensureCurrentApp(ctx, restart); err != nil {
				return err
			}
			fmt.Fprintf(c.Out, "\n%s\n", machine.ReadyLine)
			ctx, stop := context.WithCancelCause(ctx)
			defer stop(nil)
			go func() { stop(c.awaitStuckApp(ctx)) }()
			stdio := struct {
				io.ReadCloser
				io.Writer
			}{c.In, c.Program.Out}
			ssh.Relay(ctx, stdio, func(port uint16) (net.Conn, error) {
				if port == ssh.AppPort {
					return api.Dial(ctx, c.home)
				}
				return net.Dial("tcp", net.JoinHostPort("localhost", strconv.Itoa(int(port))))
			})
			return context.Cause(ctx)
		},
	}
	cmd.Flags().BoolVar(&restart, "restart", false, "replace the running app even if it has this version")
	return cmd
}

// awaitStuckApp returns once the app does not answer. A link that stayed up would leave its tiles as they last were.
func (c *commands) awaitStuckApp(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(5 * time.Second):
		}
		if _, err := api.About.Call(ctx, c.client); errors.Is(err, api.ErrNoAnswer) {
			return api.ErrNoAnswer
		}
	}
}

// ensureCurrentApp starts a headless app, or replaces one that runs an earlier copy of this binary. Its sessions go on.
func (c *commands) ensureCurrentApp(ctx context.Context, restart bool) error {
	running, err := c.awaitApp(ctx, func() bool { return !app.Running(c.home) })
	switch {
	case errors.Is(err, api.ErrNotRunning):
		return c.startApp(ctx, true)
	case err != nil:
		return err
	case !running.Headless || !restart && !update.Supersedes(c.Version, running.Version) || !app.Replaceable(c.home, running.PID):
		return nil
	}
	if err := api.MakeWay.Call(ctx, c.client); err != nil {
		return err
	}
	if err := c.awaitAppEnd(); err != nil {
		return err
	}
	return c.startApp(ctx, true)
}

// askpass is what ssh runs for a question, when the app has started it.
func (p Program) askpass(attempt, question string) error {
	home, err := persist.FindHome()
	if err != nil {
		return err
	}
	asking := machine.Asking{Attempt: attempt, Text: question, Hint: os.Getenv("SSH_ASKPASS_PROMPT")}
	answer, err := api.AskForSSH.Call(context.Background(), api.OnSocket(home), asking)
	if err == nil {
		_, err = fmt.Fprintln(p.Out, answer)
	}
	return err
}
