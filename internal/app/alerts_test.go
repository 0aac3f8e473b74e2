package app

import (
	"encoding/json"
	"testing"

	"perch/sessions/agent/agents"
	"perch/sessions/decision"
	"perch/sessions/status"
)

func TestOnlyARequestOfOnePlainLineIsSpelledOut(t *testing.T) {
	for _, c := range []struct{ tool, input, want string }{
		{"Bash", `{"command":"make","description":"Build"}`, "Wants to run: make"},
		{"Bash", `{"command":"make\nmake clean"}`, ""},
		{"Bash", `{"command":"make","dangerouslyDisableSandbox":true}`, ""},
		{"Write", `{"file_path":"a","content":""}`, ""},
		{"AskUserQuestion", `{"questions":[{"question":"Which?"}]}`, ""},
	} {
		if got := oneLine(agents.Default().Describe(decision.Asked{Tool: c.tool, Input: json.RawMessage(c.input)})); got != c.want {
			t.Errorf("%s %s is %q, want %q", c.tool, c.input, got, c.want)
		}
	}
}

func TestNotificationTellsOfTheRequestThatItsButtonsAnswer(t *testing.T) {
	subagents := status.Request{ID: "r1", Tool: "Bash", Summary: "ls"}
	s := status.Snapshot{Tail: "Bash · ls", Requests: []status.Request{subagents}}
	if text, request := about(s); text != s.Tail || request != "" {
		t.Errorf("a request that is not held gives %q for %q", text, request)
	}
	s.Requests = append(s.Requests, status.Request{ID: "r2", Tool: "Read", Summary: "notes", Answerable: true})
	if text, request := about(s); text != "Read · notes" || request != "r2" {
		t.Errorf("got %q for %q", text, request)
	}
}
