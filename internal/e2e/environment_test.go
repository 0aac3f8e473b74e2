//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perch/internal/base/environ"
	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func inEachShell(t *testing.T, test func(*testing.T, *rig.Rig, rig.Shell)) {
	t.Parallel()
	for _, shell := range []rig.Shell{rig.Bash, rig.Zsh, rig.Fish} {
		t.Run(string(shell), func(t *testing.T) {
			t.Parallel()
			test(t, rig.New(t, headless()), shell)
		})
	}
}

// wantEnv checks variables of a session's program. An empty value stands for none.
func wantEnv(t *testing.T, s rig.Session, entries ...string) []string {
	t.Helper()
	env := s.Await(rig.Idle).PID.Env()
	for _, entry := range entries {
		name := environ.Name(entry)
		if got := name + "=" + environ.Get(env, name); got != entry {
			t.Errorf("%s has %s, want %s", s.Name, got, entry)
		}
	}
	return env
}

// wantNote checks that a session's note on its environment has text, or with none that there is no note.
func wantNote(t *testing.T, s rig.Session, text string) {
	t.Helper()
	var got string
	for _, note := range s.Await(rig.Idle).Notes {
		if note.Kind == "environment" {
			got = note.Text
		}
	}
	if !strings.Contains(got, text) || text == "" && got != "" {
		t.Errorf("%s has the note %q, want %q", s.Name, got, text)
	}
}

func restorable(r *rig.Rig, name string) rig.Session {
	return r.New(name, "--restart", "--exec", "--", "cat")
}

func relaunch(r *rig.Rig) {
	r.Perch("quit")
	r.Launch()
}

func TestASessionHasWhatItsFoldersHooksSet(t *testing.T) {
	inEachShell(t, func(t *testing.T, r *rig.Rig, shell rig.Shell) {
		// As version managers do, one hook runs on entering a folder and one before each prompt.
		r.UseShell(shell, map[rig.Shell]string{
			rig.Bash: `cd() { builtin cd "$@" && export ENTERED=${PWD##*/}; }; PROMPT_COMMAND+=('export PROMPTED=${PWD##*/}; history -w'); builtin cd`,
			rig.Zsh:  `chpwd() { export ENTERED=${PWD:t} }; precmd() { export PROMPTED=${PWD:t} }; cd`,
			rig.Fish: `function entered -v PWD; set -gx ENTERED (basename $PWD); end
				function prompted -e fish_prompt; set -gx PROMPTED (basename $PWD); end; cd`,
		}[shell])
		history := r.WriteFile(".bash_history", "make cider\n")
		const awkward = "pat's plums; 2"
		allowed := r.Envrc(awkward, "export CLIENT_KEY='two\nlines'; PATH_add bin")
		r.WriteFile("projects/cloned/.envrc", "touch ran; export CLIENT_KEY=cloned\n")
		own, cloned, plain := restorable(r, awkward), restorable(r, "cloned"), restorable(r, "plain")

		check := func() {
			env := wantEnv(t, own, "FROM_STARTUP=yes", "CLIENT_KEY=two\nlines", "ENTERED="+awkward, "PROMPTED="+awkward)
			if path := filepath.SplitList(environ.Get(env, "PATH")); path[1] != allowed+"/bin" || !slices.Contains(path, r.Home+"/tools") {
				t.Errorf("the PATH is %q", path)
			}
			if i := slices.IndexFunc(env, func(entry string) bool { return strings.HasPrefix(entry, "PERCH_SHELL") }); i >= 0 {
				t.Errorf("the session has %s", env[i])
			}
			wantNote(t, own, "")
			wantEnv(t, plain, "FROM_STARTUP=yes", "CLIENT_KEY=", "PROMPTED=plain")
			wantEnv(t, cloned, "FROM_STARTUP=yes", "CLIENT_KEY=")
			wantNote(t, cloned, "direnv has blocked "+cloned.Dir+"/.envrc")
		}
		check()
		relaunch(r)
		check()
		if _, err := os.Stat(filepath.Join(cloned.Dir, "ran")); err == nil {
			t.Error("the blocked .envrc was run")
		}
		if kept, _ := os.ReadFile(history); string(kept) != "make cider\n" {
			t.Errorf("the shell's history became %q", kept)
		}
	})
}

func TestACommandGivesItsOwnVariablesButNotThoseOfTheProjectItLeaves(t *testing.T) {
	inEachShell(t, func(t *testing.T, r *rig.Rig, shell rig.Shell) {
		r.UseShell(shell, "export REGION=home MODEL=usual")
		a := r.Envrc("a", "export CLIENT_KEY=of-a REGION=of-a; PATH_add bin")
		b := r.Envrc("b", "export OTHER_KEY=of-b")
		r.Sh(a, `export TERM=xterm SHLVL=1 REGION=home; eval "$(direnv export bash | sed "s/\\$'/'/g")"
			export MODEL='a "choice"' PATH=/venv/bin:$PATH
			CLIENT_KEY=by-hand perch new --name a --exec -- cat
			perch new ../b --name b --exec -- cat`)
		list := r.List()
		here, there := r.Handle(list[0]), r.Handle(list[1])

		env := wantEnv(t, here, "CLIENT_KEY=by-hand", "REGION=of-a", `MODEL=a "choice"`)
		if path := environ.Get(env, "PATH"); !strings.Contains(path, "perch/bin:/venv/bin:"+a+"/bin:") {
			t.Errorf("the PATH is %s", path)
		}
		env = wantEnv(t, there, "CLIENT_KEY=", "OTHER_KEY=of-b", "REGION=home", `MODEL=a "choice"`, "PWD="+b)
		if path := environ.Get(env, "PATH"); strings.Contains(path, a+"/bin") {
			t.Errorf("the PATH is %s", path)
		}
	})
}

