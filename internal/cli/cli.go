// Package cli is the command line: flags in, text or JSON out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/app"
	"perch/internal/base/plain"
	"perch/internal/feature/machine"
	"perch/internal/feature/update"
	"perch/persist"
	"perch/sessions/agent/agents"
	"perch/sessions/keeper"
)

// Program is the perch binary in all its roles.
type Program struct {
	Version string
	Origin  update.Origin
	Windows app.Windows
	Demo    Demo
	In      *os.File
	Out     io.Writer
	Err     io.Writer
}

// The exit statuses other than zero.
const (
	exitFailure = 1
	exitUsage   = 2
)

// Main runs the role that args name, and returns the exit status.
func (p Program) Main(args []string) int {
	// These come before any parsing: the first two start often and must stay small, and ssh's question is any text.
	switch {
	case len(args) > 0 && args[0] == keeper.RoleKeeper:
		return p.report(keeper.Main(p.In, p.Out))
	case len(args) == 2 && agents.Helper(args[0]) != nil:
		agents.Helper(args[0])(args[1], p.In, p.Out)
		return 0
	case len(args) == 1 && os.Getenv(machine.AskpassVariable) != "":
		return p.report(p.askpass(os.Getenv(machine.AskpassVariable), args[0]))
	}

	if role := p.Demo.Role(os.Args[0], p.start()); role != nil {
		return p.report(role(args, p.In, p.Out))
	}

	home, err := persist.FindHome()
	if err != nil {
		return p.report(err)
	}
	c := &commands{Program: p, Out: plain.Writer{Raw: p.Out}, Err: plain.Writer{Raw: p.Err}, home: home, client: api.OnSocket(home), args: args}
	root := c.root()
	root.SetArgs(append([]string{}, asBrowser(args)...)) // nil would mean os.Args
	root.SetOut(c.Out)
	root.SetErr(c.Err)
	cmd, err := root.ExecuteContextC(context.Background())
	if _, misused := errors.AsType[usageError](err); misused || err != nil && !c.parsed {
		fmt.Fprintf(c.Err, "perch: %v\nUsage: %s\nSee %s --help.\n", err, cmd.UseLine(), cmd.CommandPath())
		return exitUsage
	}
	return p.report(c.withSurvivors(err))
}

func (p Program) report(err error) int {
	if err == nil {
		return 0
	}
	fmt.Fprintln(plain.Writer{Raw: p.Err}, "perch:", err)
	if own, ok := errors.AsType[statusError](err); ok {
		return own.status
	}
	return exitFailure
}

// usageError is a mistake in the command line that flag parsing cannot see.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// commands is what every command needs.
type commands struct {
	Program
	// Out and Err spell out control characters, whoever wrote the text. Program's are for exact bytes.
	Out, Err io.Writer
	home     persist.Home
	client   *api.Client
	args     []string
	machine  machine.Status // that --machine names, or zero
	parsed   bool           // the command line was well formed, so errors from here on are failures
}

func (c *commands) root() *cobra.Command {
	var headless, onTrial bool
	root := &cobra.Command{
		Use:   "perch",
		Short: "Run many Claude Code, Codex and OpenCode sessions, and see at a glance which one needs you",
		Long: "Perch runs many Claude Code, Codex and OpenCode sessions, and shows at a glance which one needs you.\n\n" +
			"With no command it runs the tray app, or raises the one that is running.\n" +
			"SESSION is a session's id, the start of it, or its name.",
		Version:           c.Version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: c.checkCaller,
		RunE:              func(cmd *cobra.Command, _ []string) error { return c.runApp(cmd.Context(), headless, onTrial) },
	}
	root.Flags().BoolVar(&headless, "headless", false, "run with no windows, for servers and tests")
	root.Flags().BoolVar(&onTrial, update.TrialFlag, false, "report to the version that is being replaced")
	root.Flags().Lookup(update.TrialFlag).Hidden = true
	root.SetVersionTemplate("perch " + c.Version + "\n")
	root.AddCommand(
		c.newSession(), allow(api.List.Callers(), c.list()), c.wait(), c.focus(), c.rename(), c.restart(), c.closeSession(),
		c.show(), c.allow(), c.deny(), c.answer(), c.send(), c.queue(), c.held(), c.sleep(), c.reopen(), c.receipt(),
		c.shell(), c.runCommand(), c.check(), c.workspace(), c.worktree(), c.prompt(), c.task(), c.board(), c.diff(), c.comment(), c.edit(),
		c.unread(), c.continueTurn(), c.usage(), c.adopt(),
		c.commit(), c.sync(), c.land(), c.archive(), c.history(), c.search(),
		c.inWorkspace((*inWorkspace).pr), c.inWorkspace((*inWorkspace).issue),
		c.screen(), c.typeInput(), c.attach(), c.quit(), c.doctor(), c.update(), c.open(), c.signIn(), c.demo(), c.hotkey(),
		allow(api.Anyone, &cobra.Command{
			Use: "version", Short: "Print the version", Args: cobra.NoArgs,
			Run: func(*cobra.Command, []string) { fmt.Fprintln(c.Out, "perch", c.Version) },
		}),
	)
	root.AddCommand(c.machines(), c.relay())
	c.addMachineFlag(root)
	return root
}

const forAgents = "for agents"

// allow says who may run a command, where that is more than api.User. One that makes a call passes the call's own.
func allow(who api.Callers, cmd *cobra.Command) *cobra.Command {
	if who == api.Anyone {
		cmd.Annotations = map[string]string{forAgents: "yes"}
	}
	return cmd
}

// checkCaller refuses a caller that an agent started. The app and the keepers check too,
// but some commands need neither of them to do harm.
func (c *commands) checkCaller(cmd *cobra.Command, _ []string) error {
	c.parsed = true
	if cmd.Annotations[forAgents] == "" && cmd.Name() != "help" {
		if err := keeper.CheckSelf(c.home); err != nil {
			return err
		}
	}
	return c.chooseMachine(cmd)
}
