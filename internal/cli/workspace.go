package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/internal/tool/gh"
	"perch/sessions"
)

func (c *commands) workspace() *cobra.Command {
	return group("workspace", "Name folders, and give each its agent, commands and GitHub account",
		c.addWorkspace(), c.listWorkspaces(), c.setWorkspace(), c.removeWorkspace(), c.listAccounts())
}

// listedWorkspace is a workspace in `perch workspace ls --json`. Scripts depend on these names.
type listedWorkspace struct {
	ID          workspace.ID  `json:"id"`
	Name        string        `json:"name"`
	Dir         string        `json:"dir"`
	Agent       string        `json:"agent"`
	Args        []string      `json:"args"`
	Account     string        `json:"account"`
	Host        string        `json:"host"`
	CommitName  string        `json:"commit_name"`
	CommitEmail string        `json:"commit_email"`
	SSHKey      string        `json:"ssh_key"`
	Setup       string        `json:"setup"`
	Run         string        `json:"run"`
	Check       string        `json:"check"`
	Teardown    string        `json:"teardown"`
	WorktreeDir string        `json:"worktree_dir"`
	Sessions    []sessions.ID `json:"sessions"`
}

func (c *commands) listWorkspaces() *cobra.Command {
	return listing[service.ListedWorkspace, listedWorkspace]{
		fetch: calling(c, api.Workspaces), none: "No workspaces. Add one with perch workspace add DIR.",
		row: func(w service.ListedWorkspace) listedWorkspace {
			return listedWorkspace{
				ID: w.ID, Name: w.Name, Dir: w.Dir, Agent: w.Agent, Args: orEmpty(w.Args), Sessions: orEmpty(w.Sessions), Account: w.Account.Login,
				Host: w.Account.Host, CommitName: w.Account.Name, CommitEmail: w.Account.Email, SSHKey: w.Account.SSHKey,
				Setup: w.Commands.Setup, Run: w.Commands.Run, Check: w.Commands.Check, Teardown: w.Commands.Teardown, WorktreeDir: w.WorktreeDir,
			}
		},
		heading: "NAME\tSESSIONS\tACCOUNT\tFOLDER\tARGUMENTS",
		cells: func(w service.ListedWorkspace) []string {
			return []string{w.Name, fmt.Sprint(len(w.Sessions)), w.Account.String(), w.Dir, strings.Join(w.Args, " ")}
		},
	}.command(c, "ls", "List the workspaces")
}

func (c *commands) listAccounts() *cobra.Command {
	return listing[gh.Account, gh.Account]{
		fetch: calling(c, api.Accounts), none: "No accounts. Log in with gh auth login.",
		row:     func(a gh.Account) gh.Account { return a },
		heading: "LOGIN\tHOST", cells: func(a gh.Account) []string { return []string{a.Login, a.Host} },
	}.command(c, "accounts", "List the accounts that gh is logged in to")
}

// withWorkspaceFlags sets cmd up as a command that takes a word, flags that describe a
// workspace, and its agent's arguments after --. run gets the word, and a function that
// applies what was given.
func (c *commands) withWorkspaceFlags(cmd *cobra.Command, run func(ctx context.Context, word string, apply func(*workspace.Workspace) error) error) *cobra.Command {
	flags := cmd.Flags()
	flags.String("name", "", "the workspace's name; by default the folder's")
	addAgentFlag(cmd, new(string), "empty for the default")
	flags.String("account", "", "the `login` of the gh account to act as; empty for none")
	flags.String("host", "", "the account's host, if gh has that login on several")
	flags.String("commit-name", "", "the name on commits; by default the login")
	flags.String("commit-email", "", "the address on commits; by default the account's no-reply one")
	flags.String("ssh-key", "", "the private key `file` for SSH remotes; without one they go over HTTPS")
	flags.String("setup", "", "the `command` that makes a new worktree ready, before its agent starts")
	flags.String("run", "", "the `command` that perch run starts, such as a development server")
	flags.String("check", "", "the `command` that tests the project")
	flags.String("teardown", "", "the `command` to run in a worktree before it is removed")
	flags.String("worktree-dir", "", "the `folder` for new worktrees; empty for beside the repository")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var defaults []string
		dash := cmd.ArgsLenAtDash()
		if dash >= 0 {
			args, defaults = args[:dash], args[dash:]
		}
		if len(args) != 1 {
			return usageErrorf("one argument goes before --, not %d", len(args))
		}
		if err := c.ensureApp(cmd.Context()); err != nil {
			return err
		}
		return run(cmd.Context(), args[0], func(w *workspace.Workspace) error {
			if dash >= 0 {
				w.Args = defaults
			}
			return c.applyFlags(cmd, w)
		})
	}
	return cmd
}

