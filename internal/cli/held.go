package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/service"
	"perch/sessions"
)

func (c *commands) held() *cobra.Command {
	var there, here, dismiss bool
	cmd := c.onSession(&cobra.Command{Use: "held SESSION", Short: "Show or send the prompt that was held because it names another session's pull request"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			ctx := cmd.Context()
			list, err := api.List.Call(ctx, c.client)
			if err != nil {
				return err
			}
			i := slices.IndexFunc(list, func(l service.Listed) bool { return l.ID == s.ID && l.Held != nil })
			if i < 0 {
				return fmt.Errorf("%s has no held prompt", s.Name)
			}
			held, send, to := *list[i].Held, api.SendHere, s.ID
			switch {
			case dismiss:
				return api.DismissHeld.Call(ctx, c.client, held)
			case there:
				send, to = api.SendThere, sessions.ID(held.Owner)
			case !here:
				fmt.Fprintf(c.Out, "%s belongs to session %s:\n", held.Pull, held.Owner)
				for line := range strings.SplitSeq(held.Prompt, "\n") {
					fmt.Fprintln(c.Out, plain.Visible(line))
				}
				return nil
			}
			delivery, err := send.Call(ctx, c.client, held)
			if err != nil {
				return err
			}
			return c.printDelivery(to, delivery)
		})
	cmd.Flags().BoolVar(&there, "send-there", false, "send it to the session that made the pull request")
	cmd.Flags().BoolVar(&here, "send-here", false, "send it to this session after all")
	cmd.Flags().BoolVar(&dismiss, "dismiss", false, "take it off the tile")
	cmd.MarkFlagsMutuallyExclusive("send-there", "send-here", "dismiss")
	return cmd
}
