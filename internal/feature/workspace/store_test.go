package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/persist"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func add(t *testing.T, s *Store, dir string) Workspace {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o700))
	w, err := s.Add(Workspace{Dir: dir})
	must(t, err)
	return w
}

func TestNearestWorkspaceHoldsAFolderOrItsWorktree(t *testing.T) {
	s, code := NewStore(persist.HomeAt(t.TempDir())), filepath.Join(t.TempDir(), "code")
	write(t, filepath.Join(code, "orchard/.git/HEAD"), "")
	write(t, filepath.Join(code, "orchard/.git/worktrees/fix/commondir"), "../..\n")
	write(t, filepath.Join(code, "fix/.git"), "gitdir: ../orchard/.git/worktrees/fix\n")
	for _, dir := range []string{"orchard/web", "", "orchard"} {
		add(t, s, filepath.Join(code, dir))
	}
	for dir, want := range map[string]string{
		"orchard": "orchard", "orchard/web/src": "web", "orchard-two": "code", "fix": "orchard", "fix/web": "web", "..": "",
	} {
		if got, _ := s.At(filepath.Join(code, dir)); got.Name != want {
			t.Errorf("%s is in %q, want %q", dir, got.Name, want)
		}
	}
}

func TestChangeKeepsWhatTheUserWroteMeanwhile(t *testing.T) {
	s := NewStore(persist.HomeAt(t.TempDir()))
	w := add(t, s, filepath.Join(t.TempDir(), "orchard"))
	content, err := os.ReadFile(s.listFile.Path())
	must(t, err)
	collapse := func() error { return s.Edit(w.ID, func(w *Workspace) { w.Collapsed = true }) }

	write(t, s.listFile.Path(), string(content)+",")
	if collapse() == nil || s.List().Get()[0].Collapsed {
		t.Error("a file with a slip in it was written over")
	}
	write(t, s.listFile.Path(), strings.Replace(string(content), `"name": "orchard"`, `"name": "grove"`, 1))
	must(t, collapse())
	if got := s.List().Get()[0]; got.Name != "grove" || !got.Collapsed {
		t.Errorf("got %+v", got)
	}
}
