package service

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"perch/internal/feature/prompts"
	"perch/internal/feature/workspace"
)

func TestSavingAFormKeepsWhatWasWrittenByHandInItsOtherFields(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	a := newServices(t, nil, nil)
	byHand := func(file, old, written string) {
		path := filepath.Join(a.config.Home.Config, file)
		data, err := os.ReadFile(path)
		must(err)
		must(os.WriteFile(path, bytes.ReplaceAll(data, []byte(old), []byte(written)), 0o600))
	}
	w, err := a.Workspaces.Add(t.Context(), workspace.Workspace{Dir: t.TempDir(), Args: []string{"--model=sonnet"}})
	must(err)
	p, err := a.Prompts.Save(t.Context(), prompts.Prompt{Name: "Sweep", Text: "Rake", Workspace: string(w.ID), Schedule: "daily 03:00"})
	must(err)

	byHand("workspaces.json", "=sonnet", "=opus")
	w.Name = "Grove"
	must(a.Workspaces.Edit(t.Context(), w))
	w = a.State.Workspaces.Get()[0]
	if w.Name != "Grove" || !slices.Equal(w.Args, []string{"--model=opus"}) {
		t.Errorf("the workspace is %+v", w)
	}

	byHand("prompts.json", `"Rake"`, `"Burn"`)
	must(a.Prompts.Pause(t.Context(), PromptPause{p.ID, true}))
	p = a.State.Prompts.Get()[0]
	if p.Text != "Burn" || !p.Paused {
		t.Errorf("the prompt is %+v", p)
	}
}
