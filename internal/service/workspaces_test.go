//go:build unix

package service

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/tool/gh"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/launch"
)

// withWorkspace returns actions whose gh knows only ada, and a workspace that acts as login.
func withWorkspace(t *testing.T, login string) (*Actions, workspace.Workspace) {
	const script = `#!/bin/sh
case $* in
'auth token --hostname github.com --user ada') echo adas ;;
auth*) exit 1 ;;
*) echo "$1 $(cat) with $GH_TOKEN in ${PWD##*/}" ;;
esac`
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "gh"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	home := persist.HomeAt(dir)
	store := workspace.NewStore(home)
	a := New(Config{
		Sessions: sessions.NewManager(sessions.Config{}), Workspaces: store, Worktrees: worktree.NewStore(home),
		Identities: NewIdentities(home, store, slog.New(slog.DiscardHandler)),
		Env: func() launch.Env {
			return launch.Env{"HOME=" + dir, "PATH=" + dir + ":" + os.Getenv("PATH"), "GH_TOKEN=own"}
		},
	})
	w, err := a.AddWorkspace(t.Context(), workspace.Workspace{Dir: t.TempDir(), Account: gh.Account{Login: login}})
	if err != nil {
		t.Fatal(err)
	}
	return a, w
}

func TestGHRunsAsTheWorkspacesAccountOrNotAtAll(t *testing.T) {
	for login, token := range map[string]string{"ada": "adas", "": "own", "gone": ""} {
		a, w := withWorkspace(t, login)
		out, err := a.RunGH(t.Context(), GHCall{Workspace: w.ID, Args: []string{"api"}, Stdin: []byte("query")})
		if token == "" {
			if len(out) > 0 || err == nil || !strings.Contains(err.Error(), "gone is not attached") {
				t.Errorf("got %q, %v", out, err)
			}
		} else if want := "api query with " + token + " in " + w.Name + "\n"; string(out) != want || err != nil {
			t.Errorf("got %q, %v; want %q", out, err, want)
		}
	}
}

func TestOtherFeaturesNameTheirDependents(t *testing.T) {
	a, w := withWorkspace(t, "")
	a.config.Dependents = append(a.config.Dependents, func(id workspace.ID) []Dependent { return []Dependent{{Name: string(id)}} })
	if got := a.Dependents(w.ID); !slices.Equal(got, []Dependent{{Name: string(w.ID)}}) {
		t.Errorf("got %v", got)
	}
}
