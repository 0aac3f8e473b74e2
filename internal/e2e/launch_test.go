//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func TestUsersOwnSettingsFlagIsMerged(t *testing.T) {
	const settings = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch stopped"}]}]}}`
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		r.WriteFile("projects/file/own.json", settings)
		for name, args := range map[string][]string{
			"file":   {"--", "--settings", "own.json"},
			"inline": {"--", "--settings=" + settings},
		} {
			s := r.Claude(name, args...)
			finishTurn(r, s)
			awaitTail(s, rig.Finished, harvested) // only Perch's own hooks carry the text
			await.Until(t, "the user's hook to run", func() bool {
				_, err := os.Stat(filepath.Join(s.Dir, "stopped"))
				return err == nil
			})
		}
	})
}

func TestUsersClaudeSettingsAreNeverWritten(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		const content = "{ \"permissions\":\n\t{\"defaultMode\":\"default\"} }\n"
		path := r.WriteFile(rig.UserSettings, content)
		before, err := os.Stat(path)
		await.Must(t, err)

		s := r.Claude("orchard")
		askPermission(r, s).Open()
		s.Answer(proceed, rig.Enter)
		s.Await(rig.Finished)
		r.Perch("doctor")
		r.Quit()

		after, err := os.Stat(path)
		await.Must(t, err)
		if !os.SameFile(before, after) || !after.ModTime().Equal(before.ModTime()) {
			t.Errorf("%s was written", rig.UserSettings)
		}
		for _, dir := range []string{r.Home, s.Dir} {
			others, _ := filepath.Glob(filepath.Join(dir, ".claude", "settings*"))
			others = slices.DeleteFunc(others, func(other string) bool { return other == path })
			if len(others) > 0 {
				t.Errorf("settings appeared: %q", others)
			}
		}
	})
}

func TestClaudeIsFoundOnTheLoginShellsPath(t *testing.T) {
	t.Parallel()
	r := rig.New(t, headless())
	r.Env = slices.DeleteFunc(r.Env, func(entry string) bool { return strings.HasPrefix(entry, "PERCH_CLAUDE=") })
	r.WriteFile("tools/claude", "#!/bin/sh\nexec '"+rig.Current.Path()+"' \"$@\"\n")
	r.WriteFile("tools/count-apples", "#!/bin/sh\ntouch counted\n")
	r.WriteFile(".bash_profile", "echo Welcome back\nPATH=$HOME/tools:/usr/bin:/bin\n")
	r.API.On(harvest, mockapi.Bash("count-apples"))
	r.Launch()

	s := r.Claude("orchard", mayRunAnything()...)
	s.Submit(harvest)
	s.Await(rig.Finished)
	if _, err := os.Stat(filepath.Join(s.Dir, "counted")); err != nil {
		t.Errorf("a tool on the login shell's PATH did not run: %v", err)
	}
}

func TestLeftArrowForksNoDaemon(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		before := finishTurn(r, s)
		s.Type(rig.LeftArrow)
		s.Stays(lull, rig.Finished, rig.Idle)
		s.Type(rig.LeftArrow) // in case the first only asked to confirm

		startStreaming(r, s)
		if after := s.Info(); after.Conversation != before.Conversation {
			t.Errorf("the conversation went from %s to %s", before.Conversation, after.Conversation)
		}
		await.Value(t, "Claude Code to be alone in its session", func() ([]string, bool) {
			var others []string
			for _, p := range s.Processes() {
				if p != before.PID && p != before.PID.Parent() {
					others = append(others, p.String())
				}
			}
			return others, len(others) == 0
		})
	})
}

func TestCtrlZDoesNotHangTheSession(t *testing.T) {
	onClaude(t, headless(), func(_ *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		s.Type(rig.CtrlZ)
		s.Stays(lull, rig.Idle)
		finishTurn(r, s)
	})
}

func TestAwkwardPromptsReachTheModel(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		const flagLike = "-x marks the 'spot' in $HOME"
		for prompt, want := range map[string]string{
			flagLike: flagLike,
			"doctor": "doctor", // the name of a subcommand
		} {
			s := r.New("orchard", "--prompt="+prompt)
			awaitTail(s, rig.Finished, mockapi.Unscripted)
			r.Perch("close", s.ID)
			if !slices.ContainsFunc(r.API.Requests(), func(req mockapi.Request) bool { return req.Prompted(want) }) {
				t.Errorf("no request had the prompt %q", want)
			}
		}
	})
}

func TestLongHomeWithSpacesWorks(t *testing.T) {
	onClaude(t, rig.Options{HomeName: strings.Repeat("pat's home ", 18) + "ab"}, func(_ *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		s.AwaitInfo("the conversation's id", func(info rig.Info) bool { return info.Conversation != "" })
		gate := askPermission(r, s)
		s.Answer(proceed, rig.Enter)
		s.Await(rig.ToolRunning)
		gate.Open()
		awaitTail(s, rig.Finished, harvested)
	})
}

func TestTurnWorksInBothRenderers(t *testing.T) {
	for renderer, noFlicker := range map[string]string{"fullscreen": "1", "classic": "0"} {
		t.Run(renderer, func(t *testing.T) {
			onClaude(t, headless("CLAUDE_CODE_NO_FLICKER="+noFlicker), func(t *testing.T, r *rig.Rig) {
				s := r.Claude("orchard")
				askPermission(r, s).Open()
				s.Answer(proceed, rig.Enter)
				s.Await(rig.Finished)
				await.Value(t, "a clean screen with the prompt and the reply once each", func() (string, bool) {
					screen := s.Screen()
					return screen, strings.Count(screen, harvest) == 1 && strings.Count(screen, harvested) == 1 &&
						!strings.Contains(screen, "hook")
				})
			})
		})
	}
}
