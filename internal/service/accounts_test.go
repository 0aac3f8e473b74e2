//go:build unix

package service

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/internal/feature/prompts"
	"perch/internal/feature/workspace"
	"perch/internal/tool/gh"
	"perch/sessions/launch"
)

// withWorkspace returns services whose gh knows only ada, and a workspace that acts as login.
func withWorkspace(t *testing.T, login string) (*Services, workspace.Workspace) {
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
	a := newServices(t, launch.Env{"HOME=" + dir, "PATH=" + dir + ":" + os.Getenv("PATH"), "GH_TOKEN=own"}, nil)
	w, err := a.Workspaces.Add(t.Context(), workspace.Workspace{Dir: t.TempDir(), Account: gh.Account{Login: login}})
	if err != nil {
		t.Fatal(err)
	}
	return a, w
}

func TestGHRunsAsTheWorkspacesAccountOrNotAtAll(t *testing.T) {
	for login, token := range map[string]string{"ada": "adas", "": "own", "gone": ""} {
		a, w := withWorkspace(t, login)
		var out []byte
		program, err := a.Accounts.ghAs(t.Context(), w.Account, w.Dir)
		if err == nil {
			out, err = program.Run(t.Context(), w.Dir, []byte("query"), "api")
		}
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
	if _, err := a.Prompts.Save(t.Context(), prompts.Prompt{Name: "Sweep", Text: "Rake", Workspace: string(w.ID)}); err != nil {
		t.Fatal(err)
	}
	if got, _ := a.Workspaces.Dependents(t.Context(), w.ID); len(got) != 1 || got[0].Kind != "saved prompt" || got[0].Name != "Sweep" {
		t.Errorf("got %v", got)
	}
}
