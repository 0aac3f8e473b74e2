package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/control"
	"perch/sessions"
	"perch/sessions/keeper"
)

func (c *commands) send() *cobra.Command {
	cmd := c.onSession(&cobra.Command{
		Use: "send SESSION[,SESSION...] TEXT", Short: "Submit a prompt safely, or queue it until that is safe", Args: cobra.MinimumNArgs(2),
		Long: "Submit a prompt once the session is at rest, with no dialog up and no draft in its input box.\n" +
			"Until then it is queued; see perch queue. A TEXT of - is read from standard input.",
	}, func(cmd *cobra.Command, refs control.Ref, words []string) error {
		text := strings.Join(words, " ")
		if text == "-" {
			data, err := io.ReadAll(io.LimitReader(c.In, keeper.MaxPrompt+1))
			if text = string(data); err != nil {
				return err
			}
		}
		if err := keeper.CheckPrompt(text); err != nil {
			return err
		}
		targets, err := c.findAll(cmd.Context(), string(refs))
		if err != nil {
			return err
		}
		return c.sendToAll(cmd.Context(), targets, text)
	})
	cmd.Flags().SetInterspersed(false) // so that the text may begin with a dash
	return cmd
}

// findAll fails unless every session is found, so that a typing mistake sends nothing.
func (c *commands) findAll(ctx context.Context, refs string) (found []sessions.Session, err error) {
	if s, err := control.Find.Call(ctx, c.home, control.Ref(refs)); err == nil { // a name may have a comma in it
		return []sessions.Session{s}, nil
	}
	for ref := range strings.SplitSeq(refs, ",") {
		s, err := control.Find.Call(ctx, c.home, control.Ref(strings.TrimSpace(ref)))
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(found, func(other sessions.Session) bool { return other.ID == s.ID }) {
			found = append(found, s)
		}
	}
	return found, nil
}

func (c *commands) sendToAll(ctx context.Context, targets []sessions.Session, text string) error {
	if len(targets) == 1 {
		delivery, err := control.Send.Call(ctx, c.home, control.Sending{Session: targets[0].ID, Text: text})
		if err == nil {
			c.printDelivery(targets[0].ID, delivery)
		}
		return err
	}
	request := control.Broadcasting{Text: text}
	for _, s := range targets {
		request.Sessions = append(request.Sessions, s.ID)
	}
	results, err := control.Broadcast.Call(ctx, c.home, request)
	for i, sent := range results {
		if sent.Failure != "" {
			err = errors.Join(err, fmt.Errorf("%s: %s", targets[i].Name, sent.Failure))
		} else {
			c.printDelivery(targets[i].ID, sent.Delivery)
		}
	}
	return err
}

func (c *commands) printDelivery(id sessions.ID, d keeper.Delivery) {
	if d.Outcome == keeper.Waiting {
		fmt.Fprintf(c.Out, "%s queued as %s: it %s\n", id, d.ID, d.Obstacle)
	} else {
		fmt.Fprintln(c.Out, id, d.Outcome)
	}
}

func (c *commands) queue() *cobra.Command {
	var cancel, anyway string
	cmd := c.onSession(&cobra.Command{Use: "queue SESSION", Short: "List, cancel or release a session's queued prompts"},
		func(cmd *cobra.Command, session control.Ref, _ []string) error {
			s, err := control.Find.Call(cmd.Context(), c.home, session)
			switch {
			case err != nil:
			case cancel != "":
				_, err = control.CancelSend.Call(cmd.Context(), c.home, control.Item{Session: s.ID, ID: cancel})
			case anyway != "":
				_, err = control.SendAnyway.Call(cmd.Context(), c.home, control.Item{Session: s.ID, ID: anyway})
			default:
				for _, q := range s.Queue {
					fmt.Fprintf(c.Out, "%s %s: %s\n", q.ID, q.Obstacle, q.Text)
				}
			}
			return err
		})
	cmd.Flags().StringVar(&cancel, "cancel", "", "take the prompt with this `id` out of the queue")
	cmd.Flags().StringVar(&anyway, "send-anyway", "", "send the prompt with this `id` although there may be a draft, or it dates from before a restart")
	cmd.MarkFlagsMutuallyExclusive("cancel", "send-anyway")
	return cmd
}
