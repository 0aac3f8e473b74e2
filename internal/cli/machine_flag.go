package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/base/qualified"
	"perch/internal/feature/machine"
	"perch/internal/tool/ssh"
	"perch/sessions"
	"perch/sessions/keeper"
)

const machineFlag = "machine"

// addMachineFlag gives it to every command that can act on another machine.
func (c *commands) addMachineFlag(root *cobra.Command) {
	desktopOnly := strings.Fields("machine relay quit update open focus sign-in demo version")
	for _, cmd := range root.Commands() {
		if !slices.Contains(desktopOnly, cmd.Name()) {
			cmd.PersistentFlags().String(machineFlag, "", "act on the machine with this `name`, whose paths are from its home folder")
			_ = cmd.RegisterFlagCompletionFunc(machineFlag, c.completeMachine)
		}
	}
}

// chooseMachine sends the command's calls to the machine that it names, if any.
func (c *commands) chooseMachine(cmd *cobra.Command) (err error) {
	flag := cmd.Flags().Lookup(machineFlag)
	if flag == nil || flag.Value.String() == "" {
		return nil
	}
	if err := keeper.CheckSelf(c.home); err != nil {
		return err
	}
	c.machine, err = c.findMachine(cmd.Context(), flag.Value.String())
	c.client = c.client.On(c.machine.Name)
	if family := strings.Fields(cmd.CommandPath())[1]; slices.Contains([]string{"task", "board", "doctor"}, family) {
		cmd.RunE = c.runThere
	}
	return err
}

// runThere is for a command that works on files and not through the app. It takes a login of its own.
func (c *commands) runThere(cmd *cobra.Command, _ []string) error {
	program, err := exec.LookPath("ssh")
	if err != nil {
		return err
	}
	line := machine.CommandLine(withoutMachine(c.args))
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	there := ssh.Program{Path: program, Env: os.Environ()}.Command(ctx, c.machine.Destination, line)
	there.Stdin, there.Stderr = c.In, c.Err
	out, err := there.StdoutPipe()
	if err == nil {
		err = there.Start()
	}
	if err == nil {
		err = machine.CopyOutput(c.Out, out)
	}
	if err == nil {
		err = there.Wait()
	}
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return statusError{errors.New("the command failed on " + c.machine.Name), exit.ExitCode()}
	}
	return err
}

// withoutMachine takes the flag out of a command line.
func withoutMachine(args []string) []string {
	i := slices.IndexFunc(args, func(arg string) bool { return arg == "--"+machineFlag || strings.HasPrefix(arg, "--"+machineFlag+"=") })
	if strings.Contains(args[i], "=") {
		return slices.Concat(args[:i], args[i+1:])
	}
	return slices.Concat(args[:i], args[i+2:])
}

// abs makes a path absolute on the machine that the command is for.
func (c *commands) abs(name string) (string, error) {
	switch {
	case c.machine.Name == "":
		return filepath.Abs(name)
	case path.IsAbs(name):
		return path.Clean(name), nil
	}
	return path.Join(c.machine.Home, strings.TrimPrefix(name+"/", "~/")), nil
}

// absFor is abs on a session's machine.
func (c *commands) absFor(ctx context.Context, s sessions.Session, name string) (_ string, err error) {
	if on := qualified.Machine(s.ID); on != "" {
		c.machine, err = c.findMachine(ctx, on)
	}
	if err != nil {
		return "", err
	}
	return c.abs(name)
}
