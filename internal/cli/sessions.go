package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/agent/agents"
	"perch/sessions/status"
)

func (c *commands) newSession() *cobra.Command {
	var start service.Start
	spec := &start.Spec
	cmd := &cobra.Command{
		Use:   "new [DIR] [-- AGENT_ARGS...]",
		Short: "Start a session and print its id",
		Example: "  perch new ~/orchard --prompt 'Paginate the harvest report' -- --model sonnet\n" +
			"  perch new ~/orchard --agent codex --prompt 'Review the export'\n" +
			"  perch new --workspace orchard --worktree paginate-report\n" +
			"  perch new --new-worktree --prompt 'Fix the flaky export test'\n" +
			"  perch new --name server --exec --restart -- npm run dev",
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, spec.Args = args[:dash], args[dash:]
			}
			if len(args) > 1 {
				return usageErrorf("only one folder goes before --, not %q as well", args[1])
			}
			spec.Dir, err = c.abs(strings.Join(args, ""))
			if err != nil {
				return err
			}
			if err := cmp.Or(agents.Check(spec.Kind), spec.Check()); err != nil {
				return usageError{err}
			}
			if cmd.Flags().Changed("worktree") && start.Worktree.Branch == "" || cmd.Flags().Changed("workspace") && start.Workspace == "" {
				return usageErrorf("--workspace and --worktree each need a name")
			}
			if start.NewWorktree && start.Worktree.Branch != "" {
				return usageErrorf("--new-worktree names the branch itself, and cannot go with --worktree")
			}
			if cmd.Flags().Changed("base") && (start.Worktree.Base == "" || start.Worktree.Branch == "" && !start.NewWorktree) {
				return usageErrorf("--base needs a branch, tag or commit, and goes with --worktree or --new-worktree")
			}
			if len(args) == 0 && start.Workspace != "" {
				spec.Dir = "" // the workspace's own
			}
			spec.Env = os.Environ()
			if err := c.ensureApp(cmd.Context()); err != nil {
				return err
			}
			s, err := api.New.Call(cmd.Context(), c.client, start)
			if err != nil {
				return err
			}
			return c.started(cmd.Context(), s)
		},
	}
	cmd.Flags().StringVar(&spec.Name, "name", "", "the session's name")
	cmd.Flags().StringVar(&spec.Prompt, "prompt", "", "the first prompt")
	cmd.Flags().StringVar(&spec.Conversation, "conversation", "", "the `id` of a past conversation to resume")
	cmd.Flags().StringVar(&start.Workspace, "workspace", "", "the `name` of the workspace to start in; by default the folder decides")
	cmd.Flags().StringVar(&start.Worktree.Branch, "worktree", "", "start in a worktree of this `branch`: a local or remote one, or else a new one")
	cmd.Flags().BoolVar(&start.NewWorktree, "new-worktree", false, "start in a new worktree, on a branch named from the prompt")
	cmd.Flags().StringVar(&start.Worktree.Base, "base", "", "the `ref` to start a new branch from, instead of the default branch")
	_ = cmd.RegisterFlagCompletionFunc("workspace", c.completeWorkspace)
	addAgentFlag(cmd, (*string)(&spec.Kind), "by default the workspace's")
	cmd.Flags().BoolVar(&spec.Exec, "exec", false, "run the command after -- in place of an agent")
	cmd.Flags().BoolVar(&spec.Rerun, "restart", false, "with --exec, run the command again when sessions are restored")
	return cmd
}

// started prints a new session's id, and any warnings about it.
func (c *commands) started(ctx context.Context, s sessions.Session) error {
	fmt.Fprintln(c.Out, s.ID)
	c.printLaunchNotes(ctx, s.ID)
	return launchFailure(s)
}

// launchFailure is an error only if the program never ran, so the exit status does not depend on how soon it ends.
// The same goes for a setup command.
func launchFailure(s sessions.Session) error {
	if settingUp := s.Preparing && !s.Unplaced; s.Status.AlertID == status.AlertKeeperLost && !settingUp {
		return errors.New(s.Status.Tail)
	}
	return nil
}

// onSession sets cmd up as a command whose first argument is a session, which must exist.
func (c *commands) onSession(cmd *cobra.Command, run func(cmd *cobra.Command, s sessions.Session, rest []string) error) *cobra.Command {
	return c.onRef(cmd, func(cmd *cobra.Command, ref string, rest []string) error {
		s, err := api.Find.Call(cmd.Context(), c.client, ref)
		if err != nil {
			return err
		}
		return run(cmd, s, rest)
	})
}

