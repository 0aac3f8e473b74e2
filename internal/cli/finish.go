package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/sessions"
)

// takeStep prints the output of git and its hooks as it comes. An interrupt ends the call, and with it a hook.
func (c *commands) takeStep(ctx context.Context, r service.StepRequest) (service.StepResult, error) {
	return service.AwaitStep(api.TakeStep.Watch(ctx, c.client, r), func(line string) { fmt.Fprintln(c.Err, plain.Unstyled(line)) })
}

func (c *commands) commit() *cobra.Command {
	var message string
	cmd := c.onSession(&cobra.Command{Use: "commit SESSION -m MESSAGE", Short: "Commit all of a session's changes, untracked files included"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			if strings.TrimSpace(message) == "" {
				return usageErrorf("a commit needs a message; give one with -m")
			}
			_, err := c.takeStep(cmd.Context(), service.StepRequest{Session: s.ID, Step: service.StepCommit, Text: service.Text{Title: message}})
			return err
		})
	cmd.Flags().StringVarP(&message, "message", "m", "", "the commit's message")
	return cmd
}

func (c *commands) sync() *cobra.Command {
	var resolve bool
	cmd := c.onSession(&cobra.Command{Use: "sync SESSION", Short: "Fetch a session's base and merge it into its branch"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			result, err := c.takeStep(cmd.Context(), service.StepRequest{Session: s.ID, Step: service.StepSync})
			if result.Conflict == nil || !resolve {
				return withConflictAdvice(s, result, err)
			}
			fmt.Fprintln(c.Err, plain.Sentence(err.Error()))
			if _, err := api.ResolveConflict.Call(cmd.Context(), c.client, service.Resolving{Session: s.ID, Conflict: *result.Conflict}); err != nil {
				return err
			}
			fmt.Fprintln(c.Out, "The agent is asked to merge it.")
			return nil
		})
	cmd.Flags().BoolVar(&resolve, "resolve", false, "if it conflicts, ask the agent to make the merge")
	return cmd
}

func withConflictAdvice(s sessions.Session, result service.StepResult, err error) error {
	if result.Conflict == nil || !s.Can().Prompt {
		return err
	}
	return fmt.Errorf("%w. To hand it to the agent: perch sync %s --resolve", err, s.ID)
}

func (c *commands) land() *cobra.Command {
	r := service.StepRequest{Step: service.StepLand}
	cmd := c.onSession(&cobra.Command{Use: "land SESSION", Short: "Merge a session's branch into the local base branch"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			r.Session, r.Text.Title = s.ID, strings.TrimSpace(r.Text.Title)
			if r.Text.Title != "" && !r.Squash {
				return usageErrorf("--message is for --squash")
			}
			result, err := c.takeStep(cmd.Context(), r)
			return withConflictAdvice(s, result, err)
		})
	cmd.Flags().BoolVar(&r.Squash, "squash", false, "make one commit of its changes")
	cmd.Flags().StringVarP(&r.Text.Title, "message", "m", "", "that commit's message; by default it is drawn from the session and its commits")
	return cmd
}

func (c *commands) createPull() *cobra.Command {
	r := service.StepRequest{Step: service.StepCreatePull}
	cmd := c.onSession(&cobra.Command{Use: "create SESSION", Short: "Push a session's branch, open a pull request unless it has one, and print its address"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			r.Session = s.ID
			result, err := c.takeStep(cmd.Context(), r)
			if err == nil {
				fmt.Fprintln(c.Out, result.URL)
			}
			return err
		})
	cmd.Flags().BoolVar(&r.Draft, "draft", false, "open it as a draft")
	cmd.Flags().StringVar(&r.Text.Title, "title", "", "its title; by default it is drawn from the session and its commits")
	cmd.Flags().StringVar(&r.Text.Body, "body", "", "its description")
	return cmd
}

func (c *commands) archive() *cobra.Command {
	var r service.Archiving
	cmd := c.onSession(&cobra.Command{Use: "archive SESSION", Short: "Close a session, and remove its worktree and branch"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			r.Session = s.ID
			details, err := api.Archive.Call(cmd.Context(), c.client, r)
			if errors.Is(err, worktree.ErrUnconfirmed) {
				return unconfirmed(details, "perch archive "+string(s.ID))
			}
			return err
		})
	cmd.Flags().BoolVar(&r.SkipTeardown, "skip-teardown", false, "do not run the workspace's teardown command")
	cmd.Flags().StringVar(&r.Confirmed, "confirm", "", "the `code` that came with the list of what would be lost")
	return cmd
}
