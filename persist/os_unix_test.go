//go:build unix

package persist

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestASocketFolderThatOthersCanEnterIsRefused(t *testing.T) {
	dir := t.TempDir()
	home := Home{Config: dir, State: dir, Run: filepath.Join(dir, "run")}
	check(t, home.Make())
	check(t, os.Chmod(home.Run, 0o755))
	if err := home.Make(); err == nil || !strings.Contains(err.Error(), "mode 700") {
		t.Fatal(err)
	}
}

func TestAPipeOrABrokenLinkIsNeitherWaitedForNorReplaced(t *testing.T) {
	for want, spoil := range map[string]func(path string) error{
		"note.json is not an ordinary file": func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"is not an ordinary file": func(path string) error {
			return errors.Join(syscall.Mkfifo(path+".pipe", 0o600), os.Symlink(path+".pipe", path))
		},
		"which is missing": func(path string) error { return os.Symlink("unmounted/note.json", path) },
	} {
		s := Store[note]{File: noteFile(t)}
		check(t, spoil(s.Path()))
		err := s.Change(func(n *note) error { n.Size++; return nil })
		if info, _ := os.Lstat(s.Path()); err == nil || !strings.Contains(err.Error(), want) || info.Mode().IsRegular() {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWritingReplacesOnlyAnOrdinaryFile(t *testing.T) {
	pipe, link := filepath.Join(t.TempDir(), "pipe"), filepath.Join(t.TempDir(), "link")
	check(t, errors.Join(syscall.Mkfifo(pipe, 0o600), os.Symlink(pipe, link)))
	err := WriteFile(link, []byte("{}"))
	if info, _ := os.Stat(pipe); err == nil || info.Mode().IsRegular() {
		t.Errorf("got %v and %v", err, info.Mode())
	}
}

func TestSavingKeepsASymbolicLink(t *testing.T) {
	f, target := noteFile(t), filepath.Join(t.TempDir(), "dotfile.json")
	check(t, os.WriteFile(target, []byte("{}"), 0o600))
	check(t, os.Symlink(target, f.Path))
	check(t, save(f, note{Text: "hi"}))
	if !strings.Contains(content(t, target), "hi") {
		t.Fatal("the link was replaced")
	}
}
