package claude

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"perch/internal/base/environ"
	"perch/persist"
	"perch/sessions/launch"
)

// InstallAdvice implements agent.Agent.
func (a Agent) InstallAdvice() string { return a.Program().InstallAdvice() }

// Find implements agent.Agent.
func (a Agent) Find(env launch.Env) (string, error) {
	path, err := a.Program().Find(env)
	if err != nil || env.Get(override) != "" {
		return path, err
	}
	return behindShim(path), nil
}

// behindShim returns the program that npm's claude.cmd runs on Windows, since a prompt cannot pass safely through cmd.exe.
func behindShim(path string) string {
	program := filepath.Join(filepath.Dir(path), "node_modules", "@anthropic-ai", "claude-code", "bin", "claude.exe")
	if _, err := exec.LookPath(program); err == nil && strings.EqualFold(filepath.Ext(path), ".cmd") {
		return program
	}
	return path
}

// Wrapper implements agent.Examiner.
func (Agent) Wrapper(env launch.Env) (kind, advice string) { return wrapperIn(env), wrapperAdvice }

// wrapperIn returns "an alias" or "a function" if typing claude in the shell that env
// came from would run one, and not just the program that Find returns.
func wrapperIn(env launch.Env) string {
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

const wrapperAdvice = "To use it, put it in a script and set PERCH_CLAUDE to that. To go without, set PERCH_CLAUDE=claude."

// CheckShell warns of a Wrapper, unless the user has chosen the program.
func (Agent) CheckShell(env launch.Env) error {
	wrapper := wrapperIn(env)
	if wrapper == "" || env.Get(override) != "" {
		return nil
	}
	return fmt.Errorf("In your shell claude is %s, which Perch does not run. %s", wrapper, wrapperAdvice) //nolint:staticcheck // a tile's warning is in whole sentences
}

// Home returns the folder where Claude Code keeps its own files.
func Home(env launch.Env) string {
	return cmp.Or(env.Get("CLAUDE_CONFIG_DIR"), filepath.Join(env.Home(), ".claude"))
}
