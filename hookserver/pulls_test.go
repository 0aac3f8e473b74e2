package hookserver

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestOnlyAPullRequestThatWasMadeCounts(t *testing.T) {
	const one, two = "https://github.com/acme/app/pull/1", "https://github.com/acme/app/pull/2"
	bash := func(command, stdout, action string) string {
		return fmt.Sprintf(`"tool_name":"Bash","tool_input":{"command":%q},"tool_response":{"stdout":%q,"gitOperation":{"pr":{"url":%q,"action":%q}}}`,
			command, stdout, two, action)
	}
	mcp := func(tool, text string) string {
		return fmt.Sprintf(`"tool_name":%q,"tool_response":[{"type":"text","text":%q}]`, tool, text)
	}
	for fields, want := range map[string][]string{
		bash("gh pr create --fill", two, "created"):                                                                                  {two},
		bash("for b in a b; do gh pr create -H $b; done", one+"\n"+two, "created"):                                                   {one, two},
		bash("gh pr view 1 -q .url; gh pr create", one+"\n"+two, "created"):                                                          {two},
		bash("gh pr create 2>&1 || true", `a pull request for branch "a" already exists:`+"\n"+two, "created"):                       nil,
		bash("gh pr create -b 'Good enough for now' && gh pr new && gh api user", one+"\n"+two, "created"):                           {one, two},
		bash("git branch a; gh -R acme/app pr create", "a already exists\n"+one, ""):                                                 {one},
		bash("gh pr create; gh pr view 2 -q .url", one+"\n"+two, "created"):                                                          {one},
		bash("gh pr create; echo stacked on "+two, one+"\nstacked on "+two, "created"):                                               {one},
		bash("./open-pr.sh", "Opened "+two, "created"):                                                                               {two},
		`"hook_event_name":"PostToolUseFailure","tool_input":{"command":"gh pr create && false"},"error":"Exit code 1\n` + one + `"`: {one},
		bash("gh pr edit 2", two, "edited"):                                                                                          nil,
		bash("cat notes", one, ""):                                                                                                   nil,
		mcp("mcp__gh__create_pull_request", `{"body":"After `+one+`","url":"`+two+`"}`):                                              {two},
		mcp("mcp__gh__get_pull_request", `{"url":"`+two+`"}`):                                                                        nil,
	} {
		e, err := Decode(strings.NewReader(`{"hook_event_name":"PostToolUse",` + fields + `}`))
		if got := e.PullRequestsMade(); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s made %q, %v", fields, got, err)
		}
	}
}
