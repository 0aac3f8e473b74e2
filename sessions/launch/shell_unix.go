//go:build unix

package launch

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"perch/internal/base/environ"
	"perch/persist"
	"perch/sessions/pty"
)

// Values reach a script in variables, as other users can read its text.
const (
	keptPrefix  = scriptPrefix + "KEPT_"
	dirVariable = scriptPrefix + "DIR"
	// execVariable is the program that a start-up file tried to exec.
	execVariable = scriptPrefix + "EXEC"
)

// A script lists the environment between marks, since start-up files print things too.
const (
	markStart   = scriptPrefix + "LIST=start"
	markPartial = scriptPrefix + "LIST=partial"
	markWhole   = scriptPrefix + "LIST=whole"

	printMark = "/usr/bin/env -0 -i "
	listing   = printMark + markStart + "; /usr/bin/env -0; "
)

// dialect is how a shell is made to do what it does before its first prompt.
type dialect struct {
	assign  string // a format that exports a name with a value
	prompt  string // runs the prompt's hooks
	wrapper string // a format that, given a program's name and two variables, sets those to its type and its alias
	// With the flag bare the shell reads no start-up files, and startup reads them as it would have.
	bare, startup string
}

func dialectOf(shell string) (d dialect, known bool) {
	d, known = map[string]dialect{
		"bash": {
			assign: `export %s="%s"`,
			// Hooks that share history between terminals would save this shell's, which is empty.
			prompt:  `for perch_hook in "${PROMPT_COMMAND[@]-}"; do HISTFILE=/dev/null eval "$perch_hook"; done`,
			wrapper: `export %[2]s="$(type -t %[1]s)" %[3]s="${BASH_ALIASES[%[1]s]-}"`,
			bare:    "--noprofile",
			startup: `[ -r /etc/profile ] && . /etc/profile
				for perch_file in ~/.bash_profile ~/.bash_login ~/.profile; do [ -r "$perch_file" ] && { . "$perch_file"; break; }; done`,
		},
		"zsh": {
			assign: `export %s="%s"`,
			prompt: `for perch_hook in precmd "${precmd_functions[@]-}"; do (( ${+functions[$perch_hook]} )) && HISTFILE=/dev/null eval '"$perch_hook"'; done`,
			wrapper: `(( ${+functions[%[1]s]} )) && export %[2]s=function
				(( ${+functions[%[1]s]} )) || export %[2]s=${aliases[%[1]s]+alias} %[3]s="${aliases[%[1]s]-}"`,
			bare: "-f",
			startup: `for perch_name in zshenv zprofile zshrc zlogin; do
				for perch_file in /etc/zsh/$perch_name /etc/$perch_name "${ZDOTDIR:-$HOME}/.$perch_name"; do [ -r "$perch_file" ] && . "$perch_file"; done
				done`,
		},
		"fish": {
			assign:  `set -gx %s "%s"`,
			prompt:  `emit fish_prompt`,
			wrapper: `functions -q %[1]s && set -gx %[2]s function; abbr -q %[1]s && set -gx %[2]s alias`,
		},
	}[filepath.Base(shell)]
	return d, known
}

// attempt is one way to run a shell.
type attempt struct {
	flags   []string
	script  string
	env     Env  // more to start it with
	hooks   bool // the script puts the caller's variables back, and runs the prompt's hooks
	partial bool // the shell is not interactive, so it skips some start-up files
}

// attempts lists the ways to run the shell, the one most like a terminal first. None gives it a
// terminal, where a start-up file would attach to the user's tmux or wait for a passphrase.
func (q query) attempts() []attempt {
	const simple = listing + printMark + markWhole
	// Start-up files leave out their multiplexer when they seem to be inside it. tmux replaces
	// whatever TMUX names with its socket, so this is a path that can never exist.
	nested := Env{"TMUX=/dev/null/none,0,0", "STY=perch", "ZELLIJ=0"}
	interactive := []string{"-l", "-i"}
	rest := []attempt{{flags: []string{"-l"}, script: simple, partial: true}, {script: simple, partial: true}}
	d, known := dialectOf(q.shell)
	switch {
	case strings.HasSuffix(q.shell, "csh"): // which takes no other flag beside -l
		return []attempt{{script: simple}}
	case !known:
		return append([]attempt{{flags: interactive, script: simple}, {flags: interactive, script: simple, env: nested}}, rest...)
	}

	script, values := q.script(d)
	first := attempt{flags: interactive, script: script + "exec " + printMark + markWhole, env: values, hooks: true} // exec skips the logout files
	second := first
	second.env = slices.Concat(values, nested)
	if d.bare != "" {
		const noExec = `exec() { [ "${1-}" = -l ] && shift; [ $# = 0 ] || export ` + execVariable + `="$1"; }`
		second.flags = append([]string{d.bare}, interactive...)
		second.script = noExec + "\n" + d.startup + "\n" + script + "builtin exec " + printMark + markWhole
	}
	return append([]attempt{first, second}, rest...)
}