func TestAStartupFileThatEndsInExecKeepsWhatItExported(t *testing.T) {
	inEachShell(t, func(t *testing.T, r *rig.Rig, shell rig.Shell) {
		r.Envrc("orchard", "export CLIENT_KEY=of-orchard")
		endings := map[rig.Shell][]string{
			rig.Bash: {"exec tmux", `[ -z "$TMUX" ] && { tmux new; exit; }`},
			rig.Zsh:  {"exec tmux", `[[ -z $TMUX ]] && exec /usr/bin/tmux new -A -s main`},
			rig.Fish: {"if status is-interactive; and not set -q TMUX; exec tmux; end"},
		}
		for _, ending := range endings[shell] {
			r.UseShell(shell, ending)
			s := r.Exec("orchard", "cat")
			wantEnv(t, s, "FROM_STARTUP=yes", "CLIENT_KEY=of-orchard", "TMUX=", "STY=")
			wantNote(t, s, "")
		}

		r.UseShell(shell, map[bool]string{true: "status is-interactive; and exec tmux", false: "command exec tmux; exit"}[shell == rig.Fish])
		wantNote(t, r.Exec("orchard", "cat"), "as exec tmux does")
		if report, _ := r.Try("", "doctor"); !strings.Contains(report, "as exec tmux does") {
			t.Errorf("doctor said:\n%s", report)
		}
	})
}

func TestAShellThatHandsOverToAnotherGivesWhatBothSet(t *testing.T) {
	t.Parallel()
	r := rig.New(t, headless())
	r.UseShell(rig.Fish, "set -gx FROM_FISH yes")
	r.UseShell(rig.Bash, "export FROM_BASH=yes; exec fish")
	wantEnv(t, r.Exec("orchard", "cat"), "FROM_BASH=yes", "FROM_FISH=yes")
}

func TestAClaudeThatIsAFunctionOrAliasIsNamed(t *testing.T) {
	inEachShell(t, func(t *testing.T, r *rig.Rig, shell rig.Shell) {
		r.Setenv("PERCH_CLAUDE=")
		r.WriteFile("tools/claude", "#!/bin/sh\nexec '"+rig.Current.Path()+"' \"$@\"\n")
		definitions := map[string]string{"a function": `claude() { command claude --verbose "$@"; }`, "an alias": `alias claude='claude --verbose'`, "": `alias claude="~/tools/claude"`}
		if shell == rig.Fish {
			definitions = map[string]string{"a function": "function claude; command claude --verbose $argv; end", "": ""}
		}
		for kind, definition := range definitions {
			r.UseShell(shell, definition)
			report, _ := r.Try("", "doctor")
			if named := strings.Contains(report, " in your shell claude is "+kind); named != (kind != "") {
				t.Errorf("with %s, doctor said:\n%s", definition, report)
			}
			if kind == "a function" {
				wantNote(t, r.New("orchard"), "claude is a function")
				wantNote(t, r.Exec("server", "cat"), "")
			}
		}
	})
}

func TestAShellThatHangsHoldsUpOnlyItsOwnSession(t *testing.T) {
	t.Parallel()
	r := rig.New(t, headless())
	r.UseShell(rig.Zsh, `[[ -e hang ]] && sleep 1000`)
	r.Launch()
	startup, hook, sound := restorable(r, "startup"), restorable(r, "hook"), restorable(r, "sound")
	r.WriteFile("projects/startup/hang", "")
	r.Envrc("hook", "sleep 1000")
	relaunch(r)

	wantEnv(t, sound, "FROM_STARTUP=yes")
	if state := startup.Info().State; state != rig.Starting {
		t.Errorf("the session whose shell hangs was %s before the other had started", state)
	}
	wantNote(t, startup, "start-up files of zsh did not finish")
	wantNote(t, hook, "prompt hook of zsh")
	wantEnv(t, hook, "FROM_STARTUP=yes")
}

func TestASessionThatClaudeCodeStartsDoesNotPassForItsChild(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, headless())
	dir := r.Project("orchard")
	r.API.On(harvest, mockapi.Bash(fmt.Sprintf("perch new %s --exec -- cat", dir)), mockapi.Say(harvested))
	before := wantEnv(t, r.Exec("orchard", "cat"))
	r.Sh(dir, fmt.Sprintf("'%s' --allowedTools Bash -p '%s' </dev/null", rig.Current.Path(), harvest))

	list := await.Value(t, "a second session", func() ([]rig.Info, bool) { list := r.List(); return list, len(list) == 2 })
	for _, entry := range wantEnv(t, r.Handle(list[1])) {
		if environ.Get(before, environ.Name(entry)) == "" {
			t.Errorf("it has %s", entry)
		}
	}
}
