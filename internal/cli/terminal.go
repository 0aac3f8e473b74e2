package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/sessions/keeper"
)

// keeperOf finds a session through the app. Terminal traffic then goes straight to its keeper.
func (c *commands) keeperOf(ctx context.Context, session api.Ref) (keeper.Address, error) {
	s, err := api.Find.Call(ctx, c.home, session)
	return keeper.Address{Home: c.home, ID: string(s.ID)}, err
}

func (c *commands) screen() *cobra.Command {
	var scrollback bool
	cmd := c.onSession(&cobra.Command{Use: "screen SESSION", Short: "Print a session's screen as text"},
		func(cmd *cobra.Command, session api.Ref, _ []string) error {
			address, err := c.keeperOf(cmd.Context(), session)
			if err != nil {
				return err
			}
			text, err := address.Screen(cmd.Context(), scrollback)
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
	}, func(cmd *cobra.Command, session api.Ref, _ []string) error {
		address, err := c.keeperOf(cmd.Context(), session)
		if err != nil {
			return err
		}
		for buffer := make([]byte, 256<<10); ; {
			n, readErr := c.In.Read(buffer)
			if n > 0 {
				if err := address.Type(cmd.Context(), buffer[:n]); err != nil {
					return fmt.Errorf("cannot type in %s: %w", session, err)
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
