package update_test

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"perch/internal/base/latest"
	"perch/internal/feature/update"
	"perch/internal/feature/update/updatetest"
)

// machine has version 1.0.0 installed, and 1.1.0 on offer.
type machine struct {
	*update.Updater
	t      *testing.T
	github *updatetest.GitHub
	dir    string
}

func newMachine(t *testing.T, executable string) machine {
	m := machine{t: t, github: updatetest.Start(t), dir: t.TempDir()}
	m.write(executable, "old")
	m.write("data/sessions.json", "old format")
	m.github.Publish(m.release("1.1.0"))
	m.Updater = update.New(m.github.Origin, "v1.0.0", filepath.Join(m.dir, executable))
	return m
}

func (m machine) release(version string) updatetest.Release {
	program := []byte("new")
	return m.github.Signed(version, map[string][]byte{
		"perch": program, "perch.exe": program, "icon.png": bytes.Repeat([]byte("icon"), 1<<15),
		"Perch.app/Contents/MacOS/perch": program, "Perch.app/Contents/Info.plist": []byte("new plist"),
	})
}

func (m machine) write(path, content string) {
	path = filepath.Join(m.dir, path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755)); err != nil {
		m.t.Fatal(err)
	}
}

// files returns the content of everything on the machine but locks, by path.
func (m machine) files() map[string]string {
	files, disk := map[string]string{}, os.DirFS(m.dir)
	err := fs.WalkDir(disk, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "lock" {
			return err
		}
		content, err := fs.ReadFile(disk, path)
		files[path] = string(content)
		return err
	})
	if err != nil {
		m.t.Fatal(err)
	}
	return files
}

func (m machine) expectFiles(want map[string]string) {
	m.t.Helper()
	if got := m.files(); !maps.Equal(got, want) {
		m.t.Errorf("the files are %q, want %q", got, want)
	}
}

func (m machine) install(trial func() error) error {
	return m.Download(m.t.Context(), func(s *update.Staged) error {
		defer s.Discard()
		return s.Install([]string{filepath.Join(m.dir, "data")}, func(string) error { return trial() })
	})
}

func (m machine) run(enabled latest.Reader[bool]) (stop func()) {
	ctx, cancel := context.WithCancel(m.t.Context())
	var running sync.WaitGroup
	running.Go(func() { m.Run(ctx, enabled, slog.New(slog.DiscardHandler)) })
	return func() { cancel(); running.Wait() }
}

func passes() error { return nil }

func TestInstallingKeepsTheOldProgramUnderItsVersion(t *testing.T) {
	t.Setenv("GITHUB_TOKEN", "not to be sent")
	m := newMachine(t, "bin/renamed")
	if err := m.install(passes); err != nil {
		t.Fatal(err)
	}
	m.expectFiles(map[string]string{"bin/renamed": "new", "bin/.perch-versions/1.0.0/renamed": "old", "data/sessions.json": "old format"})
	if err := m.install(passes); !errors.Is(err, update.ErrBusy) {
		t.Errorf("installing again gave %v", err)
	}
}

func TestABundleIsReplacedWhole(t *testing.T) {
	m := newMachine(t, "Perch.app/Contents/MacOS/perch")
	m.write("Perch.app/Contents/obsolete", "old")
	if err := m.install(passes); err != nil {
		t.Fatal(err)
	}
	m.expectFiles(map[string]string{
		"Perch.app/Contents/MacOS/perch": "new", "Perch.app/Contents/Info.plist": "new plist", "data/sessions.json": "old format",
		".perch-versions/1.0.0/Perch.app/Contents/MacOS/perch": "old", ".perch-versions/1.0.0/Perch.app/Contents/obsolete": "old",
	})
}

func TestAFailedTrialPutsBackProgramAndDataAndMayBeTriedAgain(t *testing.T) {
	for _, executable := range []string{"bin/perch", "Perch.app/Contents/MacOS/perch"} {
		m := newMachine(t, executable)
		before, crash := m.files(), errors.New("it crashed")
		err := m.install(func() error {
			if m.files()[executable] != "new" {
				t.Error("the trial was not of the new program")
			}
			m.write("data/sessions.json", "new format")
			m.write("data/tabs.json", "new format")
			return crash
		})
		if state := m.State().Get(); !errors.Is(err, crash) || state.Phase != update.Failed || !state.CanInstall() {
			t.Errorf("got %v, and %+v", err, state)
		}
		m.expectFiles(before)
		if err := m.install(passes); err != nil {
			t.Errorf("the second try: %v", err)
		}
	}
}

func TestAFailedTrialRollsBackNoEditByHand(t *testing.T) {
	m := newMachine(t, "bin/perch")
	m.write("data/prompts.json", `{"prompts": [{"id": "a"}]}`)
	m.write("data/boards.json", `{"version": 1}`)
	want := m.files()
	want["data/prompts.json"], want["data/settings.json"] = `{"prompts": [{"id": "a", "paused": true,`, `{"do_not_disturb": true}`
	want["data/boards.json.newer"] = `{"version": 2}`
	err := m.install(func() error {
		m.write("data/prompts.json", want["data/prompts.json"])
		m.write("data/settings.json", want["data/settings.json"])
		m.write("data/boards.json", `{"version": 2}`)
		return errors.New("it crashed")
	})
	if err == nil || !strings.Contains(err.Error(), "was put back") {
		t.Error(err)
	}
	m.expectFiles(want)
}

