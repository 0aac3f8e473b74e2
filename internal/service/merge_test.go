//go:build unix

package service

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/feature/workspace"
	"perch/persist"
	"perch/sessions/launch"
)

func TestSavingAFormKeepsWhatWasWrittenByHandInItsOtherFields(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home := persist.HomeAt(t.TempDir())
	byHand := func(file, old, written string) {
		path := filepath.Join(home.Config, file)
		data, err := os.ReadFile(path)
		must(err)
		must(os.WriteFile(path, bytes.ReplaceAll(data, []byte(old), []byte(written)), 0o600))
	}
	a := New(Config{
		Workspaces: workspace.NewStore(home), Prompts: prompts.NewStore(home), Scheduler: schedule.New(home, time.Now),
		Env: func() launch.Env { return nil },
	})
	w, err := a.AddWorkspace(t.Context(), workspace.Workspace{Dir: t.TempDir(), Args: []string{"--model=sonnet"}})
	must(err)
	p, err := a.SavePrompt(t.Context(), prompts.Prompt{Name: "Sweep", Text: "Rake", Workspace: string(w.ID), Schedule: "daily 03:00"})
	must(err)

	byHand("workspaces.json", "=sonnet", "=opus")
	w.Name = "Grove"
	must(a.EditWorkspace(t.Context(), w))
	if w = a.Workspaces().Get()[0]; w.Name != "Grove" || !slices.Equal(w.Args, []string{"--model=opus"}) {
		t.Errorf("the workspace is %+v", w)
	}

	byHand("prompts.json", `"Rake"`, `"Burn"`)
	must(a.PausePrompt(t.Context(), p.ID, true))
	if p = a.Prompts().Get()[0]; p.Text != "Burn" || !p.Paused {
		t.Errorf("the prompt is %+v", p)
	}
}
