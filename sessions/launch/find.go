package launch

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoClaude says that Claude Code is nowhere to be found.
var ErrNoClaude = errors.New("Claude Code is not installed")

// InstallAdvice is the fix for ErrNoClaude.
const InstallAdvice = "Install it with: npm install -g @anthropic-ai/claude-code, or set PERCH_CLAUDE to its path."

// Find resolves a program as a shell in dir would, with e's PATH.
func (e Env) Find(program, dir string) (string, error) {
	candidates := []string{program}
	switch {
	case !strings.ContainsAny(program, `/\`):
		candidates = nil
		for _, folder := range slices.DeleteFunc(e.path(), func(folder string) bool { return !filepath.IsAbs(folder) }) {
			candidates = append(candidates, filepath.Join(folder, program))
		}
	case !filepath.IsAbs(program):
		candidates[0] = filepath.Join(dir, program)
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s was not found, or is not a program", program)
}

// Claude returns the path of Claude Code.
func (e Env) Claude() (string, error) {
	if chosen := e.Get("PERCH_CLAUDE"); chosen != "" {
		cwd, _ := filepath.Abs(".") // without one, only an absolute path is found
		path, err := e.Find(chosen, cwd)
		if err != nil {
			return "", fmt.Errorf("%w where PERCH_CLAUDE says: %w", ErrNoClaude, err)
		}
		return path, nil
	}
	// Installers put it in these places, and not all of them see to the PATH.
	var known Env
	for _, dir := range []string{".volta/bin", ".bun/bin", ".npm-global/bin", ".claude/local", ".local/bin"} {
		known = known.WithPath(filepath.Join(e.home(), dir))
	}
	if path, err := known.WithPath(e.path()...).Find("claude", ""); err == nil {
		return behindShim(path), nil
	}
	return "", ErrNoClaude
}

// behindShim returns the program that npm's claude.cmd runs on Windows, since a prompt cannot pass safely through cmd.exe.
func behindShim(path string) string {
	program := filepath.Join(filepath.Dir(path), "node_modules", "@anthropic-ai", "claude-code", "bin", "claude.exe")
	if _, err := exec.LookPath(program); err == nil && strings.EqualFold(filepath.Ext(path), ".cmd") {
		return program
	}
	return path
}

func (e Env) home() string { return cmp.Or(e.Get("HOME"), e.Get("USERPROFILE")) }

// ClaudeHome returns the folder where Claude Code keeps its own files.
func (e Env) ClaudeHome() string {
	return cmp.Or(e.Get("CLAUDE_CONFIG_DIR"), filepath.Join(e.home(), ".claude"))
}