func (c *commands) applyFlags(cmd *cobra.Command, w *workspace.Workspace) (err error) {
	flags, account := cmd.Flags(), &w.Account
	if flags.Changed("account") && !namesAccount(flags.Lookup("account").Value.String(), *account) {
		*account = gh.Account{} // one person's name and key must not pass to the next
	}
	for name, field := range map[string]*string{
		"name": &w.Name, "dir": &w.Dir, "agent": &w.Agent, "account": &account.Login, "host": &account.Host,
		"commit-name": &account.Name, "commit-email": &account.Email, "ssh-key": &account.SSHKey,
		"setup": &w.Commands.Setup, "run": &w.Commands.Run, "check": &w.Commands.Check, "teardown": &w.Commands.Teardown, "worktree-dir": &w.WorktreeDir,
	} {
		if flags.Changed(name) {
			*field = flags.Lookup(name).Value.String()
		}
	}
	if login, host, ok := strings.Cut(account.Login, "@"); ok { // as it is printed
		account.Login, account.Host = login, host
	}
	for _, path := range []*string{&w.Dir, &w.WorktreeDir, &account.SSHKey} {
		if *path != "" && err == nil {
			*path, err = c.abs(*path)
		}
	}
	return err
}

func namesAccount(text string, a gh.Account) bool {
	return strings.EqualFold(text, a.Login) || strings.EqualFold(text, a.Login+"@"+a.NormalizedHost())
}

func (c *commands) addWorkspace() *cobra.Command {
	return c.withWorkspaceFlags(&cobra.Command{
		Use: "add DIR [-- AGENT_ARGS...]", Short: "Add a workspace and print its name",
		Example:           "  perch workspace add ~/orchard --account pat-at-work -- --model sonnet",
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}, func(ctx context.Context, dir string, apply func(*workspace.Workspace) error) error {
		w := workspace.Workspace{Dir: dir}
		err := apply(&w)
		if err == nil {
			w, err = api.AddWorkspace.Call(ctx, c.client, w)
		}
		if err == nil {
			fmt.Fprintln(c.Out, w.Name)
		}
		return err
	})
}

func (c *commands) setWorkspace() *cobra.Command {
	cmd := &cobra.Command{
		Use: "set WORKSPACE [-- AGENT_ARGS...]", Short: "Change what is given; a bare -- clears the arguments", ValidArgsFunction: c.completeWorkspace,
	}
	cmd.Flags().String("dir", "", "the workspace's `folder`")
	return c.withWorkspaceFlags(cmd, func(ctx context.Context, ref string, apply func(*workspace.Workspace) error) error {
		w, err := api.FindWorkspace.Call(ctx, c.client, ref)
		if err == nil {
			err = apply(&w)
		}
		if err == nil {
			err = api.EditWorkspace.Call(ctx, c.client, w)
		}
		return err
	})
}

func (c *commands) removeWorkspace() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use: "rm WORKSPACE", Short: "Forget a workspace, and name what depended on it; its files stay",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeWorkspace,
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := api.FindWorkspace.Call(cmd.Context(), c.client, args[0])
			if err != nil {
				return err
			}
			call := api.RemoveWorkspace
			if dryRun {
				call = api.Dependents
			}
			dependents, err := call.Call(cmd.Context(), c.client, w.ID)
			for _, d := range dependents {
				fmt.Fprintf(c.Out, "The %s %q %s.\n", d.Kind, d.Name, d.Effect)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only name what depends on it")
	return cmd
}

func (c *commands) completeWorkspace(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	list, _ := api.Workspaces.Call(cmd.Context(), c.client) // no app, no offers
	for _, w := range list {
		names = append(names, w.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
