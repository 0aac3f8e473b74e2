//go:build e2e

package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"perch/internal/e2e/await"
)

// Shell is a login shell.
type Shell string

// The shells that .ci/packages installs.
const (
	Bash Shell = "bash"
	Zsh  Shell = "zsh"
	Fish Shell = "fish"
)

// StartupFile returns where an interactive shell's own file is, below Home.
func (s Shell) StartupFile() string {
	return map[Shell]string{Bash: ".bashrc", Zsh: ".zshrc", Fish: ".config/fish/config.fish"}[s]
}

// UseShell makes shell the user's. Its start-up file greets them, puts ~/tools on the PATH,
// exports FROM_STARTUP and where the mock API is, hooks direnv in, and ends with more.
func (r *Rig) UseShell(shell Shell, more string) {
	r.t.Helper()
	r.Setenv("SHELL=/usr/bin/" + string(shell))
	lines := []string{
		`printf '\033]0;home\007Welcome back\n\0You have mail'; echo 'warning: a plugin is out of date' >&2`,
		`export PATH="$HOME/tools:` + filepath.Dir(Binary()) + `:/usr/bin:/bin" FROM_STARTUP=yes`,
	}
	for _, entry := range r.Env {
		if strings.HasPrefix(entry, "ANTHROPIC_") || strings.HasPrefix(entry, "CLAUDE_") || strings.HasPrefix(entry, "DISABLE_") {
			lines = append(lines, "export "+entry)
		}
	}
	hook := fmt.Sprintf(`eval "$(direnv hook %s)"`, shell)
	if shell == Fish {
		hook = "direnv hook fish | source"
		r.WriteFile(".local/share/fish/generated_completions/none", "") // or fish makes them from every manual page, in the background
	}
	r.WriteFile(shell.StartupFile(), strings.Join(append(lines, hook, more, ""), "\n"))
}

// Setenv changes the environment of what the rig starts from now on.
func (r *Rig) Setenv(entry string) {
	name, _, _ := strings.Cut(entry, "=")
	r.Env = append(slices.DeleteFunc(slices.Clone(r.Env), func(old string) bool { return strings.HasPrefix(old, name+"=") }), entry)
}

// Sh runs a script in dir that must succeed, and returns its output.
func (r *Rig) Sh(dir, script string) string {
	r.t.Helper()
	cmd := r.Command(context.Background(), "sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Envrc gives a project an .envrc that the user has allowed, and returns the project's path.
func (r *Rig) Envrc(project, content string) string {
	r.t.Helper()
	dir := filepath.Dir(r.WriteFile(filepath.Join(projects, project, ".envrc"), content+"\n"))
	r.Sh(dir, "direnv allow")
	return dir
}

// Trust has Claude Code trust a repository, which its trust in the folder above does not reach.
func (r *Rig) Trust(dir string) {
	r.t.Helper()
	quoted, err := json.Marshal(dir)
	await.Must(r.t, err)
	config, err := os.ReadFile(filepath.Join(r.Home, ".claude.json"))
	await.Must(r.t, err)
	const list = `"projects": {`
	r.WriteFile(".claude.json", strings.Replace(string(config), list, list+string(quoted)+`: {"hasTrustDialogAccepted": true},`, 1))
}
