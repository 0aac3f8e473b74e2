//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
	"perch/internal/feature/update"
)

func TestUpdate(t *testing.T) {
	t.Parallel()
	r := buildReleases(t)
	t.Run("TrayItemInMidTurn", r.trayItemInMidTurn)
	t.Run("CommandKeepsTheOldBinaryForItsKeepers", r.commandKeepsTheOldBinaryForItsKeepers)
	t.Run("AServiceKeepsItsMainProcess", r.aServiceKeepsItsMainProcess)
	t.Run("CommandWithoutTheApp", r.commandWithoutTheApp)
	t.Run("SpoiltDownloadsChangeNothing", r.spoiltDownloadsChangeNothing)
	t.Run("BuildThatNeverGetsHealthyIsTakenBack", r.buildThatNeverGetsHealthyIsTakenBack)
}

// expectWorking checks the ways back into Perch of a session that is at its prompt:
// its hooks over HTTP, the one that runs perch, and the perch on its PATH.
func expectWorking(t *testing.T, r *rig.Rig, s rig.Session, version string) {
	t.Helper()
	r.API.On("count the sessions", mockapi.Bash("{ perch version && perch ls; } >seen"), mockapi.Say("Counted."))
	s.Submit("count the sessions")
	s.AwaitText("Counted.")
	before := s.Await(rig.Finished)
	if seen := string(readFile(t, filepath.Join(s.Dir, "seen"))); !strings.Contains(seen, version) || !strings.Contains(seen, s.ID) {
		t.Errorf("inside the session, perch said:\n%s", seen)
	}
	s.Submit("/clear")
	s.AwaitInfo("a new conversation", func(now rig.Info) bool { return now.Conversation != before.Conversation })
}

func expectUndisturbed(t *testing.T, s rig.Session, before rig.Info) {
	t.Helper()
	if now := s.Info(); now.PID != before.PID || now.Keeper != before.Keeper || now.State != before.State {
		t.Errorf("the session was %+v, and is %+v", before, now)
	}
}

func (r releases) trayItemInMidTurn(t *testing.T) {
	r.Publish(r.sound)
	perch := install(t, r.old, fullDesktop())
	old := perch.launch()
	s := perch.Claude("orchard", mayRunAnything()...)
	finish := startStreaming(perch.Rig, s)
	before := s.Info()

	perch.Desktop.Tray().Choose("1.1.0")
	await.Until(t, "the old app to hand over", func() bool { return !old.Alive() })
	perch.expect(0, "1.1.0 is up to date", "update")
	perch.Desktop.Window(sidebarTitle)
	expectUndisturbed(t, s, before)
	finish()
	s.Await(rig.Finished)
	expectWorking(t, perch.Rig, s, "v1.1.0")
}

func (r releases) commandKeepsTheOldBinaryForItsKeepers(t *testing.T) {
	r.Publish(r.sound)
	perch := install(t, r.old, headless())
	old := perch.launch()
	s := perch.Claude("orchard")
	askPermission(perch.Rig, s).Open()
	before := s.Info()

	perch.expect(0, "Perch 1.1.0 is available", "update", "--check")
	perch.expectBinary(perch.path, r.old)
	perch.expect(0, "Updated to Perch 1.1.0", "update")
	await.Until(t, "the old app to end", func() bool { return !old.Alive() })
	perch.expectBinary(perch.path, r.new)
	expectUndisturbed(t, s, before)
	perch.Perch("allow", s.ID)
	s.AwaitText(harvested)

	// Once an app has asked GitHub, it has pruned.
	restart := func() {
		for _, p := range perch.Processes() {
			if slices.Contains(p.Args(), "--headless") {
				await.Must(t, p.Signal(syscall.SIGTERM))
				await.Until(t, "the app to end", func() bool { return !p.Alive() })
			}
		}
		checks := r.Checks.Load()
		perch.launch()
		await.Until(t, "the check at start", func() bool { return r.Checks.Load() > checks })
	}
	restart()
	perch.expectBinary(perch.kept(), r.old)
	perch.Perch("close", s.ID)
	await.Until(t, "the keeper to end", func() bool { return !before.Keeper.Alive() })
	restart()
	if exists(perch.kept()) {
		t.Error("the old binary outlived its last keeper")
	}
}

