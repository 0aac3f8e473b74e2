package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/feature/evidence"
	"perch/sessions"
)

// statusError is a failure with an exit status of its own.
type statusError struct {
	error
	status int
}

func (c *commands) check() *cobra.Command {
	var send bool
	cmd := c.onSession(&cobra.Command{Use: "check SESSION", Short: "Run the workspace's check command in a session's checkout, and exit with its status"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			if send {
				return api.SendCheckFailure.Call(cmd.Context(), c.client, s.ID)
			}
			result, err := api.Check.Call(cmd.Context(), c.client, s.ID)
			if err != nil {
				return err
			}
			if result.Output != "" {
				fmt.Fprintln(c.Out, result.Output)
			}
			switch result.State {
			case evidence.Passed:
				return nil
			case evidence.Failed:
				return statusError{fmt.Errorf("the check failed with status %d", result.Status), result.Status}
			}
			return fmt.Errorf("the check has no result: %s", result.Reason)
		})
	cmd.Flags().BoolVar(&send, "send", false, "instead, send the output of the check that failed to the agent")
	return cmd
}
