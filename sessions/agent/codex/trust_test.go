package codex

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"perch/persist"
)

func TestOnlyARealWorktreeOfATrustedRepositoryInheritsTrust(t *testing.T) {
	top := persist.Resolve(t.TempDir())
	in := func(name string) string { return filepath.Join(top, name) }
	for name, content := range map[string]string{
		"main/.git/worktrees/a/gitdir": in("a/.git"), "a/.git": "gitdir: " + in("main/.git/worktrees/a") + "\n", "a/sub/file": "",
		"main/.git/worktrees/b/gitdir": in("b/.git"), "b/.git": "gitdir: ../main/.git/worktrees/b",
		"impostor/.git": "gitdir: " + in("main/.git/worktrees/a"), "main/sub/file": "", "main/nested/.git/HEAD": "",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(in(name)), 0o700), os.WriteFile(in(name), []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	r := newReplay(t)
	r.results["config/read"] = fmt.Sprintf(`{"config": {"projects": {%q: {"trust_level": "trusted"}, %q: {"trust_level": "untrusted"}}}}`, in("main"), in("b"))
	for dir, want := range map[string]bool{"a": true, "a/sub": true, "main/sub": true, "b": false, "impostor": false, "main/nested": false} {
		if got := inheritsTrust(t.Context(), r, in(dir)); got != want {
			t.Errorf("%s inherits trust: %t", dir, got)
		}
	}
}
