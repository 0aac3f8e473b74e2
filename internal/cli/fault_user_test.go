//go:build unix

package cli

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"perch/internal/api"
	"perch/internal/service"
	"perch/persist"
)

// user works through the command line, and remembers what exited with status 0.
type user struct {
	t         *testing.T
	dir       string
	home      persist.Home
	env       []string
	random    *rand.Rand
	serial    int
	lastError string

	// listed has, for each command that lists something, the words that it must print.
	listed map[string][]string
	jobs   []string // open ones
	closed []string
	// pinned is the session that has the queue and the tabs, and card the one that was started from a card.
	pinned, card, cardSession string
}

func newUser(t *testing.T, random *rand.Rand) *user {
	dir := t.TempDir()
	t.Cleanup(func() { endEverything(dir) })
	u := &user{t: t, dir: dir, home: persist.HomeAt(filepath.Join(dir, "perch")), random: random, listed: map[string][]string{}}
	u.env = append(scratchEnv(t, dir), "GIT_CONFIG_NOSYSTEM=1", "PERCH_GH=no-such-gh")
	repository := u.command("sh", "-ec", "git init -q orchard; git -C orchard -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m Plant")
	if output, err := repository.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return u
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = u.env, u.dir
	return cmd
}

func (u *user) perch(args ...string) (output string, ok bool) {
	var said strings.Builder
	cmd := u.command("perch", args...)
	cmd.Stderr = &said
	printed, err := cmd.Output()
	u.lastError = fmt.Sprint(args, ": ", said.String())
	return strings.TrimSpace(string(printed)), err == nil
}

func (u *user) startApp(shellSetUp string) {
	cmd := u.command("sh", "-c", shellSetUp+"exec perch --headless")
	if err := cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	var ended atomic.Bool
	go func() { _ = cmd.Wait(); ended.Store(true) }()
	if _, err := (&commands{home: u.home, client: api.OnSocket(u.home)}).awaitApp(u.t.Context(), ended.Load); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) name(kind string) string {
	u.serial++
	return kind + strconv.Itoa(u.serial) + "x"
}

// promise runs a command and, if it succeeds, expects word from the list command for ever after.
func (u *user) promise(list, word string, args ...string) bool {
	_, ok := u.perch(args...)
	if ok {
		u.listed[list] = append(u.listed[list], word)
	}
	return ok
}

// tasks are in an order in which each can succeed in a new home.
func (u *user) tasks() []func() bool {
	return []func() bool{
		func() bool {
			name := u.name("grove")
			dir := filepath.Join(u.dir, name)
			if u.serial == 1 {
				name, dir = "orchard", filepath.Join(u.dir, "orchard")
			}
			return os.MkdirAll(dir, 0o700) == nil && u.promise("workspace ls", name, "workspace", "add", dir)
		},
		u.startJob, u.startJob, u.closeJob, u.queuePrompt, u.startCard,
		func() bool {
			name := u.name("branch")
			id, ok := u.perch("new", "--workspace", "orchard", "--worktree", name, "--exec", "--", "true")
			if ok {
				u.listed["worktree ls"], u.jobs = append(u.listed["worktree ls"], name), append(u.jobs, id)
			}
			return ok
		},
		func() bool {
			name := u.name("sweep")
			return u.promise("prompt ls", name, "prompt", "add", name, "--text", "Sweep", "--workspace", "orchard", "--schedule", "0 3 29 feb *")
		},
		func() bool {
			link := "https://orchard.test/" + u.name("page")
			return len(u.listed["ls --json"]) >= 15 || u.promise("ls --json", link, "open", link, "--pin", "--session", u.pinned)
		},
		func() bool {
			title := u.name("card")
			return u.promise("task ls --workspace orchard", title, "task", "new", title, "--workspace", "orchard")
		},
		func() bool { // the cards must be on the board wherever it ends up
			dir, err := os.MkdirTemp(u.dir, "board")
			_, ok := u.perch("board", "folder", dir, "--bring", "--workspace", "orchard")
			return ok && err == nil
		},
	}
}

// startJob starts one in a workspace by name, in a folder that is outside it.
func (u *user) startJob() bool {
	name := u.name("job")
	id, ok := u.perch("new", u.dir, "--workspace", "orchard", "--name", name, "--exec", "--", "sh", "-c", "mktemp -d "+name+".XXXX; exec cat")
	if ok {
		u.jobs = append(u.jobs, id)
	}
	return ok
}

