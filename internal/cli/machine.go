package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/base/qualified"
	"perch/internal/feature/machine"
	"perch/internal/service"
	"perch/sessions"
)

func (c *commands) machines() *cobra.Command {
	return group("machine", "Run sessions on other machines, over ssh", c.addMachine(), c.listMachines(), c.connectMachine(), c.removeMachine())
}

func (c *commands) addMachine() *cobra.Command {
	var binary string
	cmd := &cobra.Command{
		Use: "add NAME DESTINATION", Short: "Install and start Perch on the machine that ssh DESTINATION reaches", Args: cobra.ExactArgs(2),
		Example: "  perch machine add build pat@build.example.com\n  perch new --machine build code/orchard",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if binary != "" {
				binary, err = filepath.Abs(binary)
			}
			if err := cmp.Or(err, c.ensureApp(cmd.Context())); err != nil {
				return err
			}
			return c.setUp(cmd.Context(), machine.Setup{Machine: machine.Machine{Name: args[0], Destination: args[1]}, Binary: binary})
		},
	}
	cmd.Flags().StringVar(&binary, "binary", "", "the headless build to install, as a `file`; by default one beside perch, or this version's release")
	return cmd
}

func (c *commands) connectMachine() *cobra.Command {
	return &cobra.Command{
		Use: "connect NAME", Short: "Connect to a machine again now, and answer ssh's questions here", Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeMachine,
		RunE: func(cmd *cobra.Command, args []string) error {
			listed, err := c.findMachine(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return c.setUp(cmd.Context(), machine.Setup{Machine: listed.Machine})
		},
	}
}

// setUp shows the progress, and puts ssh's questions to a person at the terminal.
func (c *commands) setUp(ctx context.Context, setup machine.Setup) error {
	setup.InTerminal = c.atTerminal()
	var last machine.Status
	for now := range api.AddMachine.Watch(ctx, c.client, setup) {
		if now.State != machine.Unreachable && (now.State != last.State || now.Percent/25 != last.Percent/25) {
			fmt.Fprintln(c.Err, now.Progress())
		}
		if q := now.Question; q.InTerminal && q.ID != last.Question.ID {
			c.answerSSH(ctx, q)
		}
		last = now
	}
	switch last.State {
	case machine.Connected:
		c.printMachineNotes(last)
		return nil
	case machine.Unreachable:
		return fmt.Errorf("cannot connect to %s: %s", setup.Name, last.Error)
	}
	return errors.New("the app did not answer, or is too old for that; start it again")
}

func (c *commands) answerSSH(ctx context.Context, q machine.Question) {
	answer := machine.Answer{Question: q.ID}
	switch q.Kind {
	case machine.Notice:
		fmt.Fprintln(c.Err, q.Text)
		return
	case machine.Confirmation:
		answer.Declined = !c.confirm(q.Text)
	case machine.Secret:
		fmt.Fprint(c.Err, q.Text, " ")
		secret, err := term.ReadPassword(int(c.In.Fd()))
		fmt.Fprintln(c.Err)
		answer.Text, answer.Declined = string(secret), err != nil
	}
	_ = api.AnswerSSH.Call(ctx, c.client, answer) // if it is too late, the outcome says so
}

func (c *commands) printMachineNotes(s machine.Status) {
	for _, note := range asListedMachine(s).Notes {
		fmt.Fprintf(c.Err, "On %s: %s\n", s.Name, note)
	}
}

// listedMachine is a machine in `perch machine ls --json`. Scripts depend on these names.
type listedMachine struct {
	Name        string        `json:"name"`
	Destination string        `json:"destination"`
	State       machine.State `json:"state"`
	Since       time.Time     `json:"since"`
	Error       string        `json:"error"`
	Version     string        `json:"version"`
	Notes       []string      `json:"notes"`
}

func asListedMachine(s machine.Status) listedMachine {
	l := listedMachine{s.Name, s.Destination, s.State, s.Since.UTC().Truncate(time.Second), s.Error, s.Version, orEmpty(s.Notes)}
	if s.Warning != "" {
		l.Notes = append(l.Notes, plain.Sentence(s.Warning))
	}
	return l
}

func (c *commands) listMachines() *cobra.Command {
	return listing[machine.Status, listedMachine]{
		fetch: calling(c, api.Machines), row: asListedMachine, none: "No machines. Add one with perch machine add NAME DESTINATION.",
		heading: "NAME\tSTATE\tDESTINATION\tVERSION\tNOTE",
		cells: func(s machine.Status) []string {
			return []string{s.Name, string(s.State), s.Destination, s.Version, cmp.Or(s.Error, strings.Join(asListedMachine(s).Notes, " "))}
		},
	}.command(c, "ls", "List the machines")
}

func (c *commands) removeMachine() *cobra.Command {
	return &cobra.Command{
		Use: "rm NAME", Short: "Forget a machine; its sessions keep running there", Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeMachine,
		RunE: func(cmd *cobra.Command, args []string) error {
			list, _ := api.List.Call(cmd.Context(), c.client) // it is only for the note
			if err := api.RemoveMachine.Call(cmd.Context(), c.client, args[0]); err != nil {
				return err
			}
			c.noteStillRunning(onMachine(list, args[0]))
			return nil
		},
	}
}

func onMachine(list []service.Listed, name string) []service.Listed {
	return slices.DeleteFunc(slices.Clone(list), func(s service.Listed) bool { return qualified.Machine(s.ID) != name })
}

// noteStillRunning says which of the sessions are out of this machine's hands.
func (c *commands) noteStillRunning(list []service.Listed) {
	var all []sessions.Session
	for _, s := range list {
		all = append(all, s.Session)
	}
	if note := service.StillRunning(all); note != "" {
		fmt.Fprintln(c.Err, note)
	}
}

func (c *commands) completeMachine(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	list, _ := api.Machines.Call(cmd.Context(), c.client) // no app, no offers
	for _, s := range list {
		names = append(names, s.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// findMachine starts the app if need be, and waits for its first attempt at the machine.
func (c *commands) findMachine(ctx context.Context, name string) (machine.Status, error) {
	if err := c.ensureApp(ctx); err != nil {
		return machine.Status{}, err
	}
	for ; ; time.Sleep(10 * pollStep) {
		list, err := api.Machines.Call(ctx, c.client)
		if err != nil {
			return machine.Status{}, err
		}
		if s, err := machine.Find(list, name); err != nil || s.State == machine.Connected || s.State == machine.Unreachable {
			return s, err
		}
	}
}
