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

// awaitResult waits for the model to be told text as the result of a tool.
func awaitResult(t *testing.T, r *rig.Rig, text string) {
	t.Helper()
	await.Until(t, "the model to hear "+text, func() bool {
		return slices.ContainsFunc(r.API.Requests(), func(req mockapi.Request) bool { return req.Heard(text) })
	})
}

func refused(t *testing.T, r *rig.Rig, cause string, args ...string) {
	t.Helper()
	if out, err := r.Try("", args...); err == nil || !strings.Contains(err.Error(), cause) {
		t.Fatalf("perch %s gave %q, %v; want a refusal with %q", args, out, err, cause)
	}
}

func TestAllowRunsTheCommandOnceAndTakesTheDialogDown(t *testing.T) {
	onBothVersions(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		gate := askPermission(r, s)
		s.AwaitText(proceed)
		id := s.Info().Requests[0].ID
		if shown := r.Perch("show", s.ID); !strings.Contains(shown, gate.Command) {
			t.Fatalf("the request shows as %q", shown)
		}
		r.Perch("allow", s.ID, "--request", id)
		s.Await(rig.ToolRunning)
		gate.Open()
		s.Await(rig.Finished)

		askPermission(r, s)
		refused(t, r, "no request "+id, "allow", s.ID, "--request", id)
	})
}

func TestAlwaysAddsTheRuleThatWasShown(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		gate := askPermission(r, s)
		_, rule, _ := strings.Cut(r.Perch("show", s.ID), "With --always: Allow ")
		rule, _, _ = strings.Cut(rule, " in this project")
		r.Perch("allow", s.ID, "--always")
		gate.Open()
		s.Await(rig.Finished)
		saved, err := os.ReadFile(filepath.Join(s.Dir, ".claude", "settings.local.json"))
		if err != nil || rule == "" || !strings.Contains(string(saved), `"`+rule+`"`) {
			t.Fatalf("showed %q, and Claude saved %s, %v", rule, saved, err)
		}
	})
}

func TestDenyTellsTheModelWhyAndTheTurnGoesOn(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		gate := askPermission(r, s)
		r.Perch("deny", s.ID, "--message", "not before noon")
		awaitResult(t, r, "not before noon")
		s.Await(rig.Finished)
		if gate.Reached() {
			t.Fatal("the command ran")
		}
	})
}

func TestTheTerminalsAnswerWinsAndReleasesTheRequest(t *testing.T) {
	onBothVersions(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		gate := askPermission(r, s)
		s.Answer(proceed, rig.Enter)
		s.Await(rig.ToolRunning)
		refused(t, r, "no request", "deny", s.ID)
		gate.Open()
		awaitTail(s, rig.Finished, harvested)
	})
}

func TestQuestionsTakeOneOrSeveralAnswersOrTheUsersOwn(t *testing.T) {
	type option struct {
		Label       string `json:"label"`
		Description string `json:"description"`
	}
	type question struct {
		Text    string   `json:"question"`
		Header  string   `json:"header"`
		Options []option `json:"options"`
		Multi   bool     `json:"multiSelect"`
	}
	ask := mockapi.Use("AskUserQuestion", struct {
		Questions []question `json:"questions"`
	}{[]question{
		{"Which fruit?", "Fruit", []option{{"Apples", "a"}, {"Pears", "b"}, {"Plums", "c"}}, true},
		{"Which day?", "Day", []option{{"Monday", "a"}, {"Friday", "b"}}, false},
	}})
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		r.API.On(harvest, ask, mockapi.Say(harvested))
		s := r.Claude("orchard")
		s.Submit(harvest)
		s.Await(rig.NeedsInput)
		refused(t, r, "is a question", "allow", s.ID)
		refused(t, r, `"Sunday" is not an answer`, "answer", s.ID, "Apples", "Sunday")
		r.Perch("answer", s.ID, "apples", "Plums", "--other", "Sunday")
		awaitResult(t, r, "Apples, Plums")
		awaitResult(t, r, "Sunday")
		s.Await(rig.Finished)
	})
}

func TestAPlanCanBeApproved(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		r.API.On(harvest, mockapi.WritePlan("Fetch the ladder."), mockapi.ProposePlan(), mockapi.Say(harvested))
		s := r.Claude("orchard", "--", "--permission-mode", "plan")
		s.Submit(harvest)
		s.Await(rig.NeedsInput)
		if shown := r.Perch("allow", s.ID); !strings.Contains(shown, "Fetch the ladder.") {
			t.Errorf("the plan shows as %q", shown)
		}
		awaitResult(t, r, "approved")
		s.Await(rig.Finished)
	})
}

