package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/keeper"
)

func (c *commands) send() *cobra.Command {
	var shell bool
	cmd := c.onRef(&cobra.Command{
		Use: "send SESSION[,SESSION...] [--shell] TEXT", Short: "Submit a prompt safely, or queue it until that is safe", Args: cobra.MinimumNArgs(2),
		Long: "Submit a prompt once the session is idle, with no dialog open and no draft in its input box.\n" +
			"Until then it is queued; see perch queue. A TEXT of - is read from standard input.",
	}, func(cmd *cobra.Command, refs string, words []string) error {
		if command, inline := strings.CutPrefix(words[0], "--shell="); inline {
			shell, words[0] = true, command
		} else if words[0] == "--shell" {
			shell, words = true, words[1:]
		}
		if len(words) == 0 {
			return usageErrorf("--shell needs a command")
		}
		text := strings.Join(words, " ")
		if text == "-" {
			data, err := io.ReadAll(io.LimitReader(c.In, keeper.MaxPrompt+1))
			text = string(data)
			if err != nil {
				return err
			}
		}
		if err := keeper.CheckPrompt(text); err != nil {
			return err
		}
		targets, err := c.findAll(cmd.Context(), refs)
		if err != nil {
			return err
		}
		return c.sendToAll(cmd.Context(), targets, text, shell)
	})
	cmd.Flags().BoolVar(&shell, "shell", false, "run TEXT in Claude's shell mode; without this, a leading ! is text")
	cmd.Flags().SetInterspersed(false) // so that the text may begin with a dash
	return cmd
}

// findAll fails unless every session is found, so that a typing mistake sends nothing.
func (c *commands) findAll(ctx context.Context, refs string) (found []sessions.Session, err error) {
	if s, err := api.Find.Call(ctx, c.client, refs); err == nil { // a name may have a comma in it
		return []sessions.Session{s}, nil
	}
	for ref := range strings.SplitSeq(refs, ",") {
		s, err := api.Find.Call(ctx, c.client, strings.TrimSpace(ref))
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(found, func(other sessions.Session) bool { return other.ID == s.ID }) {
			found = append(found, s)
		}
	}
	return found, nil
}

func (c *commands) sendToAll(ctx context.Context, targets []sessions.Session, text string, shell bool) error {
	if len(targets) == 1 && !shell {
		delivery, err := api.Send.Call(ctx, c.client, service.Message{Session: targets[0].ID, Text: text})
		if err != nil && delivery.Outcome != agent.Blocked {
			return err
		}
		return c.printDelivery(targets[0].ID, delivery)
	}
	call, request := api.Broadcast, service.Broadcast{Text: text}
	if shell {
		call = api.SendShell
	}
	for _, s := range targets {
		request.Sessions = append(request.Sessions, s.ID)
	}
	results, err := call.Call(ctx, c.client, request)
	for i, sent := range results {
		failure := errors.New(sent.Failure)
		if sent.Outcome != "" {
			failure = c.printDelivery(targets[i].ID, sent.Delivery)
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", targets[i].Name, failure))
		}
	}
	return err
}

// printDelivery returns an error if the outcome is a failure.
func (c *commands) printDelivery(id sessions.ID, d agent.Delivery) error {
	line := fmt.Sprint(id, " ", d.Outcome)
	switch d.Outcome {
	case agent.Waiting:
		line += fmt.Sprintf(" as %s: it %s", d.ID, d.WaitReason)
	case agent.Blocked:
		line += ": " + d.Reason
	}
	if d.Changed != "" {
		line += " (" + d.Changed + ")"
	}
	fmt.Fprintln(c.Out, line)
	if d.Outcome == agent.Blocked {
		return keeper.ErrBlocked
	}
	return nil
}

func (c *commands) queue() *cobra.Command {
	var cancel, anyway string
	cmd := c.onSession(&cobra.Command{Use: "queue SESSION", Short: "List, cancel or release a session's queued prompts"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			var err error
			switch {
			case cancel != "":
				err = api.CancelSend.Call(cmd.Context(), c.client, service.Item{Session: s.ID, ID: cancel})
			case anyway != "":
				err = api.SendAnyway.Call(cmd.Context(), c.client, service.Item{Session: s.ID, ID: anyway})
			default:
				for _, q := range s.Queue {
					fmt.Fprintf(c.Out, "%s %s: %s\n", q.ID, q.Why(), q.Text)
				}
			}
			return err
		})
	cmd.Flags().StringVar(&cancel, "cancel", "", "take the prompt with this `id` out of the queue")
	cmd.Flags().StringVar(&anyway, "send-anyway", "", "send the prompt with this `id` despite what it waits for, unless that is a turn or a dialog")
	cmd.MarkFlagsMutuallyExclusive("cancel", "send-anyway")
	return cmd
}
