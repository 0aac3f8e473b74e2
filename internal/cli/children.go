package cli

import (
	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/sessions"
)

func (c *commands) shell() *cobra.Command {
	return c.onSession(&cobra.Command{
		Use: "shell SESSION", Short: "Start a shell in a session's checkout, and print its id", Example: `  perch attach "$(perch shell orchard)"`,
	}, func(cmd *cobra.Command, s sessions.Session, _ []string) error {
		shell, err := api.OpenShell.Call(cmd.Context(), c.client, s.ID)
		if err != nil {
			return err
		}
		return c.started(cmd.Context(), shell)
	})
}

func (c *commands) runCommand() *cobra.Command {
	var stop bool
	cmd := c.onSession(&cobra.Command{Use: "run SESSION", Short: "Start the workspace's run command in a session's checkout, and print its id"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			if stop {
				return api.StopRun.Call(cmd.Context(), c.client, s.ID)
			}
			run, err := api.Run.Call(cmd.Context(), c.client, s.ID)
			if err != nil {
				return err
			}
			return c.started(cmd.Context(), run)
		})
	cmd.Flags().BoolVar(&stop, "stop", false, "stop it instead")
	return cmd
}