func TestUnsoundReleasesChangeNothing(t *testing.T) {
	archive := update.ArchiveName("1.1.0")
	for name, c := range map[string]struct {
		spoil func(machine, *updatetest.Release)
		cause string
	}{
		"same version":  {func(m machine, r *updatetest.Release) { *r = m.release("1.0.0") }, "no newer release"},
		"older version": {func(m machine, r *updatetest.Release) { *r = m.release("0.10.10") }, "no newer release"},
		"prerelease":    {func(m machine, r *updatetest.Release) { *r = m.release("2.0.0-rc1") }, "no newer release"},
		"unsigned":      {func(_ machine, r *updatetest.Release) { delete(r.Files, update.SignatureName) }, "has no checksums.txt.sig"},
		"another's key": {func(_ machine, r *updatetest.Release) {
			r.Files[update.SignatureName] = ed25519.Sign(ed25519.NewKeyFromSeed(make([]byte, 32)), r.Files[update.ChecksumsName])
		}, "not signed with Perch's key"},
		"old release under a new name": {func(m machine, r *updatetest.Release) {
			r.Files = m.release("0.9.0").Files
			r.Files[archive] = r.Files[update.ArchiveName("0.9.0")]
		}, "signature does not cover"},
		"other systems only": {func(_ machine, r *updatetest.Release) { delete(r.Files, archive) }, "has no " + archive},
		"connection cut":     {func(_ machine, r *updatetest.Release) { r.Cut = true }, "unexpected EOF"},
		"truncated":          {func(_ machine, r *updatetest.Release) { r.Files[archive] = r.Files[archive][:100] }, "does not match"},
		"endless checksums":  {func(_ machine, r *updatetest.Release) { r.Files[update.ChecksumsName] = make([]byte, 1<<20+1) }, "sent more than"},
		"no program":         {func(m machine, r *updatetest.Release) { *r = m.github.Signed("1.1.0", nil) }, "has no Perch.app"},
		"path out of the bundle": {func(m machine, r *updatetest.Release) {
			*r = m.github.Signed("1.1.0", map[string][]byte{"Perch.app/../../../stray": nil})
		}, "not a plain file"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "Perch.app/Contents/MacOS/perch")
			before, release := m.files(), m.release("1.1.0")
			c.spoil(m, &release)
			m.github.Publish(release)
			if err := m.install(passes); err == nil || !strings.Contains(err.Error(), c.cause) {
				t.Errorf("got %v, want %q", err, c.cause)
			}
			m.expectFiles(before)
		})
	}
}

func TestACopyThatWasReplacedMeanwhileIsLeftAlone(t *testing.T) {
	m := newMachine(t, "perch")
	m.write("perch", "version 2, installed by hand")
	before := m.files()
	if err := m.install(passes); err == nil {
		t.Error("it was updated")
	}
	m.expectFiles(before)
}

func TestVersionsAreComparedAsNumbers(t *testing.T) {
	m := newMachine(t, "perch")
	m.github.Publish(m.release("1.10.0"))
	state := update.New(m.github.Origin, "1.9.0", filepath.Join(m.dir, "perch")).Check(t.Context())
	if want := (update.State{Phase: update.Available, Version: "1.10.0"}); state != want {
		t.Errorf("got %+v, want %+v", state, want)
	}
}

func TestCopiesThatCannotUpdateThemselvesSayWhatToDo(t *testing.T) {
	m := newMachine(t, "perch")
	origin, own := m.github.Origin, filepath.Join(m.dir, "perch")
	for _, c := range []struct {
		origin                           update.Origin
		version, executable, advice, new string
	}{
		{update.Origin{API: origin.API, Repository: origin.Repository}, "1.0.0", own, "make install", ""},
		{origin, "v1.0.0-3-g1a2b3c", own, "make install", ""},
		{origin, "1.0.0", "/usr/bin/perch", "package manager", "1.1.0"},
		{origin, "1.0.0", "/opt/homebrew/Cellar/perch/1.0.0/bin/perch", "brew upgrade", "1.1.0"},
		{origin, "1.0.0", filepath.Join(m.dir, "gone", "perch"), "may not write", "1.1.0"},
	} {
		u := update.New(c.origin, c.version, c.executable)
		state := u.Check(t.Context())
		if !strings.Contains(state.Advice, c.advice) || state.Version != c.new || state.CanInstall() {
			t.Fatalf("%s at %s: %+v", c.version, c.executable, state)
		}
		if err := u.Download(t.Context(), nil); err == nil || err.Error() != state.Advice {
			t.Errorf("%s at %s: downloading gave %v", c.version, c.executable, err)
		}
	}
}

// heeded is a setting that tells when it has been read.
type heeded struct {
	latest.Value[bool]
	read chan bool
}

func (h *heeded) Next() (bool, <-chan struct{}) {
	on, changed := h.Value.Next()
	h.read <- on
	return on, changed
}

// flip sets the value, and returns once all that followed from the value before is done.
func (h *heeded) flip(on bool) {
	h.Set(on)
	<-h.read
}

func TestChecksFollowTheSettingAndComeOnceADay(t *testing.T) {
	m := newMachine(t, "perch")
	setting := &heeded{read: make(chan bool)}
	defer m.run(setting)()
	<-setting.read
	setting.flip(false)
	if checks := m.github.Checks.Load(); checks != 0 {
		t.Fatalf("%d checks while switched off", checks)
	}
	for _, on := range []bool{true, false, true, false} {
		setting.flip(on)
	}
	if checks, state := m.github.Checks.Load(), m.State().Get(); checks != 1 || !state.CanInstall() {
		t.Errorf("%d checks, and %+v", checks, state)
	}
}

func TestOnlyOlderVersionsArePruned(t *testing.T) {
	m := newMachine(t, "perch")
	m.write(".perch-versions/1.1.0/perch", "on its way in, for another home")
	want := m.files()
	m.write(".perch-versions/0.9.0/perch", "older")
	setting := &heeded{read: make(chan bool)}
	defer m.run(setting)()
	<-setting.read
	m.expectFiles(want)
}
