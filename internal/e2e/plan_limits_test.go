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
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// planWindow is a line of perch usage --json.
type planWindow struct {
	Agent, Account, Window string
	Used                   float64   `json:"used_percent"`
	ResetsAt               time.Time `json:"resets_at"`
	Sessions               []struct{ ID string }
}

func listed[Row any](t *testing.T, r *rig.Rig, args ...string) (rows []Row) {
	t.Helper()
	await.Must(t, json.Unmarshal([]byte(r.Perch(append(args, "--json")...)), &rows))
	return rows
}

func awaitUsed(t *testing.T, r *rig.Rig, percents ...float64) []planWindow {
	t.Helper()
	return await.Value(t, "the plan limits", func() ([]planWindow, bool) {
		windows := listed[planWindow](t, r, "usage")
		return windows, slices.EqualFunc(windows, percents, func(w planWindow, percent float64) bool { return w.Used == percent })
	})
}

// With an API key Perch leaves the status line alone, so that run shows what Claude itself makes of the same settings.
func TestTheUsersStatusLineWorksAsItDoesWithoutPerch(t *testing.T) {
	t.Parallel()
	older := subscriber()
	older.Claude = rig.Older
	for name, options := range map[string]rig.Options{"untouched": headless(), "subscriber": subscriber(), "older": older} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.Start(t, options)
			set := func(file, word, more string) {
				// It reads its input to the last byte, and needs the shell for quotes, a tilde and a pipe.
				command, err := json.Marshal(`cat > ~/input; printf '%s\n' "it's ` + word + ` in ${PWD##*/}" second-line | cat`)
				await.Must(t, err)
				r.WriteFile(file, `{"statusLine": {"type": "command", "command": `+string(command)+more+`}}`)
			}
			main := r.Project("orchard")
			r.Sh(main, "git init -q; git -c user.name=Pat -c user.email=pat@example.com commit -q --allow-empty -m Begin; git worktree add -q ../press")
			r.Trust(main)
			files := []string{"projects/press/.claude/settings.json", "projects/press/.claude/settings.local.json", "projects/orchard/.claude/settings.local.json"}
			for _, file := range files {
				r.WriteFile(file, "{}")
			}
			set(rig.UserSettings, "user", `, "padding": 7, "refreshInterval": 1`)
			s := r.Claude("press")
			s.AwaitText("\n         it's user in press\n         second-line")

			r.API.On(harvest, mockapi.Say(harvested))
			r.API.SetUsed("made-up", "5h", 0.57, time.Now().Add(time.Hour))
			s.Submit(harvest)
			s.Await(rig.Finished)
			for i, file := range files {
				word := []string{"project", "local", "main checkout"}[i]
				set(file, word, "")
				s.AwaitText("it's " + word + " in press")
			}
			await.Value(t, "the input as Claude writes it", func() (string, bool) {
				input, _ := os.ReadFile(filepath.Join(r.Home, "input"))
				return string(input), json.Valid(input) && strings.HasSuffix(string(input), "}\n")
			})
			if name == "untouched" {
				awaitUsed(t, r)
			} else {
				awaitUsed(t, r, 57)
			}
			if name != "older" {
				set("given.json", "given", "")
				given := r.New("press", "--", "--settings", filepath.Join(r.Home, "given.json"))
				r.New("press", "--", "--setting-sources", "user").AwaitText("it's user in press")
				given.AwaitText("it's given in press")
			}
		})
	}
}

func TestPlanLimitsAreKeptByAccountAndHoldAScheduledRun(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, subscriber())
	soon, later := time.Now().Add(time.Hour).Truncate(time.Second), time.Now().Add(72*time.Hour)
	r.API.On(harvest, mockapi.Say(harvested))
	r.API.On("prune", mockapi.Say("Pruned."))
	r.API.SetUsed("made-up", "5h", 0.93, soon)
	r.API.SetUsed("made-up", "7d", 0.2, later)
	r.API.SetUsed("also-made-up", "5h", 0.1, soon)
	own := r.New("orchard", "--prompt", harvest)
	windows := awaitUsed(t, r, 93, 20)
	if w := windows[0]; w.Agent != "claude" || w.Window != "five_hour" || !w.ResetsAt.Equal(soon) || w.Sessions[0].ID != own.ID || windows[1].Window != "seven_day" {
		t.Errorf("got %+v", windows)
	}
	r.Sh(r.Home, `echo 'case $PWD in */barn) export CLAUDE_CODE_OAUTH_TOKEN=also-made-up;; esac' >> .bash_profile`)
	r.Sh(r.Project("barn"), `CLAUDE_CODE_OAUTH_TOKEN=also-made-up perch new --prompt 'prune the pears'`)
	await.Value(t, "a second account", func() ([]planWindow, bool) {
		windows := listed[planWindow](t, r, "usage")
		return windows, len(windows) == 3
	})

	for _, name := range []string{"orchard", "barn"} {
		r.Perch("workspace", "add", r.Project(name))
		r.Perch("prompt", "add", name, "--text", "prune again", "--workspace", name, "--schedule", "0 3 29 2 *")
	}
	for _, info := range r.List() {
		r.Perch("close", info.ID)
	}
	r.Quit()
	path := filepath.Join(r.PerchHome(), "schedules.json")
	saved, err := os.ReadFile(path)
	await.Must(t, err)
	await.Must(t, os.WriteFile(path, regexp.MustCompile(`"next": "\d+`).ReplaceAll(saved, []byte(`"next": "2016`)), 0o600))
	r.Launch()
	type prompt struct {
		WaitsUntil time.Time `json:"waits_until"`
		Runs       []struct{ Said string }
	}
	ran := func(p prompt) bool { return len(p.Runs) == 1 && p.Runs[0].Said == "Pruned." && p.WaitsUntil.IsZero() }
	await.Value(t, "the other account's run alone", func() ([]prompt, bool) {
		list := listed[prompt](t, r, "prompt", "ls")
		return list, list[0].WaitsUntil.Equal(soon) && len(list[0].Runs) == 0 && ran(list[1])
	})
	r.WriteFile("perch/settings.json", `{"schedule_limit_percent": 95}`)
	await.Until(t, "the run that was held", func() bool { return ran(listed[prompt](t, r, "prompt", "ls")[0]) })
}
