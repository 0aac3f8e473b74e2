package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"perch/sessions/agent"
)

func userLine(content string) string {
	return `{"type":"user","message":{"role":"user","content":` + content + `}}`
}

func modelLine(content string) string {
	return `{"message":{"role":"assistant","content":[` + content + `]},"type":"assistant"}`
}

func with(member, line string) string { return "{" + member + "," + line[1:] }

func describe(line agent.Line) string {
	var parts []string
	for _, m := range line.Messages {
		parts = append(parts, strings.Join(strings.Fields(fmt.Sprint(m.Role, " ", m.Call, " ", m.Tool, " ", m.Summary)), " ")+": "+m.Text)
		if m.Failed {
			parts[len(parts)-1] += " (failed)"
		}
	}
	return strings.Join(parts, " | ")
}

var meanings = map[string]string{
	prompt("Round <b>prices</b>"):                        "user: Round <b>prices</b>",
	prompt("<div>is broken"):                             "user: <div>is broken",
	reply("m", "Done.", agent.Tokens{}):                  "assistant: Done.",
	sidechain(prompt("for a subagent")):                  "",
	with(`"isMeta":true`, prompt("a skill's text")):      "",
	with(`"isCompactSummary":true`, prompt("so far")):    "",
	prompt("<system-reminder>x</system-reminder>\nMine"): "user: Mine",
	prompt("[Request interrupted by user for tool use]"): "notice: Interrupted",
	prompt("<bash-input>ls</bash-input>"):                "user: ! ls",

	prompt("See\n<pasted_content id=\"1\">\nthis\n</pasted_content id=\"1\">"):                                      "user: See\nthis",
	prompt("<command-message>x</command-message>\n<command-name>/fix</command-name><command-args>7</command-args>"): "user: /fix 7",
	prompt("<bash-stdout>a.go</bash-stdout><bash-stderr></bash-stderr>"):                                            "result: a.go",
	prompt("<local-command-stdout></local-command-stdout>"):                                                         "",
	prompt("<task-notification><summary>Tests ended</summary></task-notification>"):                                 "notice: Tests ended",
	with(`"origin":{"kind":"peer"}`, prompt("Hello")):                                                               "notice: Hello",
	with(`"isApiErrorMessage":true`, reply("m", "API Error", agent.Tokens{})):                                       "notice: API Error (failed)",

	`{"type":"attachment","attachment":{"type":"queued_command","prompt":"and this"}}`:            "user: and this",
	`{"type":"system","subtype":"compact_boundary","content":"x"}`:                                "notice: The conversation was compacted",
	`{"type":"system","subtype":"local_command","content":"<command-name>/model</command-name>"}`: "user: /model",
	`{"attachment":{"type":"skill_listing","content":"x"},"type":"attachment"}`:                   "",
	`{"type":"last-prompt","lastPrompt":"again"}`:                                                 "",
	`{"type":"user","message":{"content":"cut`:                                                    "",
	`{"type":"user","message":7}`:                                                                 "",

	modelLine(`{"type":"thinking","thinking":"hm"}`):                                                                                                 "",
	modelLine(`{"type":"tool_use","id":"c","name":"Bash","input":{"timeout":5,"description":"List","command":"ls\npwd"}}`):                           "tool c Bash ls pwd: ls\npwd\ndescription: List\ntimeout: 5",
	with(`"cwd":"/o"`, modelLine(`{"type":"tool_use","id":"c","name":"Read","input":{"file_path":`+quote("/o"+string(filepath.Separator)+"a")+`}}`)): "tool c Read a: file_path: /o" + string(filepath.Separator) + "a",
	userLine(`[{"type":"tool_result","tool_use_id":"c","content":"no","is_error":true},{"type":"text","text":"Try make"}]`):                          "result c: no (failed) | user: Try make",
	userLine(`[{"type":"tool_result","tool_use_id":"c","content":[{"type":"image","source":{"data":"AAAA"}}]}]`):                                     "result c: [image]",
}

func TestWhatALineMeans(t *testing.T) {
	for line, want := range meanings {
		parsed := Parse([]byte(line))
		if got := describe(parsed); got != want {
			t.Errorf("%s\nmeans %q, want %q", line, got, want)
		}
		if slices.ContainsFunc(parsed.Messages, agent.Message.Said) && !Searchable([]byte(line)) {
			t.Errorf("%s\nis not searched", line)
		}
	}
	if got := Parse([]byte(reply("m", "Done.", agent.Tokens{}))); got.Dir != "/home/pat/orchard" || got.Messages[0].At.Year() != 2027 {
		t.Errorf("got %+v", got)
	}
}

func TestAnyPromptIsSearchedAndSurvivesItsTags(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"<", ">", "</", "pasted_content", "system-reminder", "command-name", `"tool_result"`, `"tool_use"`, "tool_use", " ", "\n", "word"})
	rapid.Check(t, func(t *rapid.T) {
		text := "Mine " + strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		line := []byte(prompt(text))
		if got := Parse(line).Messages; !Searchable(line) || len(got) != 1 || got[0].Role != agent.User || !strings.HasPrefix(got[0].Text, "Mine ") {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestListLeavesOutWhatCannotBeResumed(t *testing.T) {
	projects := t.TempDir()
	for _, name := range []string{"one/a.jsonl", "two/b.jsonl", "two/b/subagents/agent-1.jsonl", "two/--flag.jsonl", "two/notes.md", "stray.jsonl"} {
		write(t, filepath.Join(projects, name))
	}
	got, err := List(projects)
	if want := []agent.Transcript{{Conversation: "a", Path: filepath.Join(projects, "one", "a.jsonl")}, {Conversation: "b", Path: filepath.Join(projects, "two", "b.jsonl")}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	must(t, os.RemoveAll(projects))
	if got, err := List(projects); got != nil || err != nil {
		t.Errorf("with no folder, got %v, %v", got, err)
	}
}
