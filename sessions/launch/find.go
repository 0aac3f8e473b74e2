package launch

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"perch/persist"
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

// The login shell leaves its findings in variables with this prefix, which no session gets.
const (
	scriptPrefix = "PERCH_SHELL_"
	// wrapperVariable is "alias" or "function" if the shell has one named claude, and aliasVariable is the alias's text.
	wrapperVariable = scriptPrefix + "WRAPPER"
	aliasVariable   = scriptPrefix + "ALIAS"
)

// Wrapper returns "an alias" or "a function" if typing claude in the shell that e
// came from would run one, and not just the program that Claude returns.
func (e Env) Wrapper() string {
	switch e.Get(wrapperVariable) {
	case "function":
		return "a function"
	case "alias":
		if !e.isClaude(strings.Trim(e.Get(aliasVariable), `"' `)) { // the installer's alias is only its path
			return "an alias"
		}
	}
	return ""
}

func (e Env) isClaude(word string) bool {
	named, _ := e.Find(strings.NewReplacer("~/", e.home()+"/", "$HOME", e.home()).Replace(word), e.home())
	found, err := e.Claude()
	return err == nil && named != "" && persist.Resolve(named) == persist.Resolve(found)
}

// WrapperAdvice is the fix for a Wrapper.
const WrapperAdvice = "To use it, put it in a script and set PERCH_CLAUDE to that. To go without, set PERCH_CLAUDE=claude."

// Bypassed warns of a Wrapper, unless the user has chosen the program.
func (e Env) Bypassed() error {
	if e.Wrapper() == "" || e.Get("PERCH_CLAUDE") != "" {
		return nil
	}
	return warnf("In your shell claude is %s, which Perch does not run. %s", e.Wrapper(), WrapperAdvice)
}

// warnf returns a warning for a session's tile. Unlike other errors, it is in whole sentences.
func warnf(format string, args ...any) error { return fmt.Errorf(format, args...) }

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
