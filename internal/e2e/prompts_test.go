//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// savedPrompt is a prompt as perch prompt ls --json gives it.
type savedPrompt struct {
	Runs []struct{ Finished string }
}

func awaitPrompt(t *testing.T, r *rig.Rig, what string, holds func(savedPrompt) bool) {
	t.Helper()
	await.Until(t, what, func() bool {
		var list []savedPrompt
		await.Must(t, json.Unmarshal([]byte(r.Perch("prompt", "ls", "--json")), &list))
		return len(list) > 0 && holds(list[0])
	})
}

func succeeded(runs int) func(savedPrompt) bool {
	return func(p savedPrompt) bool { return len(p.Runs) == runs && p.Runs[runs-1].Finished != "" }
}

func TestAMissedSlotRunsUnattendedAndTheNextRunReplacesIt(t *testing.T) {
	t.Parallel()
	const text = `--sweep the "orchard's" floor`
	r := rig.Start(t, headless())
	r.API.On("floor", mockapi.Say("Swept."))
	r.Perch("workspace", "add", r.Project("orchard"))
	r.Perch("prompt", "add", "Sweep", "--text", text, "--workspace", "orchard", "--schedule", "0 3 29 2 *")
	r.Quit()
	path := filepath.Join(r.PerchHome(), "schedules.json")
	saved, err := os.ReadFile(path)
	await.Must(t, err)
	await.Must(t, os.WriteFile(path, regexp.MustCompile(`"next": "\d+`).ReplaceAll(saved, []byte(`"next": "2016`)), 0o600))

	r.Launch()
	awaitPrompt(t, r, "the catch-up to succeed", succeeded(1))
	if !slices.ContainsFunc(r.API.Requests(), func(req mockapi.Request) bool { return req.Prompted(text) }) {
		t.Error("the text did not reach the model as it was")
	}
	second := strings.TrimSpace(r.Perch("prompt", "run", "Sweep"))
	awaitPrompt(t, r, "the second run to succeed", succeeded(2))
	if list := r.List(); len(list) != 1 || list[0].ID != second || list[0].Name != "Sweep" {
		t.Errorf("the sessions are %+v, want the second run alone", list)
	}
}

func TestAPromptTooLongForAnArgumentArrivesWhole(t *testing.T) {
	text := "Count these:\n" + strings.Repeat("- an \"apple\" that's ripe, 林檎\n", 30_000) + "and that is the harvest"
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		r.API.On("that is the harvest", mockapi.Say("Counted."))
		r.Perch("workspace", "add", r.Project("orchard"))
		r.Perch("prompt", "add", "Count", "--file", r.WriteFile("long.txt", text), "--workspace", "orchard", "--schedule", "0 3 29 2 *")
		r.Perch("prompt", "run", "Count")
		awaitPrompt(t, r, "the run to succeed", succeeded(1))
		whole := func(m mockapi.Message) bool { return strings.Contains(m.Content.String(), text) } // newer versions put tags round a paste
		if !slices.ContainsFunc(r.API.Requests(), func(req mockapi.Request) bool { return slices.ContainsFunc(req.Messages, whole) }) {
			t.Error("the text did not reach the model whole")
		}
		r.Perch("prompt", "run", "Count")
		if list := r.List(); len(list) != 1 {
			t.Errorf("the paste counts as the user's typing, as its session was kept: %+v", list)
		}
	})
}

func TestAPromptIsWrittenAndRunByKeysWithoutLosingTheFocus(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	r.API.On("Sweep the floor", mockapi.Say("Swept."))
	r.Perch("workspace", "add", r.Project("orchard"))
	d := r.Desktop
	openHub(t, r)
	d.Key("ctrl+shift+p")
	d.Type("Go to Prompts")
	d.Key("Return", "n")
	d.AwaitFocus("New saved prompt")
	d.Type("Sweep\tSweep the {{place=floor}}\t")
	d.Key("space", "Down", "Return") // the workspace
	d.Type("\t\t\t\t0 3 29 2 *")
	d.Key("Return")
	d.AwaitFocus(hubTitle)
	d.Key("Return")
	awaitPrompt(t, r, "the run to succeed", succeeded(1))
	if title := d.Focused().Title(); title != hubTitle {
		t.Errorf("the run gave the focus to %q", title)
	}
	d.Key("o")
	d.AwaitFocus("Sweep - Perch")
}
