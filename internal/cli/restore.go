package cli

import (
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/sessions"
)

func (c *commands) sleep() *cobra.Command {
	return c.onSession(&cobra.Command{Use: "sleep SESSION", Short: "Free an idle session's memory; focus, send and restart wake it"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			return api.Sleep.Call(cmd.Context(), c.client, s.ID)
		})
}

func (c *commands) reopen() *cobra.Command {
	var list bool
	cmd := &cobra.Command{
		Use: "reopen [SESSION]", Short: "Bring back a closed session; by default, the last one", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			closed, err := api.Closed.Call(cmd.Context(), c.client)
			switch {
			case err != nil:
				return err
			case list:
				table := tabwriter.NewWriter(c.Out, 0, 0, 2, ' ', 0)
				for _, s := range closed {
					fmt.Fprintf(table, "%s\t%s\t%s\n", s.ID, s.Name, plain.Line(s.Dir, 200))
				}
				return table.Flush()
			}
			id, err := closedID(closed, args)
			if err != nil {
				return err
			}
			s, err := api.Reopen.Call(cmd.Context(), c.client, id)
			if err != nil {
				return err
			}
			fmt.Fprintln(c.Out, s.ID)
			return launchFailure(s)
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "list the last sessions closed")
	return cmd
}

// closedID returns an unknown name unchanged, as it may be the id of a schedule's run.
func closedID(closed []sessions.Session, args []string) (sessions.ID, error) {
	switch {
	case len(args) > 0:
		if s, err := sessions.Find(closed, args[0]); err == nil {
			return s.ID, nil
		}
		return sessions.ID(args[0]), nil
	case len(closed) == 0:
		return "", errors.New("no session has been closed")
	}
	return closed[0].ID, nil
}

func (c *commands) receipt() *cobra.Command {
	return &cobra.Command{
		Use: "receipt", Short: "Say what was restored when the app started", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := api.Receipt.Call(cmd.Context(), c.client)
			if err != nil {
				return err
			}
			list, err := api.List.Call(cmd.Context(), c.client)
			fmt.Fprintf(c.Out, "%d restored, %d on the way, %d failed\n", r.Restored, r.Pending, len(r.Failed))
			for _, s := range list {
				if slices.Contains(r.CutOff, s.ID) && !s.Can().Resume {
					fmt.Fprintf(c.Out, "%s was cut off, and is not run again automatically; run it with perch restart %s\n", s.Name, s.ID)
				} else if slices.Contains(r.CutOff, s.ID) {
					fmt.Fprintf(c.Out, "%s was cut off in a turn, which does not go on by itself; take it up with perch continue %s\n", s.Name, s.ID)
				}
				if slices.Contains(r.Failed, s.ID) {
					fmt.Fprintf(c.Out, "%s failed: %s; retry with perch restart %s\n", s.Name, s.Status.Tail, s.ID)
				}
			}
			return err
		},
	}
}