func (u *user) closeJob() bool {
	if len(u.jobs) == 0 {
		return false
	}
	id := u.jobs[0]
	u.jobs = u.jobs[1:]
	_, ok := u.perch("close", id)
	if ok {
		u.closed = append(u.closed, id)
	}
	return ok
}

// queuePrompt sends to a session that is busy or, after a restart, has prompts that wait for the user.
func (u *user) queuePrompt() bool {
	if u.pinned == "" {
		u.pinned, _ = u.perch("new", "orchard")
		if _, ok := u.perch("wait", u.pinned, "--state", "idle"); !ok || !u.typeLine(u.pinned, "prompt work") {
			return false
		}
		u.perch("wait", u.pinned, "--state", "working")
	}
	text := u.name("ask")
	return u.promise("queue "+u.pinned, text, "send", u.pinned, text)
}

func (u *user) typeLine(session, line string) bool {
	typing := u.command("perch", "type", session)
	typing.Stdin = strings.NewReader(line + "\r")
	return typing.Run() == nil
}

// makePullRequest returns once its owner is on disk, as no command acknowledges that.
func (u *user) makePullRequest() bool {
	const made = `PostToolUse "tool_name":"Bash","tool_input":{"command":"gh pr create"},"tool_response":{"stdout":"https://orchard.test/ada/cider/pull/418"}`
	if !u.typeLine(u.pinned, made) {
		return false
	}
	u.listed["ls --json"] = append(u.listed["ls --json"], `"number": 418`)
	for end := time.Now().Add(30 * time.Second); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		if saved, _ := os.ReadFile(filepath.Join(u.home.State, "pull-requests.json.bak")); strings.Contains(string(saved), "pull/418") {
			return true
		}
	}
	return false
}

// finishJob leaves an exit record, which alone has the job's last screen.
func (u *user) finishJob() (id string, ok bool) {
	name := u.name("job")
	id, _ = u.perch("new", u.dir, "--name", name, "--exec", "--", "mktemp", "-d", name+".XXXX")
	return id, u.promise("screen "+id, name, "wait", id, "--state", "exited")
}

func (u *user) startCard() (ok bool) {
	if u.card != "" {
		return true
	}
	u.card, _ = u.perch("task", "new", "Prune", "--workspace", "orchard")
	u.cardSession, ok = u.perch("task", "start", u.card, "--workspace", "orchard")
	return ok
}

func (u *user) workUntilPowerCut(after time.Duration) {
	var cut atomic.Bool
	done := make(chan struct{})
	time.AfterFunc(after, func() { defer close(done); cut.Store(true); cutPower(u.dir) })
	for tasks := u.tasks(); !cut.Load(); {
		tasks[u.random.IntN(len(tasks))]()
	}
	<-done
	cutPower(u.dir) // perch new may have started another app
}

func (u *user) verify() error {
	var errs []error
	if _, ok := u.perch("wait", u.pinned, "--state", "idle"); !ok {
		return errors.New(u.lastError)
	}
	for list, words := range u.listed {
		output, ok := u.perch(strings.Fields(list)...)
		for _, word := range words {
			if !ok || !strings.Contains(output, word) {
				errs = append(errs, fmt.Errorf("perch %s lacks %s: %s", list, word, u.lastError))
			}
		}
	}
	if id, _ := u.perch("task", "start", u.card, "--workspace", "orchard"); id != u.cardSession {
		errs = append(errs, fmt.Errorf("the card's session is %q, not %s: %s", id, u.cardSession, u.lastError))
	}
	list, err := api.List.Call(u.t.Context(), api.OnSocket(u.home))
	find := func(id string) int {
		return slices.IndexFunc(list, func(s service.Listed) bool { return string(s.ID) == id })
	}
	for _, id := range u.jobs {
		if i := find(id); i < 0 || list[i].Workspace != "orchard" {
			errs = append(errs, fmt.Errorf("session %s was lost, or has left its workspace", id))
		}
	}
	for _, id := range u.closed {
		if find(id) >= 0 {
			errs = append(errs, fmt.Errorf("session %s was closed, and came back", id))
		}
	}
	runs, _ := filepath.Glob(filepath.Join(u.dir, "job*x.*"))
	for i := 1; i < len(runs); i++ {
		if job := strings.TrimSuffix(runs[i], filepath.Ext(runs[i])); strings.HasPrefix(runs[i-1], job+".") {
			errs = append(errs, fmt.Errorf("%s ran twice", job))
		}
	}
	return errors.Join(append(errs, err)...)
}
