// Package launch works out the environment that a session starts with, from the user's login shell.
package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"perch/internal/base/environ"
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

// Path returns the folders of the PATH.
func (e Env) Path() []string { return filepath.SplitList(e.Get("PATH")) }

// Home returns the user's home folder.
func (e Env) Home() string { return cmp.Or(e.Get("HOME"), e.Get("USERPROFILE")) }

// WithPath returns e with dirs at the front of its PATH.
func (e Env) WithPath(dirs ...string) Env {
	return e.With("PATH=" + joinPath(slices.Concat(dirs, e.Path())))
}

// joinPath makes a PATH that has each folder once.
func joinPath(dirs []string) string {
	var unique []string
	for _, dir := range dirs {
		if !slices.Contains(unique, dir) {
			unique = append(unique, dir)
		}
	}
	return strings.Join(unique, string(os.PathListSeparator))
}

// inherited reports whether a variable describes the terminal, shell, make or
// session that Perch was started from, and would be false in a new session.
func inherited(name string) bool {
	const (
		names = `_ PWD OLDPWD SHLVL COLUMNS LINES TERM COLORTERM TERMCAP STY TMUX TMUX_PANE WINDOWID GPG_TTY SSH_TTY
			VTE_VERSION WT_SESSION TERM_SESSION_ID TERMINAL_EMULATOR MAKEFLAGS MAKELEVEL MFLAGS DESKTOP_STARTUP_ID XDG_ACTIVATION_TOKEN
			PERCH_SESSION PERCH_PARENT PERCH_PORT PERCH_ROOT`
		prefixes = `TERM_PROGRAM LC_TERMINAL KITTY_ ITERM_ WEZTERM_ GHOSTTY_ ALACRITTY_ KONSOLE_ ZELLIJ ` + scriptPrefix
	)
	return environ.Listed(name, names, prefixes) ||
		slices.ContainsFunc(programs, func(p Program) bool { return environ.Listed(name, p.Running, p.RunningPrefixes) })
}

// Own returns what the user set in e, without what a program around them set for its own children.
func (e Env) Own() Env {
	setAround := map[string]string{
		// A session with a workspace's account. See github.Access.
		"PERCH_ACCOUNT": `PERCH_ACCOUNT PERCH_GH_TOKEN GH_TOKEN GH_ENTERPRISE_TOKEN GH_HOST GH_CONFIG_DIR
			GIT_SSH_COMMAND GIT_CONFIG_PARAMETERS GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL`,
		"PERCH_SESSION": "BROWSER GH_BROWSER",
		// A git hook or alias.
		"GIT_EXEC_PATH": "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX GIT_AUTHOR_DATE",
	}
	for _, p := range programs {
		setAround[p.Marker] += " " + p.ForChildren
		setAround["PERCH_ACCOUNT"] += " " + p.ForAccount
	}
	for marker, names := range setAround {
		if marker != "" && e.Get(marker) != "" {
			e = environ.Without(e, strings.Fields(names)...)
		}
	}
	return e.without(inherited)
}

// fromTerminal reports whether e is that of a shell in a terminal window or over SSH. A
// desktop that was started from the console has the console's TERM.
func (e Env) fromTerminal() bool {
	return e.Get("SHLVL") != "" && !slices.Contains([]string{"", "dumb", "linux"}, e.Get("TERM"))
}

// ForTerminal returns e as a program in Perch's terminal should see it.
func (e Env) ForTerminal(dir, version string) Env {
	return e.without(inherited).withLocale(runtime.GOOS).With(
		"TERM=xterm-256color", "COLORTERM=truecolor", "TERM_PROGRAM=Perch", "TERM_PROGRAM_VERSION="+version, "PWD="+dir,
	)
}

// withLocale does what macOS leaves to a terminal. Without a locale, pbcopy garbles all but ASCII.
func (e Env) withLocale(goos string) Env {
	if goos != "darwin" || cmp.Or(e.Get("LC_ALL"), e.Get("LC_CTYPE"), e.Get("LANG")) != "" {
		return e
	}
	return e.With("LANG=en_US.UTF-8")
}

// Base returns the part of the app's environment that every session may have. That is all of it
// from a launcher or a service, but a terminal's shell may be in some project and hold its secrets.
func (e Env) Base() Env {
	if e.fromTerminal() {
		return e.Desktop()
	}
	return e.Own()
}
