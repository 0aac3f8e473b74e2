package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"perch/sessions"
	"perch/sessions/keeper"
)

// keeperOf is where terminal traffic goes. It bypasses the app, and so outlasts an update.
func (c *commands) keeperOf(s sessions.Session) keeper.Address {
	return keeper.Address{Home: c.home, ID: string(s.ID)}
}

func (c *commands) screen() *cobra.Command {
	var scrollback bool
	cmd := c.onSession(&cobra.Command{Use: "screen SESSION", Short: "Print a session's screen as text"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			text, err := c.keeperOf(s).Screen(cmd.Context(), scrollback)
			if err == nil {
				_, err = fmt.Fprintln(c.Program.Out, text)
			}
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
				if err := c.keeperOf(s).Type(cmd.Context(), buffer[:n]); err != nil {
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
