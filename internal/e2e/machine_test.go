//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
)

// withMachine starts a rig that has the machine "build".
func withMachine(t await.T, options rig.Options, claude rig.Claude) (*rig.Rig, *rig.Far) {
	t.Helper()
	r := rig.New(t, options)
	far := r.Far("build", claude)
	r.Launch()
	r.AddMachine(far, rig.HeadlessBinary())
	return r, far
}

type listedMachine struct {
	Name, State, Error, Version string
	Notes                       []string
}

func machinesOf(t await.T, r *rig.Rig) (list []listedMachine) {
	t.Helper()
	await.Must(t, json.Unmarshal([]byte(r.Perch("machine", "ls", "--json")), &list))
	return list
}

func expectRefused(t *testing.T, r *rig.Rig, cause, stdin string, args ...string) {
	t.Helper()
	if out, err := r.Try(stdin, args...); err == nil || !strings.Contains(err.Error(), cause) {
		t.Fatalf("perch %s: got %q and %v, want an error with %q", strings.Join(args, " "), out, err, cause)
	}
}

// farApp returns the process of a machine's app.
func farApp(t await.T, far *rig.Far) procs.PID {
	t.Helper()
	return await.Value(t, "the app on "+far.Name, func() (procs.PID, bool) { return withArgument(far.Processes(), "--headless") })
}

func withArgument(among []procs.PID, argument string) (procs.PID, bool) {
	for _, p := range among {
		if slices.Contains(p.Args(), argument) {
			return p, true
		}
	}
	return 0, false
}

func TestASessionOnAnotherMachineIsJustAnotherTile(t *testing.T) {
	t.Parallel()
	r, far := withMachine(t, headless("DESKTOP_SECRET=walnut"), rig.Current)
	dir := far.Project("orchard")
	plantRepository(t, far.Rig, dir)
	far.Trust(filepath.Join(far.There, "projects", "orchard"))
	r.Perch("workspace", "add", "--machine", "build", "~/projects/orchard")
	local := r.Exec("here", "cat")
	s := r.NewOn(far, "orchard")
	s.AwaitPrompt()
	info := s.Info()
	expectEqual(t, "machine and workspace", info.Machine+" "+info.Workspace, "build orchard")
	expectEqual(t, "the local session's machine", local.Info().Machine, "")
	if _, err := os.Stat(info.Dir); err == nil {
		t.Errorf("the app could read %s", info.Dir)
	}

	far.API.On(harvest, mockapi.Bash("env > cider"), mockapi.Say(harvested))
	r.Perch("send", "orchard", harvest)
	r.Perch("wait", s.ID, "--state", "needs_permission")

	// A second desktop shares the machine, and the first answer wins.
	other := rig.New(t, headless())
	other.Reach(far)
	other.Launch()
	other.Perch("machine", "add", "shared", "build")
	other.Perch("allow", "orchard")
	r.Perch("wait", s.ID, "--state", "finished")
	if _, err := r.Try("", "deny", s.ID); err == nil {
		t.Error("a second answer was taken")
	}
	other.Quit()

	s.AwaitText(harvested)
	if diff := r.Perch("diff", s.ID); !strings.Contains(diff, "+HOME="+far.There) || strings.Contains(diff, "walnut") {
		t.Errorf("the diff should have the machine's environment, and none of the desktop's:\n%s", diff)
	}
	if found := r.Perch("search", "apples"); !strings.Contains(found, s.ID) || !strings.Contains(r.Perch("history", s.ID), harvested) {
		t.Errorf("its history is missing, or the search found only:\n%s", found)
	}
	shell := r.Handle(rig.Info{ID: strings.TrimSpace(r.Perch("shell", s.ID)), Name: "its shell"})
	shell.Type("echo $USER in ${PWD##*/}\r")
	shell.AwaitText("pat in orchard")
	expectEqual(t, "connections, one for each desktop", far.Wire.Connections.Load(), 2)

	r.Perch("task", "new", "--machine", "build", "--workspace", "orchard", "Prune 'the' pears")
	if cards := far.Sh(dir, "cat .perch/tasks/*.md"); !strings.Contains(cards, "Prune 'the' pears") {
		t.Errorf("the board there has:\n%s", cards)
	}
	if cards := r.Perch("task", "ls", "--json", "--machine", "build", "--workspace", "orchard"); !json.Valid([]byte(cards)) || !strings.Contains(cards, "pears") {
		t.Errorf("its login's greeting should be left out of:\n%s", cards)
	}
	r.Perch("prompt", "add", "nightly", "--machine", "build", "--workspace", "orchard", "--text", "Water the trees", "--schedule", "0 3 29 2 *")
	if there, here := far.Perch("prompt", "ls"), r.Perch("prompt", "ls"); !strings.Contains(there, "nightly") || here != "" {
		t.Errorf("the schedules are %q there, and %q here", there, here)
	}
	expectRefused(t, r, "there is no machine", "", "new", "--machine", "biuld")

	if said := r.Sh(r.Home, "perch quit"); !strings.Contains(said, "sessions on build keep running") {
		t.Errorf("quit said %q", said)
	}
	r.AwaitExit()
	r.Launch()
	expectEqual(t, "its process after a quit", s.Await(rig.Finished).PID, info.PID)
	r.Perch("machine", "rm", "build")
	expectEqual(t, "sessions without the machine", len(r.List()), 1)
	expectEqual(t, "its process is alive", info.PID.Alive(), true)
}

