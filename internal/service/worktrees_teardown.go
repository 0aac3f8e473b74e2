package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"perch/internal/base/console"
	"perch/internal/base/plain"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
)

const (
	teardownTimeout = 5 * time.Minute
	// teardownTail is how many bytes from the end of its output a failure quotes.
	teardownTail = 300
)

// ErrTeardown says that a worktree was kept because its teardown command did not succeed.
var ErrTeardown = errors.New("its teardown command failed")

// workspaceOf returns the workspace that a worktree was made for, or else the one that holds its repository.
func (svc *Worktrees) workspaceOf(tree worktree.Worktree) workspace.Workspace {
	w, err := workspace.Find(svc.state.Workspaces.Get(), tree.Workspace)
	if err != nil {
		w, _ = svc.workspaces.At(tree.Source)
	}
	return w
}

// teardown runs the workspace's teardown command in a worktree, if it has one.
func (svc *Worktrees) teardown(ctx context.Context, tree worktree.Worktree) error {
	err := svc.workspaces.Reread()
	if w := svc.workspaceOf(tree); err == nil && w.Commands.Teardown != "" {
		err = svc.runTeardown(ctx, w, commandDir(tree, w))
	}
	if err != nil {
		return fmt.Errorf("%s was not removed, as %w: %w", tree.Dir, ErrTeardown, err)
	}
	return nil
}

func (svc *Worktrees) runTeardown(ctx context.Context, w workspace.Workspace, dir string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, teardownTimeout, fmt.Errorf("it did not finish within %v", teardownTimeout))
	defer cancel()
	env, _ := svc.sessionEnv(ctx, dir, nil)                // it is usable despite a warning
	env, _ = svc.accounts.attach(ctx, env, w.Account, dir) // it then acts as nobody
	env = svc.withCheckout(env, dir)
	args := env.Shell(w.Commands.Teardown)
	shell, err := env.Find(args[0], dir)
	if err != nil {
		return err
	}
	output, err := os.CreateTemp("", "perch-teardown-") // a pipe would end with the app, and with it what the command left running
	if err != nil {
		return err
	}
	defer os.Remove(output.Name())
	defer output.Close()
	cmd := console.Command(ctx, shell, env, dir, args[1:]...)
	cmd.Stdout, cmd.Stderr = output, output
	console.Isolate(cmd)
	if err = cmd.Run(); err == nil {
		return nil
	}
	size, _ := output.Seek(0, io.SeekEnd) // the exit status will do without the output
	tail, _ := io.ReadAll(io.NewSectionReader(output, max(0, size-teardownTail), teardownTail))
	return errors.New(plain.Join(cmp.Or(context.Cause(ctx), err).Error(), plain.Line(string(tail), teardownTail)))
}