// script returns what the shell runs after its start-up files, and the variables which that reads.
func (q query) script(d dialect) (script string, values Env) {
	var lines []string
	if filepath.Base(q.shell) == "bash" && skipsBashrc(q.start.Home()) {
		lines = append(lines, `[ -r ~/.bashrc ] && . ~/.bashrc`)
	}
	assign := func(name, value, expression string) {
		values = append(values, keptPrefix+name+"="+value)
		lines = append(lines, "eval '"+fmt.Sprintf(d.assign, name, expression)+"'") // a name that is read-only stops only its eval
	}
	identifier := regexp.MustCompile(`^[A-Za-z_]\w*$`)
	for _, entry := range q.keep {
		if name := environ.Name(entry); identifier.MatchString(name) {
			assign(name, entry[len(name)+1:], "$"+keptPrefix+name)
		}
	}
	if len(q.front) > 0 {
		assign("PATH", joinPath(q.front), "$"+keptPrefix+"PATH:$PATH")
	}
	enter := `cd "$` + dirVariable + `"`
	if q.there {
		enter = `test "$PWD" = "$` + dirVariable + `" || ` + enter
	}
	for _, p := range programs {
		lines = append(lines, fmt.Sprintf(d.wrapper, p.Name, p.variable(typePrefix), p.variable(aliasPrefix)))
	}
	lines = append(lines, listing+printMark+markPartial, enter, d.prompt, listing)
	return strings.Join(lines, "\n"), append(values, dirVariable+"="+q.dir)
}

// skipsBashrc reports whether a login bash would not read .bashrc, which a Linux terminal's does.
func skipsBashrc(home string) bool {
	for _, name := range []string{".bash_profile", ".bash_login", ".profile"} {
		data, err := persist.ReadFile(filepath.Join(home, name), 1<<20)
		mentions := func(file string) bool { return regexp.MustCompile(`(?m)^[^#\n]*` + file).Match(data) }
		switch {
		case mentions("bashrc"):
			return false
		case err == nil && !mentions(`\.profile`):
			return true
		}
	}
	return true
}

// run returns the last environment that the shell listed, with an error unless that was the whole.
func (q query) run(ctx context.Context, a attempt) (Env, error) {
	shell, err := q.start.Find(q.shell, q.dir)
	if err != nil {
		return nil, err
	}
	output, input := io.Pipe()
	defer output.Close()
	cmd := exec.Command(shell, slices.Concat(a.flags, []string{"-c", a.script})...)
	cmd.Env, cmd.Dir, cmd.Stdout = slices.Concat(q.start.ForTerminal(q.dir, ""), a.env), q.dir, input
	cmd.WaitDelay = time.Second // an agent that a start-up file started may hold the pipe
	pty.Detach(cmd)             // an interactive shell would take over Perch's terminal
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() { input.CloseWithError(cmp.Or(cmd.Wait(), errors.New("it ended early"))) }()
	defer context.AfterFunc(ctx, func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it may have just ended
		input.Close()
	})()
	return readListings(output)
}

func readListings(output io.Reader) (last Env, err error) {
	const limit = 32 << 20
	var entries Env
	for reader := bufio.NewReader(io.LimitReader(output, limit)); ; {
		entry, err := reader.ReadString(0)
		if err != nil {
			return last, err
		}
		entry = strings.TrimSuffix(entry, "\x00")
		switch {
		case strings.HasSuffix(entry, markStart):
			entries = nil
		case strings.HasSuffix(entry, markPartial):
			last = entries
		case strings.HasSuffix(entry, markWhole):
			return entries, nil
		default:
			entries = append(entries, entry)
		}
	}
}
