//go:build e2e

package e2e

import (
	"context"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
)

// outsideClaude is a Claude Code in a terminal of its own.
type outsideClaude struct {
	pid      procs.PID
	terminal *os.File
}

func startOutside(t *testing.T, r *rig.Rig, project string, args ...string) outsideClaude {
	t.Helper()
	i := slices.IndexFunc(r.Env, func(entry string) bool { return strings.HasPrefix(entry, "PERCH_CLAUDE=") })
	cmd := r.Command(context.Background(), strings.TrimPrefix(r.Env[i], "PERCH_CLAUDE="), args...)
	cmd.Dir, cmd.Env = r.Project(project), append(slices.Clone(r.Env), "TERM=xterm-256color", "ORCHARD_ROW=7")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120})
	await.Must(t, err)
	go func() { _, _ = io.Copy(io.Discard, terminal) }()
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM) // it may have ended
		_ = cmd.Wait()
		terminal.Close()
	})
	return outsideClaude{procs.PID(cmd.Process.Pid), terminal}
}

func (c outsideClaude) await(t *testing.T, r *rig.Rig, state rig.State) rig.Info {
	t.Helper()
	return await.Value(t, "the outside session to be "+string(state), func() ([]rig.Info, bool) {
		list := listed[rig.Info](t, r, "ls", "--outside")
		return list, len(list) == 1 && list[0].PID == c.pid && list[0].State == state
	})[0]
}

func (c outsideClaude) press(t *testing.T, keys string) {
	t.Helper()
	_, err := c.terminal.WriteString(keys)
	await.Must(t, err)
}

func TestAnOutsideSessionIsTakenOverOnceAtRestWithItsArgumentsAndMode(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		release := make(chan struct{})
		r.API.On(harvest, mockapi.Say(harvested).Until(release))
		outside := startOutside(t, r, "orchard", harvest, "--append-system-prompt", "Be brief.", "--disallowedTools", "WebFetch")
		before := outside.await(t, r, rig.Working)
		await.Until(t, "its request", func() bool { return len(r.API.Requests()) > 0 })
		outside.press(t, "\x1b[Z") // Shift+Tab, to accept edits
		r.Perch("workspace", "add", before.Dir, "--", "--model", "haiku")

		var id string
		adopted := make(chan error)
		go func() {
			out, err := r.Try("", "adopt", strconv.Itoa(int(outside.pid)))
			id = strings.TrimSpace(out)
			adopted <- err
		}()
		if await.Within(lull, func() bool { return !outside.pid.Alive() }) {
			t.Fatal("it was ended in the middle of its turn")
		}
		close(release)
		await.Must(t, <-adopted)

		s := r.Handle(rig.Info{ID: id, Name: "orchard"})
		s.AwaitText(harvested)
		s.AwaitText("accept edits on")
		after := s.Await(rig.Idle)
		args := strings.Join(after.PID.Args(), " ")
		if after.Conversation != before.Conversation || after.Dir != before.Dir || outside.pid.Alive() {
			t.Errorf("it was %+v, and is %+v", before, after)
		}
		if !strings.Contains(args, "--append-system-prompt Be brief. --disallowedTools WebFetch") || strings.Contains(args, harvest) || strings.Contains(args, "haiku") {
			t.Errorf("it runs as %s", args)
		}
		expectEqual(t, "its variable is kept", slices.Contains(after.PID.Env(), "ORCHARD_ROW=7"), true)
		expectEqual(t, "the sessions outside", len(listed[rig.Info](t, r, "ls", "--outside")), 0)
	})
}

func TestABlockedOutsideSessionShowsInTheTrayUntilItIsKilled(t *testing.T) {
	t.Parallel()
	r := rig.New(t, fullDesktop())
	r.API.On(harvest, mockapi.Bash("touch apples"))
	outside := startOutside(t, r, "orchard", harvest)
	r.Launch()
	outside.await(t, r, rig.NeedsPermission)
	awaitMenuItem(t, r, "needs permission, in another terminal")
	awaitTile(t, r, amber)
	awaitBadge(t, r, amber, "1 waiting")
	r.WriteFile("perch/settings.json", `{"hide_outside_sessions": true}`)
	awaitMenuItem(t, r, "No sessions")
	r.WriteFile("perch/settings.json", `{}`)
	awaitMenuItem(t, r, "in another terminal")

	await.Must(t, outside.pid.Signal(syscall.SIGKILL)) // which leaves its file behind
	awaitMenuItem(t, r, "No sessions")
	if _, err := r.Try("", "adopt", strconv.Itoa(int(outside.pid))); err == nil {
		t.Error("a process that has gone was taken over")
	}
}