func (r releases) aServiceKeepsItsMainProcess(t *testing.T) {
	r.Publish(r.sound)
	perch := install(t, r.old, headless())
	service := perch.Command(context.Background(), "sh", "-c", `SYSTEMD_EXEC_PID=$$ exec "$0" --headless`, perch.path)
	await.Must(t, service.Start())
	await.Until(t, "the app to answer", func() bool { _, err := perch.Try("", "ls"); return err == nil })

	perch.expect(0, "Updated to Perch 1.1.0", "update")
	if running, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", service.Process.Pid)); running != perch.path {
		t.Errorf("the service's main process runs %q: %v", running, err)
	}
	perch.expectBinary(perch.path, r.new)
	perch.Perch("quit")
	await.Must(t, service.Wait())
}

func (r releases) commandWithoutTheApp(t *testing.T) {
	perch := install(t, r.old, headless())
	r.Publish(r.Signed("1.2.0", map[string][]byte{"perch": readFile(t, r.new)}))
	perch.expect(1, `1.0.0 was put back: it reported "healthy 1.1.0"`, "update")
	perch.expectBinary(perch.path, r.old)

	r.Publish(r.sound)
	perch.expect(0, "Updated to Perch 1.1.0", "update")
	perch.expectBinary(perch.path, r.new)
	if left := perch.Processes(); len(left) > 0 {
		t.Errorf("it left running %v", left)
	}

	r.Publish(r.Signed("1.0.0", map[string][]byte{"perch": readFile(t, r.old)}))
	perch.expect(0, "1.1.0 is up to date", "update")
}

func (r releases) spoiltDownloadsChangeNothing(t *testing.T) {
	cut, forged := r.sound, r.sound
	cut.Cut = true
	forged.Files = maps.Clone(forged.Files)
	forged.Files[update.SignatureName] = bytes.Repeat([]byte{1}, len(forged.Files[update.SignatureName]))
	perch := install(t, r.old, headless())
	app := perch.launch()

	r.Publish(cut)
	perch.expect(1, "the download failed", "update")
	r.Publish(forged)
	perch.expect(1, "not signed with Perch's key", "update")
	perch.expectBinary(perch.path, r.old)
	if !app.Alive() || !perch.answers() {
		t.Error("the app has gone")
	}
}

func (r releases) buildThatNeverGetsHealthyIsTakenBack(t *testing.T) {
	r.Publish(r.Signed("1.1.0", map[string][]byte{"perch": []byte(`#!/bin/sh
echo '{"version": 99}' >"$PERCH_HOME/sessions.json"
echo 'stuck migrating' >&2
touch "$HOME/on-trial"
exec sleep 600
`)}))
	perch := install(t, r.old, fullDesktop())
	app := perch.launch()
	s := perch.Claude("orchard", mayRunAnything()...)
	finish := startStreaming(perch.Rig, s)
	before := s.Info()

	var updating sync.WaitGroup
	defer updating.Wait()
	updating.Go(func() { perch.expect(1, "1.0.0 was put back: it was not ready within 20s: stuck migrating", "update") })
	await.Until(t, "the trial", func() bool { return exists(filepath.Join(perch.Home, "on-trial")) })
	meanwhile := perch
	meanwhile.path = filepath.Join(perch.PerchHome(), "bin", "perch")
	meanwhile.expect(0, "v1.0.0", "version")
	updating.Wait()

	perch.expectBinary(perch.path, r.old)
	if !app.Alive() {
		t.Error("the old app did not carry on")
	}
	perch.Desktop.Window(sidebarTitle)
	expectUndisturbed(t, s, before)
	finish()
	s.Await(rig.Finished)
	expectWorking(t, perch.Rig, s, "v1.0.0")
}
