package app

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"perch/persist"
	"perch/sessions/launch"
	"perch/sessions/pty"
)

func findExecutable() (string, error) {
	executable, err := os.Executable()
	if err == nil {
		executable, err = filepath.EvalSymlinks(executable) // it may have been started through the launcher
	}
	if err != nil {
		return "", fmt.Errorf("find the perch binary: %w", err)
	}
	return executable, nil
}

// installLauncher points the home's bin/perch at executable. Sessions' hooks and PATH
// go through it, so they keep working when the binary is moved, rebuilt or updated.
func installLauncher(home persist.Home, executable string) (launcher string, err error) {
	launcher, link := filepath.Join(home.State, "bin", "perch"), os.Symlink
	if runtime.GOOS == "windows" { // where symbolic links take a privilege
		launcher, link = launcher+".exe", persist.CopyProgram
	}
	if executable == launcher {
		return launcher, nil
	}
	fresh := launcher + ".new"
	_ = os.Remove(fresh) // left by a crash, if anything
	if err = os.MkdirAll(filepath.Dir(launcher), 0o700); err == nil {
		err = link(executable, fresh)
	}
	if err == nil {
		err = os.Rename(fresh, launcher)
	}
	if _, missing := os.Stat(launcher); err != nil && missing != nil { // the one from before will do
		return "", fmt.Errorf("install %s: %w", launcher, err)
	}
	return launcher, nil
}

// Command runs executable as an app for a command. The app will serve
// every project, so of that command's variables it gets only the desktop's.
func Command(executable string, headless bool) *exec.Cmd {
	cmd := successorCommand(executable, headless)
	cmd.Env = launch.Env(os.Environ()).Desktop()
	return cmd
}

// successorCommand runs executable as an app with this one's environment.
func successorCommand(executable string, headless bool) *exec.Cmd {
	if headless {
		return exec.Command(executable, "--headless")
	}
	return exec.Command(executable)
}

func stderrPath(home persist.Home) string { return filepath.Join(home.State, "stderr.log") }

// StartDetached starts an app that outlives this process and its terminal.
func StartDetached(home persist.Home, cmd *exec.Cmd) error {
	output, err := os.OpenFile(stderrPath(home), os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer output.Close()
	cmd.Stderr = output
	pty.Detach(cmd)
	return cmd.Start()
}

// StartupError returns what the app that was last started detached wrote to standard error.
func StartupError(home persist.Home) string {
	said, _ := os.ReadFile(stderrPath(home)) // it may not have got that far
	return strings.TrimPrefix(strings.TrimSpace(string(said)), "perch: ")
}
