package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/github"
	"perch/internal/service"
)

func (w *inWorkspace) pr() *cobra.Command {
	return group("pr", "List, read, work on and merge a workspace's pull requests",
		w.listPulls(), w.onNumber("show", "Print a pull request", w.showPull), w.onNumber("diff", "Print a pull request's diff", w.showPullDiff),
		w.startOnNumber("Start a session on a pull request's branch, or focus the one that is there, and print its id", api.StartPull),
		w.onNumber("fix", "Send a pull request's failing checks and unresolved comments to its session", w.fixPull), w.createPull(), w.mergePull())
}

func reviewWords(p github.Pull) string { return strings.ReplaceAll(string(p.Review), "_", " ") }

func (w *inWorkspace) listPulls() *cobra.Command {
	return paged(w, listing[service.OwnedPull, service.OwnedPull]{
		heading: "NUMBER\tCHECKS\tREVIEW\tSESSION\tAUTHOR\tTITLE", none: "No open pull requests.",
		cells: func(p service.OwnedPull) []string {
			if p.Draft {
				p.Title = "(draft) " + p.Title
			}
			return []string{fmt.Sprint(p.Number), string(p.Checks), cmp.Or(reviewWords(p.Pull), "-"), cmp.Or(string(p.Session), "-"), p.Author, p.Title}
		},
	}, "List the open pull requests, newest first", api.Pulls, &service.Query{})
}

func (w *inWorkspace) showPull(ctx context.Context, n service.Numbered) error {
	p, err := api.ReadPull.Call(ctx, w.client, n)
	if err != nil {
		return err
	}
	merging := "can be merged by: " + github.ListMethods(p.Methods)
	if p.MergeBlocker != "" {
		merging = "cannot be merged: " + p.MergeBlocker
	}
	w.printText(strings.TrimSpace(fmt.Sprintf("#%d %s\n%s\n%s into %s at %s · +%d -%d\n%s\n%s\n\n%s", p.Number, p.Title,
		plain.Join(p.State, "by "+p.Author, "checks: "+string(p.Checks), reviewWords(p.Pull)), p.Branch, p.Base, p.Head, p.Added, p.Removed, merging, p.URL, p.Body)))
	if p.State != "open" {
		return nil
	}
	feedback, err := api.PullFeedback.Call(ctx, w.client, service.PullVersion{Workspace: n.Workspace, Pull: p.Pull})
	if err != nil {
		feedback.Missing = []string{"Its checks and review comments could not be read. " + plain.Sentence(err.Error())}
	}
	if !feedback.Empty() {
		w.printText("\n" + feedback.Text())
	}
	w.printMissing(feedback.Missing)
	return nil
}

func (w *inWorkspace) fixPull(ctx context.Context, n service.Numbered) error {
	sent, err := api.FixPull.Call(ctx, w.client, n)
	if err != nil {
		return err
	}
	w.printMissing(sent.Missing)
	return w.printDelivery(sent.Session, sent.Delivery)
}

func (w *inWorkspace) printMissing(sentences []string) {
	for _, sentence := range sentences {
		fmt.Fprintln(w.Err, sentence)
	}
}

func (w *inWorkspace) showPullDiff(ctx context.Context, n service.Numbered) error {
	p, err := api.ReadPull.Call(ctx, w.client, n)
	if err != nil {
		return err
	}
	diff, err := api.PullDiff.Call(ctx, w.client, service.PullVersion{Workspace: n.Workspace, Pull: p.Pull})
	if err != nil {
		return err
	}
	return w.printPatch(diff)
}

func (w *inWorkspace) mergePull() *cobra.Command {
	var m service.PullMerge
	cmd := w.onNumber("merge", "Merge a pull request", func(ctx context.Context, n service.Numbered) error {
		m.Numbered = n
		if m.Head == "" {
			p, err := api.ReadPull.Call(ctx, w.client, n)
			if err != nil {
				return err
			}
			m.Head = p.Head
		}
		method, err := api.MergePull.Call(ctx, w.client, m)
		if err == nil {
			fmt.Fprintf(w.Out, "#%d is merged at %s (%s)\n", n.Number, m.Head, method)
		}
		return err
	})
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("commit") && m.Head == "" { // a script's empty variable must not unpin it
			return usageErrorf("--commit needs a commit")
		}
		return nil
	}
	cmd.Flags().StringVar((*string)(&m.Method), "method", "", "merge, squash or rebase; by default the account's usual one in that repository")
	cmd.Flags().StringVar(&m.Head, "commit", "", "merge only if this is still its head; by default the head that it has now")
	_ = cmd.RegisterFlagCompletionFunc("method", cobra.FixedCompletions(
		[]string{string(github.MergeCommit), string(github.Squash), string(github.Rebase)}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