func TestALostLinkLosesNothingAndReplaysNothing(t *testing.T) {
	t.Parallel()
	r, far := withMachine(t, headless(), rig.Current)
	s, echo := r.NewOn(far, "orchard"), r.NewOn(far, "echo", "--exec", "--", "cat")
	s.AwaitPrompt()
	far.API.On(harvest, mockapi.Bash("touch cider"), mockapi.Say(harvested))
	r.Perch("send", s.ID, harvest)
	before := s.Await(rig.NeedsPermission)
	s.AwaitText(proceed)

	far.Wire.Cut()
	r.Perch("wait", s.ID, "--state", "unreachable")
	expectEqual(t, "it shows its last screen", s.Shows(proceed), true)
	expectRefused(t, r, "build is unreachable", "stale", "type", echo.ID)
	expectRefused(t, r, "build is unreachable", "", "send", s.ID, "stale")
	expectRefused(t, r, "is unreachable", "", "allow", s.ID)
	expectRefused(t, r, "build is unreachable", "", "close", s.ID)

	r.Kill()
	r.Launch()
	expectEqual(t, "its state in an app that has never reached it", s.Info().State, rig.Unreachable)
	far.Wire.Mend()
	expectEqual(t, "its process", s.Await(rig.NeedsPermission).PID, before.PID)

	app := farApp(t, far)
	await.Must(t, app.Signal(syscall.SIGKILL))
	await.Until(t, "another app there", func() bool { return farApp(t, far) != app })
	await.Until(t, "the answer to be taken", func() bool { _, err := r.Try("", "allow", s.ID); return err == nil })
	expectEqual(t, "its process", s.Await(rig.Finished).PID, before.PID)
	echo.Type("fresh")
	echo.AwaitText("fresh")
	expectEqual(t, "a refused key arrived", echo.Shows("stale"), false)
}

func TestASilentLinkIsNoticedAndWhatWasStuckInItIsDropped(t *testing.T) {
	t.Parallel()
	r := rig.New(t, headless())
	far, frozen := r.Far("build", rig.NoClaude), r.Far("frozen", rig.NoClaude)
	r.Launch()
	r.AddMachine(far, rig.HeadlessBinary())
	r.AddMachine(frozen, rig.HeadlessBinary())
	stale, stopped := r.NewOn(frozen, "stale", "--exec", "--", "cat"), farApp(t, frozen)
	await.Must(t, stopped.Signal(syscall.SIGSTOP))
	defer stopped.Signal(syscall.SIGCONT) //nolint:errcheck // it is only so that it can quit
	if notes := machinesOf(t, r)[0].Notes; len(notes) != 1 || !strings.Contains(notes[0], "Claude Code") {
		t.Errorf("without Claude Code, the notes are %q", notes)
	}
	echo := r.NewOn(far, "echo", "--exec", "--", "cat")
	viewer := r.Exec("viewer", "perch", "attach", echo.ID)
	echo.Type("before")
	viewer.AwaitText("before")

	far.Wire.Silence()
	viewer.Type("stuck")
	r.Perch("wait", echo.ID, "--state", "unreachable")
	stale.Await(rig.Unreachable) // though its link is sound
	viewer.AwaitText("the link to build was lost")
	far.Wire.Mend()
	await.Until(t, "keys to be taken", func() bool { _, err := r.Try("after", "type", echo.ID); return err == nil })
	echo.AwaitText("beforeafter")
}

func TestSSHsQuestionsAreAskedInTheTerminalAndNeverAnsweredForTheUser(t *testing.T) {
	t.Parallel()
	r := rig.New(t, headless())
	far := r.Far("build", rig.NoClaude)
	r.Sh(r.Home, "cd .ssh; : > known_hosts; "+rig.OpenSSH("ssh-keygen")+" -q -p -a 1 -N open-sesame -f key")
	r.Launch()
	expectRefused(t, r, "authenticity of host", "", "machine", "add", "build", "build")
	expectEqual(t, "machines", len(machinesOf(t, r)), 0)
	expectEqual(t, "known hosts", r.Sh(r.Home, "cat .ssh/known_hosts"), "")

	user := r.Exec("user", "perch", "machine", "add", "build", "build", "--binary", rig.HeadlessBinary())
	user.AwaitText("[y/N]")
	user.Type("y\r")
	user.AwaitText("Enter passphrase")
	await.Until(t, "the terminal to stop echoing", func() bool {
		return strings.Contains(r.Sh(r.Home, fmt.Sprintf("stty -a < /proc/%d/fd/0", user.Info().PID)), "-echo ")
	})
	user.Type("open-sesame\r")
	user.AwaitText("build is connected")
	expectEqual(t, "files with the passphrase", r.Sh(r.Home, "grep -rl open-sesame . || true"), "")

	far.Wire.Cut()
	far.Wire.Mend()
	await.Until(t, "the question to be named", func() bool { return strings.Contains(machinesOf(t, r)[0].Error, "Enter passphrase") })
	attempts := far.Wire.Connections.Load()
	if await.Within(lull, func() bool { return far.Wire.Connections.Load() > attempts }) {
		t.Error("it tried again at once")
	}
}

