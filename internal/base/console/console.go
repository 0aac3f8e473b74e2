// Package console runs command-line programs in the background of a desktop app.
package console

import (
	"context"
	"os/exec"
	"time"
)

// Command is exec.CommandContext for a program that shows no window, and whose
// children cannot keep the caller waiting once it has ended.
func Command(ctx context.Context, path string, env []string, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, env, time.Second
	hide(cmd)
	return cmd
}
