package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/shirou/gopsutil/v4/process"

	"perch/internal/app"
	"perch/internal/base/shelltest"
	"perch/internal/demo"
	"perch/persist"
	"perch/sessions/pty"
)

// TestMain lets the test binary be perch, with real keepers and terminals, and a stand-in for Claude Code.
func TestMain(m *testing.M) {
	perch := func() {
		os.Exit(Program{Version: "test", Demo: Demo{Run: demo.Run, Role: demo.Role}, In: os.Stdin, Out: os.Stdout, Err: os.Stderr}.Main(os.Args[1:]))
	}
	testscript.Main(m, map[string]func(){
		"perch": perch, "perch-demo": perch, "demo-claude": perch, "demo-gh": perch,
		"perch-with-windows": func() {
			os.Exit(Program{Version: "test", Demo: Demo{Run: demo.Run, Role: demo.Role}, Windows: fakeWindows, In: os.Stdin, Out: os.Stdout, Err: os.Stderr}.Main(os.Args[1:]))
		},
		"fake-claude": fakeClaude,
		"bypass-cli":  bypassCLI,
		"pwsh":        shelltest.PowerShell,
	})
}

func fakeWindows(ctx context.Context, _ app.Desktop) error {
	if os.Getenv("DISPLAY") == ":broken" {
		return errors.New("no such display")
	}
	err := os.WriteFile("opened", nil, 0o600)
	<-ctx.Done()
	return err
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, scratchEnv(t, env.WorkDir)...)
			env.Defer(func() { endEverything(env.WorkDir) })
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"capture": capture, "field": field, "until": until, "keys": keys, "signal": signalProcess, "gone": gone,
			"status": exitStatus, "nowhere": nowhere,
			"powercut": func(ts *testscript.TestScript, _ bool, _ []string) { cutPower(ts.Getenv("WORK")) },
		},
	})
}

// scratchEnv makes a home under dir, with a login shell that leaves the machine's own profile out.
func scratchEnv(t *testing.T, dir string) []string {
	home := filepath.Join(dir, "home")
	const shell = "#!/bin/sh\n[ -f \"$HOME/profile\" ] && . \"$HOME/profile\"\n[ $# = 0 ] && exec /bin/sh\nshift $(($# - 1))\neval \"$1\"\n"
	if _, err := os.Stat(filepath.Join(home, "shell")); err != nil {
		if err := errors.Join(os.MkdirAll(home, 0o700), os.WriteFile(filepath.Join(home, "shell"), []byte(shell), 0o700)); err != nil {
			t.Error(err)
		}
	}
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "SHELL=" + filepath.Join(home, "shell"), "PATH=" + os.Getenv("PATH"),
		"PERCH_HOME=" + filepath.Join(dir, "perch"), "PERCH_CLAUDE=fake-claude", "PERCH_BROWSER=no-such-browser", "GORACE=atexit_sleep_ms=0 halt_on_error=1",
	}
}

// running returns the processes that have the scratch home under dir.
func running(dir string) (found []*process.Process) {
	all, _ := process.Processes()
	for _, p := range all {
		if vars, _ := p.Environ(); slices.Contains(vars, "HOME="+filepath.Join(dir, "home")) {
			found = append(found, p)
		}
	}
	return found
}

// cutPower stops every process before it kills any, so that none hears of another's end.
func cutPower(dir string) {
	home := persist.HomeAt(filepath.Join(dir, "perch"))
	// A process loses its environment before its locks.
	for all := running(dir); len(all) > 0 || app.Running(home) || len(app.Survivors(home)) > 0; all = running(dir) {
		for _, p := range all {
			_ = p.Suspend()
		}
		for _, p := range all {
			_ = p.Kill()
		}
	}
}

func endEverything(dir string) {
	cutPower(dir)
	_ = os.RemoveAll(persist.HomeAt(filepath.Join(dir, "perch")).Run)
}

func eventually(ts *testscript.TestScript, what func() string, holds func() bool) {
	for end := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			ts.Fatalf("gave up waiting for %s", what())
		}
	}
}

// capture NAME sets a variable to the last command's output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

// field NAME SESSION KEY sets a variable to a field of perch ls --json.
func field(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("perch", "ls", "--json"))
	var list []map[string]json.RawMessage
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &list))
	for _, s := range list {
		if want := strconv.Quote(args[1]); string(s["id"]) == want || string(s["name"]) == want {
			ts.Setenv(args[0], strings.Trim(string(s[args[2]]), `"`))
			return
		}
	}
	ts.Fatalf("no session %s", args[1])
}

// until PATTERN COMMAND... repeats a command until its output matches, or with ! no longer does.
func until(ts *testscript.TestScript, negated bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	eventually(ts, func() string { return args[0] }, func() bool {
		return ts.Exec(args[1], args[2:]...) == nil && pattern.MatchString(ts.ReadFile("stdout")) != negated
	})
}

// keys SESSION TEXT types text, in which Go's escapes work.
func keys(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK") // whose backslashes, on Windows, are no escapes
	text, err := strconv.Unquote(`"` + strings.NewReplacer(`"`, `\"`, work, filepath.ToSlash(work)).Replace(args[1]) + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(filepath.Join(work, "keys"), []byte(text), 0o600))
	ts.Check(ts.Exec("sh", "-c", `perch type "$0" <"$WORK/keys"`, args[0]))
}

func pidIn(ts *testscript.TestScript, arg string) int {
	if _, err := strconv.Atoi(arg); err != nil {
		arg = strings.TrimSpace(ts.ReadFile(arg))
	}
	pid, err := strconv.Atoi(arg)
	if err != nil || pid < 2 {
		ts.Fatalf("%q is no process id", arg)
	}
	return pid
}

// signal NAME PID sends a signal. A file that holds an id may stand for it.
func signalProcess(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(sendSignal(pidIn(ts, args[1]), args[0]))
}

// gone PID... waits for processes to end. With ! they must be running.
func gone(ts *testscript.TestScript, negated bool, args []string) {
	for _, arg := range args {
		p := process.Process{Pid: int32(pidIn(ts, arg))}
		ended := func() bool {
			state, _ := p.Status()       // Windows has none
			threads, _ := p.NumThreads() // the first can end before the others, which hold its files open
			return !pty.Exists(int(p.Pid)) || slices.Contains(state, process.Zombie) && threads <= 1
		}
		if !negated {
			eventually(ts, func() string { return "the end of " + arg }, ended)
		} else if ended() {
			ts.Fatalf("%s has ended", arg)
		}
	}
}

// status CODE COMMAND... runs a command that must exit with that status.
func exitStatus(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
}

// nowhere TEXT PATH checks that no file at or under path holds text.
func nowhere(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs(args[1]), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(ts.ReadFile(path), args[0]) {
			return fmt.Errorf("%s holds %q", path, args[0])
		}
		return err
	}))
}
