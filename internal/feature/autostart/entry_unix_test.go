//go:build unix

package autostart

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestEachHomeHasAnEntryOfItsOwn(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	usual, work := Entry{Executable: "/opt/perch"}, Entry{Executable: "/opt/perch", Home: "/work"}
	for _, on := range []bool{false, true, true, false} {
		if err := work.Set(on); err != nil || work.Enabled() != on || usual.Enabled() {
			t.Fatalf("after Set(%v): %v; enabled is %v, and %v for the other", on, err, work.Enabled(), usual.Enabled())
		}
	}

	err := usual.Set(true)
	if path, content, _ := usual.file(); err == nil {
		err = os.WriteFile(path, []byte(content+"Hidden=true\n"), 0o600)
	}
	if err != nil || usual.Enabled() {
		t.Errorf("one that the desktop has switched off: %v; enabled is %v", err, usual.Enabled())
	}
}

func TestCommandStartsTheProgramInItsHome(t *testing.T) {
	entry := Entry{Executable: filepath.Join(t.TempDir(), "a=b c"), Home: `/it's "$mine"`}
	if err := os.WriteFile(entry.Executable, []byte("#!/bin/sh\nprintf %s \"$PERCH_HOME\""), 0o700); err != nil {
		t.Fatal(err)
	}
	args := entry.command()
	if home, err := exec.Command(args[0], args[1:]...).Output(); err != nil || string(home) != entry.Home {
		t.Errorf("got %q, %v", home, err)
	}
}