// onRef is onSession for a command that finds the session itself.
func (c *commands) onRef(cmd *cobra.Command, run func(cmd *cobra.Command, ref string, rest []string) error) *cobra.Command {
	if cmd.Args == nil {
		cmd.Args = cobra.ExactArgs(1)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return run(cmd, "", nil)
		}
		return run(cmd, args[0], args[1:])
	}
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
		if len(args) == 0 {
			list, _ := api.List.Call(cmd.Context(), c.client) // no app, no offers
			for _, s := range list {
				ids = append(ids, cobra.CompletionWithDesc(string(s.ID), s.Name))
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
	return cmd
}

func (c *commands) wait() *cobra.Command {
	var names []string
	var timeout time.Duration
	cmd := c.onRef(&cobra.Command{Use: "wait SESSION --state A,B", Short: "Return once a session is in one of the states"},
		func(cmd *cobra.Command, ref string, _ []string) error {
			states, err := parseStates(names)
			if err != nil {
				return err
			}
			if timeout < 0 {
				return usageErrorf("--timeout cannot be negative")
			}
			ctx := cmd.Context()
			if timeout > 0 { // the app says why it timed out, unless it is stopped itself
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, timeout+2*time.Second)
				defer cancel()
			}
			s, err := api.Find.Call(ctx, c.client, ref)
			if err != nil {
				return err
			}
			s, err = api.Wait.Call(ctx, c.client, service.Waiting{Session: s.ID, States: states, Timeout: timeout})
			if err == nil {
				fmt.Fprintln(c.Out, s.Status.State)
			}
			return err
		})
	cmd.Flags().StringSliceVar(&names, "state", nil, "any of "+strings.Join(stateNames(), ", "))
	cmd.Flags().DurationVar(&timeout, "timeout", 30*time.Second, "how long to wait; 0 for no limit")
	_ = cmd.RegisterFlagCompletionFunc("state", cobra.FixedCompletions(stateNames(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func stateNames() (names []string) {
	for _, state := range status.States() {
		names = append(names, string(state))
	}
	return names
}

func parseStates(names []string) (states []status.State, err error) {
	if len(names) == 0 {
		return nil, usageErrorf("--state is required")
	}
	for _, name := range names {
		state := status.State(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_"))
		if !slices.Contains(status.States(), state) {
			return nil, usageErrorf("there is no state %q; the states are %s", name, strings.Join(stateNames(), ", "))
		}
		states = append(states, state)
	}
	return states, nil
}

func (c *commands) focus() *cobra.Command {
	return c.onRef(&cobra.Command{
		Use: "focus [SESSION | PULL_REQUEST]", Short: "Raise a session's terminal; by default, the one that has waited longest", Args: cobra.MaximumNArgs(1),
	}, func(cmd *cobra.Command, ref string, _ []string) error {
		return api.Focus.Call(cmd.Context(), c.client, ref)
	})
}

func (c *commands) rename() *cobra.Command {
	return c.onSession(&cobra.Command{
		Use: "rename SESSION NAME", Short: "Name a session; an empty name brings back the automatic one", Args: cobra.ExactArgs(2),
	}, func(cmd *cobra.Command, s sessions.Session, rest []string) error {
		return api.Rename.Call(cmd.Context(), c.client, service.Renaming{Session: s.ID, Name: rest[0]})
	})
}

func (c *commands) restart() *cobra.Command {
	var how service.Restarting
	cmd := c.onSession(&cobra.Command{Use: "restart SESSION", Short: "Start a session again, with its conversation"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) (err error) {
			if how.Dir != "" {
				how.Dir, err = c.absFor(cmd.Context(), s, how.Dir)
				if err != nil {
					return err
				}
			}
			how.Session = s.ID
			s, err = api.Restart.Call(cmd.Context(), c.client, how)
			if err != nil {
				return err
			}
			c.printLaunchNotes(cmd.Context(), s.ID)
			return launchFailure(s)
		})
	cmd.Flags().BoolVar(&how.Fresh, "fresh", false, "begin a new conversation")
	cmd.Flags().BoolVar(&how.SkipSetup, "skip-setup", false, "start it although its worktree's setup has failed or still runs")
	cmd.Flags().StringVar(&how.Dir, "dir", "", "the session's new `folder`, if it has moved")
	return cmd
}

func (c *commands) closeSession() *cobra.Command {
	var yes bool
	cmd := c.onSession(&cobra.Command{Use: "close SESSION", Short: "End a session with all its processes, and remove its tile"},
		func(cmd *cobra.Command, s sessions.Session, _ []string) error {
			if !yes && !c.confirmEnd([]service.Listed{{Session: s}}, sessions.Session.CloseWarning, "Close it anyway?") {
				return errors.New("not closing")
			}
			return api.Close.Call(cmd.Context(), c.client, s.ID)
		})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask, even if it is working")
	return cmd
}
