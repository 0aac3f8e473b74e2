package cli

import (
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/base/procid"
	"perch/internal/service"
	"perch/sessions/agent"
	"perch/sessions/status"
)

// listedOutside is a session in `perch ls --outside --json`. Scripts depend on these names.
type listedOutside struct {
	PID          int          `json:"pid"`
	Agent        agent.Kind   `json:"agent"`
	Name         string       `json:"name"`
	Dir          string       `json:"dir"`
	State        status.State `json:"state"`
	Since        time.Time    `json:"since"`
	Conversation string       `json:"conversation"`
}

func (c *commands) outsideListing() listing[service.OutsideSession, listedOutside] {
	return listing[service.OutsideSession, listedOutside]{
		fetch: calling(c, api.Outside), none: "No sessions in other terminals.", heading: "PID\tSTATE\tFOR\tNAME\tFOLDER",
		row: func(s service.OutsideSession) listedOutside {
			return listedOutside{s.Process.PID, s.Kind, s.Name, s.Dir, s.State, s.Since.UTC().Truncate(time.Second), s.Conversation}
		},
		cells: func(s service.OutsideSession) []string {
			return []string{strconv.Itoa(s.Process.PID), string(s.State), time.Since(s.Since).Truncate(time.Second).String(), s.Name, s.Dir}
		},
	}
}

func (c *commands) adopt() *cobra.Command {
	return &cobra.Command{
		Use: "adopt PID", Short: "End a session in another terminal once it is at rest, and resume it in Perch", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			pid, err := strconv.Atoi(args[0])
			if err != nil {
				return usageErrorf("%q is not a process id; perch ls --outside lists them", args[0])
			}
			list, err := api.Outside.Call(cmd.Context(), c.client)
			if err != nil {
				return err
			}
			for _, s := range list {
				if s.Process.PID == pid && !s.AtRest() {
					fmt.Fprintf(c.Err, "Waiting until %s is at rest. Ctrl+C leaves it running.\n", s.Name)
				}
			}
			s, err := api.Adopt.Call(cmd.Context(), c.client, procid.ID{PID: pid})
			if err != nil {
				return err
			}
			fmt.Fprintln(c.Out, s.ID)
			return launchFailure(s)
		},
	}
}