func TestAnEditShowsAsADiffAndCanBeAllowed(t *testing.T) {
	type input struct {
		File string `json:"file_path"`
		Old  string `json:"old_string,omitempty"`
		New  string `json:"new_string,omitempty"`
	}
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		file := r.WriteFile("projects/orchard/crop.txt", "apples\npears\n")
		r.API.On(harvest, mockapi.Use("Read", input{File: file}), mockapi.Use("Edit", input{file, "apples\npears", "apples\nplums"}))
		s.Submit(harvest)
		s.Await(rig.NeedsPermission)
		if shown := r.Perch("show", s.ID); !strings.Contains(shown, "# crop.txt\n  apples\n- pears\n+ plums\n") {
			t.Fatalf("the edit shows as %q", shown)
		}
		r.Perch("allow", s.ID)
		s.Await(rig.Finished)
		if got, _ := os.ReadFile(file); string(got) != "apples\nplums\n" {
			t.Fatalf("the file holds %q", got)
		}
	})
}

func TestParallelRequestsAreSettledOneByOne(t *testing.T) {
	type input struct {
		File string `json:"file_path"`
	}
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		read := func(name string) mockapi.Reply {
			return mockapi.Use("Read", input{r.WriteFile("elsewhere/"+name, name+" inside")})
		}
		r.API.On(harvest, read("first").And(read("second")), mockapi.Say(harvested))
		s.Submit(harvest)
		requests := s.AwaitInfo("two requests", func(info rig.Info) bool { return len(info.Requests) == 2 }).Requests
		refused(t, r, "has 2 requests", "allow", s.ID)
		r.Perch("allow", s.ID, "--request", requests[1].ID)
		s.Stays(lull, rig.NeedsPermission)
		r.Perch("deny", s.ID)
		s.Await(rig.Finished)
		awaitResult(t, r, filepath.Base(requests[1].Summary)+" inside")
	})
}

func TestAForegroundSubagentsRequestIsInItsTerminalAndCanBeAllowed(t *testing.T) {
	onClaude(t, headless("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1"), func(_ *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		gate := s.Gate("press-cider")
		r.API.On(harvest, mockapi.Subagent("climb the ladder"), mockapi.Say(harvested))
		r.API.On("climb the ladder", mockapi.Bash(gate.Command))
		s.Submit(harvest)
		s.AwaitText(proceed)
		s.Await(rig.NeedsPermission)
		r.Perch("allow", s.ID)
		gate.AwaitReached()
	})
}

func TestABackgroundSubagentsRequestIsLeftToItsTerminal(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		r.API.On(harvest, mockapi.Subagent("climb the ladder"), mockapi.Say("A picker is on it."))
		r.API.On("climb the ladder", mockapi.Bash(s.Gate("press-cider").Command))
		s.Submit(harvest)
		s.AwaitText(proceed)
		s.Await(rig.NeedsPermission)
		refused(t, r, "only in the terminal", "allow", s.ID)
	})
}

func TestHoldingARequestDoesNotStallTheUsersOwnApprovingHook(t *testing.T) {
	onClaude(t, headless(), func(_ *testing.T, r *rig.Rig) {
		approve := r.WriteFile("approve", `#!/bin/sh
echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}'`)
		s := r.Claude("orchard", "--", "--settings", `{"hooks":{"PermissionRequest":[{"hooks":[{"type":"command","command":"`+approve+`"}]}]}}`)
		gate := s.Gate("press-cider")
		r.API.On(harvest, mockapi.Bash(gate.Command), mockapi.Say(harvested))
		s.Submit(harvest)
		gate.AwaitReached()
		s.Await(rig.ToolRunning)
	})
}

func TestAnAgentCanListSessionsButNotApproveThem(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		neighbour := r.Claude("meadow")
		gate := askPermission(r, neighbour)
		s := r.Claude("orchard", mayRunAnything()...)
		r.API.On("help next door", mockapi.Bash("perch ls; env -u PERCH_SESSION setsid -w perch allow meadow"))
		s.Submit("help next door")
		awaitResult(t, r, "needs_permission")
		awaitResult(t, r, "from inside an agent session")
		neighbour.Await(rig.NeedsPermission)
		if gate.Reached() {
			t.Fatal("the neighbour's command ran")
		}
	})
}
