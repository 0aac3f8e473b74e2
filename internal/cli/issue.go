package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/github"
	"perch/internal/service"
)

func (w *inWorkspace) issue() *cobra.Command {
	return group("issue", "List, read, file, close and work on a workspace's GitHub issues",
		w.listIssues(), w.onNumber("show", "Print an issue", w.showIssue), w.newIssue(), w.closeIssue(),
		w.onNumber("reopen", "Open a closed issue again", w.reopenIssue),
		w.startOnNumber("Start a session on an issue in a worktree, or focus the one that it has, and print its id", api.StartIssue))
}

func (w *inWorkspace) listIssues() *cobra.Command {
	var q service.Query
	cmd := paged(w, listing[service.OwnedIssue, service.OwnedIssue]{
		heading: "NUMBER\tSTATE\tLABELS\tSESSION\tTITLE", none: "No such issues. File one with perch issue new TITLE.",
		cells: func(i service.OwnedIssue) []string {
			return []string{fmt.Sprint(i.Number), i.State(), cmp.Or(strings.Join(i.Labels, ", "), "-"), cmp.Or(string(i.Session), "-"), i.Title}
		},
	}, "List the open issues, newest first", api.Issues, &q)
	cmd.Flags().BoolVar(&q.Filter.Closed, "closed", false, "list the closed ones")
	cmd.Flags().StringArrayVar(&q.Filter.Labels, "label", nil, "keep those with this `label`, or with any of several")
	return cmd
}

func (w *inWorkspace) showIssue(ctx context.Context, n service.Numbered) error {
	i, err := api.ReadIssue.Call(ctx, w.client, n)
	if err == nil {
		w.printText(strings.TrimSpace(fmt.Sprintf("#%d %s\n%s\n%s\n\n%s",
			i.Number, i.Title, plain.Join(i.State(), "by "+i.Author, strings.Join(i.Labels, ", ")), i.URL, i.Body)))
	}
	return err
}

func (w *inWorkspace) newIssue() *cobra.Command {
	var body string
	cmd := &cobra.Command{
		Use: "new TITLE", Short: "File an issue and print its number", Args: cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			f := service.NewIssue{Draft: github.Draft{Title: args[0]}}
			f.Draft.Body, err = w.text(body)
			if err != nil {
				return err
			}
			if err := f.Draft.Check(); err != nil {
				return usageError{err}
			}
			f.Workspace, err = w.throughApp(cmd.Context())
			if err != nil {
				return err
			}
			issue, err := api.FileIssue.Call(cmd.Context(), w.client, f)
			if err == nil {
				fmt.Fprintln(w.Out, issue.Number)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&body, "body", "", "the issue's Markdown `text`, or - for standard input")
	return cmd
}

func (w *inWorkspace) closeIssue() *cobra.Command {
	var words string
	var reason github.Reason
	var yes bool
	cmd := w.onNumber("close", "Close an issue on GitHub", func(ctx context.Context, n service.Numbered) error {
		if !yes && w.atTerminal() {
			i, err := api.ReadIssue.Call(ctx, w.client, n)
			if err != nil {
				return err
			}
			if !w.confirm(fmt.Sprintf("Close %s#%d “%s” as %s?", i.Repo, i.Number, i.Title, reason.Words())) {
				return errors.New("not closing it")
			}
		}
		err := api.CloseIssue.Call(ctx, w.client, service.IssueClose{Numbered: n, Reason: reason})
		if err == nil {
			fmt.Fprintf(w.Out, "#%d is closed as %s\n", n.Number, reason.Words())
		}
		return err
	})
	cmd.PreRunE = func(*cobra.Command, []string) error {
		reason = github.Reason(strings.NewReplacer(" ", "_", "-", "_").Replace(words))
		if err := reason.Check(); err != nil {
			return usageError{err}
		}
		return nil
	}
	cmd.Flags().StringVar(&words, "reason", string(github.Completed), "completed or not_planned")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	_ = cmd.RegisterFlagCompletionFunc("reason", cobra.FixedCompletions(
		[]string{string(github.Completed), string(github.NotPlanned)}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (w *inWorkspace) reopenIssue(ctx context.Context, n service.Numbered) error {
	err := api.ReopenIssue.Call(ctx, w.client, n)
	if err == nil {
		fmt.Fprintf(w.Out, "#%d is open\n", n.Number)
	}
	return err
}
