package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/base/qualified"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/keeper"
	"perch/sessions/status"
)

// terminal is where a session's terminal traffic goes.
type terminal interface {
	Screen(ctx context.Context, scrollback bool) (string, error)
	Type(ctx context.Context, input []byte) error
	Attach(context.Context, keeper.Size) (*keeper.Viewer, error)
}

// terminalOf bypasses the app for a session on this machine, and so outlasts an update.
func (c *commands) terminalOf(s sessions.Session) terminal {
	if qualified.Machine(s.ID) != "" {
		return remoteTerminal{c.client, s.ID}
	}
	return keeper.Address{Home: c.home, ID: string(s.ID)}
}

// remoteTerminal is reached over the app's link.
type remoteTerminal struct {
	client *api.Client
	id     sessions.ID
}

func (t remoteTerminal) Screen(ctx context.Context, scrollback bool) (string, error) {
	return api.Screen.Call(ctx, t.client, service.ScreenQuery{Session: t.id, Scrollback: scrollback})
}

func (t remoteTerminal) Type(ctx context.Context, input []byte) error {
	return api.Type.Call(ctx, t.client, service.Input{Session: t.id, Bytes: input})
}

func (t remoteTerminal) Attach(ctx context.Context, size keeper.Size) (*keeper.Viewer, error) {
	viewer, err := api.Attach.Call(ctx, t.client, t.id)
	if err == nil {
		viewer.Resize(size)
	}
	return viewer, err
}

func (c *commands) screen() *cobra.Command {
	var scrollback bool
	cmd := c.onSession(&cobra.Command{Use: "screen SESSION", Short: "Print a session's screen as text"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			text, err := c.terminalOf(s).Screen(cmd.Context(), scrollback)
			if err != nil {
				return err
			}
			if s.Status.State == status.Unreachable {
				fmt.Fprintln(c.Err, "Its machine is unreachable. This is the screen as it was last read.")
			}
			_, err = fmt.Fprintln(c.Program.Out, text)
			return err
		})
	cmd.Flags().BoolVar(&scrollback, "scrollback", false, "begin with the lines that have scrolled off")
	return cmd
}

func (c *commands) typeInput() *cobra.Command {
	return c.onSession(&cobra.Command{
		Use: "type SESSION", Short: "Write standard input to a session's terminal as it is", Example: `  printf 'make test\r' | perch type build`,
	}, func(cmd *cobra.Command, s sessions.Session, _ []string) error {
		for buffer := make([]byte, 256<<10); ; {
			n, readErr := c.In.Read(buffer)
			if n > 0 {
				if err := c.terminalOf(s).Type(cmd.Context(), buffer[:n]); err != nil {
					return fmt.Errorf("cannot type in %s: %w", s.Name, err)
				}
			}
			if errors.Is(readErr, io.EOF) {
				return nil
			}
			if readErr != nil {
				return readErr
			}
		}
	})
}
