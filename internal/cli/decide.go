package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/decision"
	"perch/sessions/status"
)

// pending is a held request, with what there is to see of it.
type pending struct {
	item service.Item
	decision.Request
}

// pick returns the request with that id, or the only one there is.
func pick(s sessions.Session, id string) (status.Request, error) {
	requests := s.Status.Requests
	if id != "" {
		requests = slices.DeleteFunc(slices.Clone(requests), func(r status.Request) bool { return r.ID != id })
	}
	switch {
	case len(requests) == 0 && id != "":
		return status.Request{}, fmt.Errorf("%s has no request %s; it may have been answered", s.Name, id)
	case len(requests) == 0 && !s.Status.State.Waiting():
		return status.Request{}, fmt.Errorf("%s has no request; it is %s", s.Name, s.Status.State)
	case len(requests) > 1:
		var choices strings.Builder
		for _, r := range requests {
			fmt.Fprintf(&choices, "\n  --request %s  %s · %s", r.ID, r.Tool, r.Summary)
		}
		return status.Request{}, fmt.Errorf("%s has %d requests; say which:%s", s.Name, len(requests), &choices)
	case len(requests) == 0 || !requests[0].Answerable:
		return status.Request{}, fmt.Errorf("this can be answered only in the terminal; use perch focus %[1]s or perch attach %[1]s", s.ID)
	}
	return requests[0], nil
}

func (c *commands) pending(ctx context.Context, ref string, id string) (p pending, err error) {
	s, err := api.Find.Call(ctx, c.client, ref)
	if err != nil {
		return p, err
	}
	request, err := pick(s, id)
	if err != nil {
		return p, err
	}
	p.item = service.Item{Session: s.ID, ID: request.ID}
	p.Request, err = api.Show.Call(ctx, c.client, p.item)
	return p, err
}

// onRequest sets cmd up as a command that acts on a session's pending request.
func (c *commands) onRequest(cmd *cobra.Command, run func(ctx context.Context, p pending, rest []string) error) *cobra.Command {
	id := cmd.Flags().String("request", "", "the request's id, which is required when there are several")
	return c.onRef(cmd, func(cmd *cobra.Command, ref string, rest []string) error {
		p, err := c.pending(cmd.Context(), ref, *id)
		if err != nil {
			return err
		}
		return run(cmd.Context(), p, rest)
	})
}

func (c *commands) sendAnswer(ctx context.Context, p pending, answer decision.Answer) error {
	return api.Answer.Call(ctx, c.client, service.RequestAnswer{Request: p.item, Answer: answer})
}

func (c *commands) show() *cobra.Command {
	return c.onRequest(&cobra.Command{Use: "show SESSION", Short: "Print the whole of a session's pending request"},
		func(_ context.Context, p pending, _ []string) error {
			fmt.Fprintf(c.Out, "%s (request %s)\n", p.Heading, p.item.ID)
			printLines(c.Out, p.Lines)
			if p.Description != "" {
				fmt.Fprintf(c.Out, "The agent says: “%s”\n", p.Description)
			}
			for _, q := range p.Questions {
				several := map[bool]string{true: " (one or more)"}[q.Multi]
				fmt.Fprintf(c.Out, "  %s%s\n", q.Text, several)
				for _, o := range q.Options {
					fmt.Fprintln(c.Out, "   ", strings.TrimSuffix(o.Label+": "+o.Description, ": "))
				}
			}
			for _, rule := range p.Always {
				fmt.Fprintln(c.Out, "With --always:", rule)
			}
			return nil
		})
}

func printLines(out io.Writer, lines []decision.Line) {
	marks := map[decision.Kind]string{decision.Plain: " ", decision.Added: "+", decision.Removed: "-", decision.Note: "#", decision.Gap: "#"}
	for _, line := range lines {
		fmt.Fprintln(out, marks[line.Kind], line.Text)
	}
}

func (c *commands) allow() *cobra.Command {
	var always bool
	cmd := c.onRequest(&cobra.Command{Use: "allow SESSION", Short: "Allow a session's pending request"},
		func(ctx context.Context, p pending, _ []string) error {
			answer, rules := decision.Answer{Action: decision.Allow}, []string(nil)
			if always {
				answer.Action, rules = decision.Always, p.Always
			}
			if err := c.sendAnswer(ctx, p, answer); err != nil {
				return err
			}
			fmt.Fprintln(c.Out, "Allowed:")
			printLines(c.Out, p.Lines)
			for _, rule := range rules {
				fmt.Fprintln(c.Out, "From now on:", rule)
			}
			return nil
		})
	cmd.Flags().BoolVar(&always, "always", false, "also add the rule that the agent suggests, which perch show prints")
	return cmd
}

func (c *commands) deny() *cobra.Command {
	answer := decision.Answer{Action: decision.Deny}
	cmd := c.onRequest(&cobra.Command{Use: "deny SESSION", Short: "Deny a session's pending request; its turn goes on"},
		func(ctx context.Context, p pending, _ []string) error { return c.sendAnswer(ctx, p, answer) })
	cmd.Flags().StringVar(&answer.Message, "message", "", "what to tell the agent")
	return cmd
}

func (c *commands) answer() *cobra.Command {
	var other bool
	cmd := c.onRequest(&cobra.Command{
		Use: "answer SESSION LABEL...", Short: "Answer a session's questions, in order", Args: cobra.MinimumNArgs(2),
		Example: "  perch answer uploads Exponential\n  perch answer uploads 'Linux, macOS' Yes\n  perch answer uploads --other 'Neither, keep it as it is'",
	}, func(ctx context.Context, p pending, labels []string) error {
		choices, err := p.Choices(labels, other)
		if err != nil {
			return err
		}
		return c.sendAnswer(ctx, p, decision.Answer{Action: decision.Choose, Choices: choices})
	})
	cmd.Flags().BoolVar(&other, "other", false, "accept words that are not among the options")
	return cmd
}
