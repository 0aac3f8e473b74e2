package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/sessions"
)

func (c *commands) unread() *cobra.Command {
	return c.onSession(&cobra.Command{Use: "unread SESSION", Short: "Mark a session at rest as unread, until you go to it"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			return api.MarkUnread.Call(cmd.Context(), c.client, s.ID)
		})
}

func (c *commands) continueTurn() *cobra.Command {
	cmd := &cobra.Command{Use: "continue [SESSION]", Short: "Continue a turn that was cut off; by default, all of them", Args: cobra.MaximumNArgs(1)}
	return c.onRef(cmd, func(cmd *cobra.Command, ref string, _ []string) error {
		if cmd.Flags().NArg() > 0 {
			s, err := api.Find.Call(cmd.Context(), c.client, ref)
			if err != nil {
				return err
			}
			return api.Continue.Call(cmd.Context(), c.client, s.ID)
		}
		continued, err := api.ContinueAll.Call(cmd.Context(), c.client)
		if err != nil {
			return err
		}
		for _, id := range continued.Sessions {
			fmt.Fprintln(c.Out, id)
		}
		if len(continued.Sessions)+len(continued.Failures) == 0 {
			fmt.Fprintln(c.Err, "No turn was cut off.")
		}
		return continued.Err()
	})
}
