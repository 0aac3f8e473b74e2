//go:build unix

package cli

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"
)

var faultPasses = flag.Int("fault-passes", 1, "how often the fault test tries each fault on each file")

// damage is something that can befall a stored file. It returns the file's content meanwhile, or nil for a folder in its place.
type damage struct {
	name  string
	apply func(whole []byte) []byte
	// final says that nothing may replace the file, not even its copy.
	final bool
}

var damages = []damage{
	{"unreadable", func([]byte) []byte { return nil }, true}, // permissions would not stop root
	{"newer", func([]byte) []byte { return []byte(`{"version": 99}`) }, true},
	{"truncated", func(whole []byte) []byte { return whole[:len(whole)/2] }, false},
}

// inflict damages a file, and returns the function that puts it back unless Perch has fixed it.
func (d damage) inflict(t *testing.T, path string) (lift func()) {
	t.Helper()
	whole, err := os.ReadFile(path)
	damaged := d.apply(whole)
	if err == nil && damaged == nil {
		err = errors.Join(os.Remove(path), os.Mkdir(path, 0o700))
	} else if err == nil {
		err = os.WriteFile(path, damaged, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return func() {
		now, err := os.ReadFile(path)
		if untouched := bytes.Equal(now, damaged) && !errors.Is(err, os.ErrNotExist); !untouched {
			if d.final && filepath.Ext(path) == ".json" {
				t.Fatalf("%s was %s, and has been replaced by %q", path, d.name, now)
			}
			return
		}
		if err := errors.Join(os.Remove(path), os.WriteFile(path, whole, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

// Each round has a user at work under one fault, until the power is cut. The fault is
// then lifted, and the next app must have all that any command acknowledged.
func TestNoFaultLosesWhatWasAcknowledgedOrRunsItTwice(t *testing.T) {
	t.Parallel()
	u := newUser(t, rand.New(rand.NewPCG(3, 4)))
	u.startApp("")
	for _, task := range u.tasks() { // so that every file is there
		if !task() {
			t.Fatalf("a command failed with no fault: %s", u.lastError)
		}
	}
	finished, ok := u.finishJob()
	if !ok || !u.makePullRequest() {
		t.Fatalf("no exit record, or no pull request: %s", u.lastError)
	}
	round := func(name, shellSetUp string, inflict func() (lift func())) {
		cutPower(u.dir)
		lift := inflict()
		u.startApp(shellSetUp)
		u.workUntilPowerCut(time.Duration(100+u.random.IntN(400)) * time.Millisecond)
		lift()
		u.startApp("")
		if err := u.verify(); err != nil {
			t.Fatalf("after %s: %v", name, err)
		}
	}
	none := func() func() { return func() {} }
	for range *faultPasses {
		for _, name := range []string{
			"sessions.json", "workspaces.json", "workspace-sessions.json", "worktrees.json", "prompts.json", "schedules.json",
			"card-sessions.json", "tabs.json", "settings.json", "conversations.json", "boards.json", "pull-requests.json",
			"keepers/" + u.pinned + ".queue", "keepers/" + finished + ".exit",
		} {
			for _, d := range damages {
				round(fmt.Sprint(name, " was ", d.name), "", func() func() { return d.inflict(t, filepath.Join(u.home.State, name)) })
			}
		}
		for range 3 {
			round("a power cut", "", none)
			round("a full disk", `trap "" XFSZ; ulimit -f 0;`, none)
		}
	}
}
