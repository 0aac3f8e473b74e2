package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/github"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
)

// throughApp finds the workspace, and starts the app, which has its account.
func (w *inWorkspace) throughApp(ctx context.Context) (workspace.ID, error) {
	if w.machine.Name != "" {
		if w.named == "" {
			return "", usageErrorf("--machine needs --workspace here")
		}
		theirs, err := api.FindWorkspace.Call(ctx, w.client, w.named)
		return theirs.ID, err
	}
	own, err := service.CallersWorkspace(w.home, w.caller())
	if err != nil {
		return "", err
	}
	return own.ID, w.ensureApp(ctx)
}

// onNumber returns a command whose argument is the number of a pull request or an issue.
func (w *inWorkspace) onNumber(verb, short string, run func(context.Context, service.Numbered) error) *cobra.Command {
	return &cobra.Command{
		Use: verb + " NUMBER", Short: short, Args: cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			number, err := strconv.ParseInt(strings.TrimPrefix(args[0], "#"), 10, 32)
			if err != nil || number < 1 {
				return usageErrorf("%q is not a number such as 418", args[0])
			}
			id, err := w.throughApp(cmd.Context())
			if err != nil {
				return err
			}
			return run(cmd.Context(), service.Numbered{Workspace: id, Number: int(number)})
		},
	}
}

func (w *inWorkspace) startOnNumber(short string, start api.Call[service.Numbered, sessions.Session]) *cobra.Command {
	return w.onNumber("start", short, func(ctx context.Context, n service.Numbered) error {
		s, err := start.Call(ctx, w.client, n)
		if err != nil {
			return err
		}
		return w.started(ctx, s)
	})
}

// paged makes a command of a listing that comes from GitHub, and says so when there is more than it prints.
func paged[Item any](w *inWorkspace, l listing[Item, Item], short string, method api.Call[service.Query, service.Found[Item]], q *service.Query) *cobra.Command {
	l.row = func(item Item) Item { return item }
	l.fetch = func(ctx context.Context) (_ []Item, err error) {
		if q.Limit < 1 {
			return nil, usageErrorf("--limit must be 1 or more")
		}
		q.Workspace, err = w.throughApp(ctx)
		if err != nil {
			return nil, err
		}
		found, err := method.Call(ctx, w.client, *q)
		if found.Missing != "" {
			fmt.Fprintf(w.Err, "Some of this could not be read. %s.\n", found.Missing)
		}
		if len(found.Items) < found.Total && (found.Missing == "" || len(found.Items) == q.Limit) {
			fmt.Fprintf(w.Err, "The first %d of %d; --limit gives more.\n", len(found.Items), found.Total)
		}
		return found.Items, err
	}
	cmd := l.command(w.commands, "ls", short)
	cmd.Flags().IntVar(&q.Limit, "limit", 2*github.PageSize, "the most to list")
	return cmd
}

// printText prints what someone else wrote, so that it cannot steer the terminal.
func (c *commands) printText(text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(c.Out, plain.Visible(strings.TrimRight(line, "\r\n")))
	}
}
