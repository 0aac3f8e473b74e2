package claude

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"perch/internal/base/environ"
	"perch/persist"
	"perch/sessions/launch"
)

var errNotInstalled = errors.New("Claude Code is not installed") //nolint:staticcheck // a proper name

// InstallAdvice implements agent.Agent.
func (Agent) InstallAdvice() string {
	return "Install it with: npm install -g @anthropic-ai/claude-code, or set PERCH_CLAUDE to its path."
}

// Find implements agent.Agent.
func (Agent) Find(env launch.Env) (string, error) {
	if chosen := env.Get(override); chosen != "" {
		cwd, _ := filepath.Abs(".") // without one, only an absolute path is found
		path, err := env.Find(chosen, cwd)
		if err != nil {
			return "", fmt.Errorf("%w where PERCH_CLAUDE says: %w", errNotInstalled, err)
		}
		return path, nil
	}
	// Installers put it in these places, and not all of them see to the PATH.
	var known launch.Env
	for _, dir := range []string{".volta/bin", ".bun/bin", ".npm-global/bin", ".claude/local", ".local/bin"} {
		known = known.WithPath(filepath.Join(env.Home(), dir))
	}
	if path, err := known.WithPath(env.Path()...).Find("claude", ""); err == nil {
		return behindShim(path), nil
	}
	return "", errNotInstalled
}

// behindShim returns the program that npm's claude.cmd runs on Windows, since a prompt cannot pass safely through cmd.exe.
func behindShim(path string) string {
	program := filepath.Join(filepath.Dir(path), "node_modules", "@anthropic-ai", "claude-code", "bin", "claude.exe")
	if _, err := exec.LookPath(program); err == nil && strings.EqualFold(filepath.Ext(path), ".cmd") {
		return program
	}
	return path
}

// Wrapper returns "an alias" or "a function" if typing claude in the shell that env
// came from would run one, and not just the program that Find returns.
func Wrapper(env launch.Env) string {
	switch kind, alias := env.Wrapper(Agent{}.Program()); {
	case kind == "function":
		return "a function"
	case kind == "alias" && !isClaude(env, strings.Trim(alias, `"' `)): // the installer's alias is only its path
		return "an alias"
	}
	return ""
}

func isClaude(env launch.Env, word string) bool {
	home := env.Home()
	named, _ := env.Find(environ.ExpandHome(strings.ReplaceAll(word, "$HOME", home), home), home)
	found, err := Agent{}.Find(env)
	return err == nil && named != "" && persist.Resolve(named) == persist.Resolve(found)
}

// WrapperAdvice is the fix for a Wrapper.
const WrapperAdvice = "To use it, put it in a script and set PERCH_CLAUDE to that. To go without, set PERCH_CLAUDE=claude."

// CheckShell warns of a Wrapper, unless the user has chosen the program.
func (Agent) CheckShell(env launch.Env) error {
	wrapper := Wrapper(env)
	if wrapper == "" || env.Get(override) != "" {
		return nil
	}
	return fmt.Errorf("In your shell claude is %s, which Perch does not run. %s", wrapper, WrapperAdvice) //nolint:staticcheck // a tile's warning is in whole sentences
}

// Home returns the folder where Claude Code keeps its own files.
func Home(env launch.Env) string {
	return cmp.Or(env.Get("CLAUDE_CONFIG_DIR"), filepath.Join(env.Home(), ".claude"))
}
