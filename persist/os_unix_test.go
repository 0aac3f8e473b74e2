//go:build unix

package persist

import (
	"os"
	"path/filepath"
	"strings"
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

func TestSavingKeepsASymbolicLink(t *testing.T) {
	f, target := noteFile(t), filepath.Join(t.TempDir(), "dotfile.json")
	check(t, os.WriteFile(target, []byte("{}"), 0o600))
	check(t, os.Symlink(target, f.Path))
	check(t, f.Save(note{Text: "hi"}))
	if !strings.Contains(content(t, target), "hi") {
		t.Fatal("the link was replaced")
	}
}
