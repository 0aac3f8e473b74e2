// Package demo runs the real app in a scratch home, on invented projects.
//
// The app is a child process whose environment has nothing of the user's but their desktop. The
// perch binary stands in for Claude Code and for gh, under other names. When the demo ends, by
// Quit, by a signal or by the death of either process, the other leaves no process or file behind.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"perch/internal/api"
	"perch/internal/app"
	"perch/internal/base/confine"
	"perch/internal/demo/claude"
	"perch/internal/demo/fixtures"
	"perch/internal/demo/gh"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions/pty"
)

// The names under which the binary runs in a demo.
const (
	roleApp    = "perch-demo"
	roleClaude = "demo-claude"
	roleGH     = "demo-gh"
)

const headlessFlag = "--headless"

// Run is the demo. It calls ready once the sessions have been started, and returns when ctx or the app ends.
func Run(ctx context.Context, headless bool, complaints io.Writer, ready func(persist.Home)) (err error) {
	dir, err := os.MkdirTemp("", scratchPrefix)
	if err != nil {
		return err
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return err
	}
	s := scratch(persist.Resolve(dir))
	defer func() {
		if ctx.Err() != nil { // whatever that cut short
			err = nil
		}
		err = errors.Join(err, s.remove())
	}()
	projects, err := fixtures.Projects()
	if err != nil {
		return err
	}
	env, git, err := s.install()
	if err != nil {
		return err
	}
	for _, p := range projects {
		if err := s.createRepos(ctx, gh.GitAt(git, env), p); err != nil {
			return err
		}
	}

	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(running, s.program(roleApp))
	cmd.Dir, cmd.Env, cmd.Stderr = string(s), env, complaints
	if headless {
		cmd.Args = append(cmd.Args, headlessFlag)
	}
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	cmd.Cancel, cmd.WaitDelay = lifeline.Close, 2*grace
	pty.Detach(cmd) // so that Ctrl+C comes here alone
	if err := cmd.Start(); err != nil {
		return err
	}
	populated := make(chan error, 1)
	go func() {
		err := s.open(running, projects)
		switch {
		case err == nil:
			ready(s.home())
		case running.Err() != nil || !app.Running(s.home()):
			err = nil // it was quit meanwhile
		default:
			stop()
		}
		populated <- err
	}()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return err
	}
	stop()
	switch failure := <-populated; {
	case !cmd.ProcessState.Success(): // it has said why, and a failure to set up follows from that
		return fmt.Errorf("the demo's app ended: %v", cmd.ProcessState)
	case failure != nil:
		return fmt.Errorf("set up the demo: %w", failure)
	}
	return nil
}

func (s scratch) open(ctx context.Context, projects []fixtures.Project) error {
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		if _, err := api.About.Call(ctx, api.OnSocket(s.home())); err == nil {
			break
		}
	}
	for _, p := range projects {
		if err := s.populate(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

// Role returns the part that a process has in a demo, going by its name, or nil if it has none.
func Role(name string, start app.Start) func(args []string, in *os.File, out io.Writer) error {
	if !confine.Active() {
		return nil
	}
	switch strings.TrimSuffix(filepath.Base(name), ".exe") {
	case roleClaude:
		return claude.Main
	case roleGH:
		return func(args []string, in *os.File, out io.Writer) error { return gh.Main(args, in, out) }
	case roleApp:
		return func(args []string, in *os.File, _ io.Writer) error { return runApp(start, len(args) > 0, in) }
	}
	return nil
}

// runApp ends when its lifeline closes, as it does even if the process at the other end is killed.
func runApp(start app.Start, headless bool, lifeline io.Reader) error {
	s := scratch(os.Getenv(confine.Variable))
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		_, _ = io.Copy(io.Discard, lifeline) // any end of it will do
	}()
	demo := app.Start{Version: start.Version, Err: start.Err} // with no Origin, it has no updates
	if !headless {
		demo.Windows = func(ctx context.Context, desktop app.Desktop) error {
			notice := service.Report{Topic: "demo", Problem: service.Problem{Cause: "Demo: everything here is invented"}}
			if err := api.ReportProblem.Call(ctx, desktop.Machine, notice); err != nil {
				return err
			}
			return start.Windows(ctx, desktop)
		}
	}
	err := app.Run(ctx, s.home(), demo)
	if ctx.Err() != nil {
		_ = s.remove() // in case Run's process has died. If not, it tries again and reports
	}
	return err
}
