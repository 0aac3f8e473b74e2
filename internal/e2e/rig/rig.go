//go:build e2e

// Package rig runs the real perch binary as a black box, with the real Claude
// Code behind it and a mock API behind that.
//
// Each Rig has a scratch home, an environment made from nothing and a made-up
// key, and leaves no process behind. A program that uses one must start in
// [Main]. A missing tool fails the test; nothing is ever skipped.
package rig

import (
	"cmp"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/procs"
)

// Options vary a Rig. The zero Options give the current Claude Code.
type Options struct {
	Claude Claude
	// App is another build of perch, to run as the app and so as the keepers.
	App string
	// HomeName names the home folder, for tests of awkward paths.
	HomeName string
	// Env holds more NAME=value entries, which override the rig's own.
	Env []string
	// Settings is the first content of Perch's settings file.
	Settings string
	// Desktop is the desktop to run on. Without one the app is headless.
	Desktop *desktop.Options
	// Headless keeps the app so on a desktop too.
	Headless bool
}

// Rig is one user's machine.
type Rig struct {
	// Home is the scratch HOME. It holds PERCH_HOME and the projects.
	Home string
	// Env is the whole environment of what the rig starts from now on.
	Env     []string
	API     *mockapi.Server
	Desktop *desktop.Desktop // nil when headless

	t        await.T
	apiURL   string
	program  string // of the app
	client   string // of the commands, unless that is Binary
	headless bool
	app      *app // nil until started
}

// New prepares a rig, with its desktop if it has one, but does not start the app.
func New(t await.T, options Options) *Rig {
	t.Helper()
	if os.Getenv(stageVariable) == "" {
		t.Fatalf("a rig runs only inside rig.Main")
	}
	dir, err := os.MkdirTemp("", "")
	await.Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	r := &Rig{t: t, program: cmp.Or(options.App, Binary()), Home: filepath.Join(dir, cmp.Or(options.HomeName, "home")), API: &mockapi.Server{}}
	r.headless = options.Headless || options.Desktop == nil
	api := httptest.NewServer(r.API)
	r.apiURL = api.URL
	t.Cleanup(func() {
		api.CloseClientConnections() // ends the replies still held
		api.Close()
	})

	path := filepath.Dir(Binary()) + ":/usr/bin:/bin"
	r.Env = []string{
		"HOME=" + r.Home, "PERCH_HOME=" + r.PerchHome(), "TMPDIR=" + dir, "XDG_RUNTIME_DIR=" + dir,
		"PATH=" + path, "SHELL=/bin/bash", "USER=pat", "LANG=en_US.UTF-8", "FYNE_THEME=dark",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(dir, "no-bus"),
	}
	// The system's profile adds folders that may hold the developer's own claude.
	r.WriteFile(".bash_profile", "PATH='"+path+"'\n")
	if options.Settings != "" {
		r.WriteFile("perch/settings.json", options.Settings)
	}
	r.installClaude(cmp.Or(options.Claude, Current), api.URL)
	if options.Desktop != nil {
		r.Desktop = desktop.Start(t, *options.Desktop)
		r.Env = append(r.Env, r.Desktop.Env()...)
	}
	r.Env = append(r.Env, options.Env...)
	t.Cleanup(r.finish)
	return r
}

// Start is New followed by Launch.
func Start(t await.T, options Options) *Rig {
	t.Helper()
	r := New(t, options)
	r.Launch()
	return r
}

// Binary returns the path of the perch under test.
func Binary() string { return os.Getenv(binaryVariable) }

// Tools returns the folder where make installs what the tests need.
func Tools() string { return filepath.Join(os.Getenv(rootVariable), ".tools") }

// PerchHome returns the folder of Perch's settings, state and logs.
func (r *Rig) PerchHome() string { return filepath.Join(r.Home, "perch") }

// WriteFile writes a file below Home, executable if it starts with #!, and returns its path.
func (r *Rig) WriteFile(name, content string) string {
	r.t.Helper()
	path, mode := filepath.Join(r.Home, name), os.FileMode(0o600)
	if strings.HasPrefix(content, "#!") {
		mode = 0o700
	}
	await.Must(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	// A parallel test's fork would inherit the open file and make it "busy" to run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	await.Must(r.t, os.WriteFile(path, []byte(content), mode))
	return path
}

// Project makes a folder that Claude Code trusts, and returns its path.
func (r *Rig) Project(name string) string {
	r.t.Helper()
	dir := filepath.Join(r.Home, projects, name)
	await.Must(r.t, os.MkdirAll(dir, 0o700))
	return dir
}

// Processes returns all that run with this rig's home: the app, keepers, sessions and their children.
func (r *Rig) Processes() []procs.PID { return procs.WithEnv("HOME=" + r.Home) }

// finish quits as a user would, so every test also checks that quitting leaves nothing.
func (r *Rig) finish() {
	if r.t.Failed() {
		r.report()
	}
	_, _ = r.Try("", "quit") // fails if the test has quit already
	if !await.Within(await.Patience, func() bool { return len(r.Processes()) == 0 }) {
		left := r.Processes()
		r.t.Errorf("processes outlived perch quit: %v", left)
		if r.app != nil && r.app.pid.Signal(syscall.SIGQUIT) == nil {
			await.Within(await.Patience, func() bool { return !r.app.pid.Alive() })
			stacks, _ := os.ReadFile(r.outputPath())
			r.t.Logf("the app was here:\n%s", stacks)
		}
		for _, p := range slices.Backward(left) {
			_ = p.Signal(syscall.SIGKILL) // fails only if it has just ended
		}
	}
}