func TestALockedAgentIsNamed(t *testing.T) {
	t.Parallel()
	r := rig.New(t, headless())
	r.Far("build", rig.NoClaude)
	socket := filepath.Join(r.Home, "agent")
	agent := r.Command(t.Context(), rig.OpenSSH("ssh-agent"), "-D", "-a", socket)
	await.Must(t, agent.Start())
	await.Until(t, "the agent to listen", func() bool { _, err := os.Stat(socket); return err == nil })
	r.Setenv("SSH_AUTH_SOCK=" + socket)
	lock := r.WriteFile("lock", "#!/bin/sh\necho padlock\n")
	r.Sh(r.Home, "ssh-add -q .ssh/key; rm .ssh/key; SSH_ASKPASS="+lock+" SSH_ASKPASS_REQUIRE=force ssh-add -x")
	r.Launch()
	expectRefused(t, r, "your SSH agent is locked", "", "machine", "add", "build", "build")
}

func TestTheDesktopOpensAMachinesPagesAndFiles(t *testing.T) {
	t.Parallel()
	r := rig.New(t, headless())
	far := r.Far("build", rig.NoClaude)
	r.WriteFile("openssh/code", "#!/bin/sh\necho \"$@\" > ~/opened\n")
	r.Launch()
	r.AddMachine(far, rig.HeadlessBinary())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "served ", r.URL.Path) }))
	defer server.Close()

	s := r.NewOn(far, "orchard", "--exec", "--", "sh", "-c", `touch main.go; read line; "$BROWSER" `+server.URL+`/report; cat`)
	s.Type("\r")
	address := await.Value(t, "the page to be listed here", func() (string, bool) {
		var list []struct{ Tabs []struct{ URL string } }
		await.Must(t, json.Unmarshal([]byte(r.Perch("ls", "--json")), &list))
		if len(list[0].Tabs) == 0 {
			return "", false
		}
		return list[0].Tabs[0].URL, true
	})
	if !strings.HasPrefix(address, "http://127.0.0.1:") || strings.HasPrefix(address, server.URL) {
		t.Fatalf("the page is at %s, which is no forwarded port", address)
	}
	fetch := func() string {
		response, err := http.Get(address)
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	expectEqual(t, "the page", fetch(), "served /report")
	far.Wire.Cut()
	s.Await(rig.Unreachable)
	expectEqual(t, "it is served with no link", fetch() == "served /report", false)
	far.Wire.Mend()
	await.Until(t, "the port to lead there again", func() bool { return fetch() == "served /report" })

	r.Perch("edit", s.ID, "main.go:7")
	folder := far.There + "/projects/orchard"
	await.Until(t, "the editor", func() bool {
		opened, _ := os.ReadFile(filepath.Join(r.Home, "opened"))
		return string(opened) == "--remote ssh-remote+build "+folder+" --goto "+folder+"/main.go:7:1\n"
	})
}

func TestAnOlderPerchOnAMachineIsUpgradedAndItsSessionsGoOn(t *testing.T) {
	t.Parallel()
	r := rig.New(t, headless())
	far := r.Far("build", rig.NoClaude)
	r.Launch()
	expectRefused(t, r, "no Perch for Linux", "", "machine", "add", "build", "build", "--binary", "/bin/true")
	r.AddMachine(far, rig.HeadlessBinary())
	echo := r.NewOn(far, "echo", "--exec", "--", "cat")
	before, app := echo.Await(rig.Idle), farApp(t, far)
	expectRefused(t, r, "no Perch for Linux", "", "machine", "add", "build", "build", "--binary", "/bin/true")
	echo.Await(rig.Idle) // with the build that it had
	r.Quit()

	const installed = ".local/share/perch/headless/perch"
	await.Must(t, os.Remove(filepath.Join(far.Home, installed)))
	far.WriteFile(installed, "#!/bin/sh\necho perch v0.0.1\n")
	r.Sh(r.Home, fmt.Sprintf("mkdir new; cp %s new/perch; cp %s new", rig.Binary(), rig.HeadlessBinary()))
	r.Use(filepath.Join(r.Home, "new", "perch"))
	r.Launch()
	expectEqual(t, "its process", echo.Await(rig.Idle).PID, before.PID)
	expectEqual(t, "the old app runs", farApp(t, far) == app, false)
	r.Sh(far.Home, "cmp "+installed+" "+rig.HeadlessBinary())
}
