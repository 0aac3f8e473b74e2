// Package launch works out what a session runs: the user's environment, where
// Claude Code is, and the arguments that start or resume it.
package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"perch/internal/environ"
)

// Env is a list of NAME=value entries. Its methods return copies.
type Env []string

// Get returns a variable's value.
func (e Env) Get(name string) string { return environ.Get(e, name) }

// With returns e with entries added, each replacing any of the same name.
func (e Env) With(entries ...string) Env { return environ.With(e, entries...) }

func (e Env) without(drop func(name string) bool) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool { return drop(environ.Name(entry)) })
}

func (e Env) path() []string { return filepath.SplitList(e.Get("PATH")) }

// WithPath returns e with dirs at the front of its PATH.
func (e Env) WithPath(dirs ...string) Env {
	rest := slices.DeleteFunc(e.path(), func(dir string) bool { return slices.Contains(dirs, dir) })
	return e.With("PATH=" + strings.Join(slices.Concat(dirs, rest), string(os.PathListSeparator)))
}

// inherited reports whether a variable describes the terminal, shell, make or
// Claude session that Perch was started from, and would be false in a session.
func inherited(name string) bool {
	names := []string{
		"_", "PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES", "TERMCAP", "STY", "TMUX", "TMUX_PANE", "WINDOWID",
		"VTE_VERSION", "WT_SESSION", "TERM_SESSION_ID", "TERMINAL_EMULATOR", "LC_TERMINAL", "LC_TERMINAL_VERSION",
		"MAKEFLAGS", "MAKELEVEL", "MFLAGS", "DESKTOP_STARTUP_ID", "XDG_ACTIVATION_TOKEN", "PERCH_SESSION",
		"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SSE_PORT",
	}
	prefixes := []string{"KITTY_", "ITERM_", "WEZTERM_", "GHOSTTY_", "ALACRITTY_", "KONSOLE_", "ZELLIJ"}
	return slices.Contains(names, name) || slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
}

// ForTerminal returns e as a program in Perch's terminal should see it.
func (e Env) ForTerminal(dir, version string) Env {
	return e.without(inherited).With(
		"TERM=xterm-256color", "COLORTERM=truecolor", "TERM_PROGRAM=Perch", "TERM_PROGRAM_VERSION="+version, "PWD="+dir,
	)
}
