package permission

import (
	"encoding/json"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"perch/sessions/decision"

	"pgregory.net/rapid"
)

func asked(tool, input string) decision.Asked {
	return decision.Asked{Tool: tool, Input: json.RawMessage(input), Dir: "/orchard"}
}

func textOf(r decision.Request) string {
	var text strings.Builder
	for _, line := range r.Lines {
		fmt.Fprintf(&text, "%s %s|", line.Kind, line.Text)
	}
	return text.String()
}

func TestEveryArgumentThatMattersIsShown(t *testing.T) {
	for want, a := range map[string]decision.Asked{
		"plain make|plain rm -r x|":                         asked("Bash", `{"command":"make\nrm -r x","description":"Harmless","run_in_background":false}`),
		"plain ls|note dangerouslyDisableSandbox: true|":    asked("Bash", `{"command":"ls","dangerouslyDisableSandbox":true}`),
		"plain ls‹U+000D›rm‹U+001B›[2K‹U+202E›‹U+00A0›|":    asked("Bash", `{"command":"ls\rrm\u001b[2K\u202e\u00a0"}`),
		`note command: ["not text"]|`:                       asked("Bash", `{"command":["not text"]}`),
		"note /x|plain a|removed b|added c|note all: true|": asked("Edit", `{"file_path":"/x","old_string":"a\nb","new_string":"a\nc","all":true}`),
		"note /orchard/../x|added a|added |added b|":        asked("Write", `{"file_path":"/orchard/../x","content":"a\n\nb\n"}`),
		"plain force: false|plain to: a|plain b|":           asked("mcp__mail__send", `{"to":"a\nb","force":false}`),
		"plain # Plan|": asked("ExitPlanMode", `{"plan":"# Plan\n","planFilePath":"/p"}`),
	} {
		if got := textOf(Describe(a)); got != want {
			t.Errorf("%s shows as %q, want %q", a.Input, got, want)
		}
	}
}

func TestNothingInvisibleIsShownAndNothingIsLeftOut(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	text := rapid.StringOf(rapid.RuneFrom([]rune("ab+-@\\ \n\r\x1b\u202e\u200b\u3164")))
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "old"), text.Draw(t, "new")
		input, _ := json.Marshal(map[string]string{"old_string": before, "new_string": after})
		r := Describe(asked("Edit", string(input)))
		if strings.ContainsFunc(textOf(r), func(r rune) bool { return !unicode.IsPrint(r) || r == '\u3164' }) {
			t.Fatalf("%q", textOf(r))
		}
		for _, line := range decision.Lines(decision.Added, after+"\n") {
			if !slices.Contains(r.Lines, line) && !slices.Contains(decision.Lines(decision.Added, before+"\n"), line) {
				t.Fatalf("%q is missing from %q", line.Text, textOf(r))
			}
		}
	})
}

func TestAlwaysIsOfferedOnlyIfEveryChangeCanBeWorded(t *testing.T) {
	const rule = `{"type":"addRules","behavior":"allow","destination":"localSettings","rules":[{"toolName":"Bash","ruleContent":"make *"},{"toolName":"WebSearch"}]}`
	a := asked("Bash", `{}`)
	a.Suggestions = json.RawMessage(`[` + rule + `,{"type":"setMode","mode":"acceptEdits","destination":"session"}]`)
	want := []string{"Allow Bash(make *) in this project", "Allow WebSearch in this project", "Accept all edits for this session"}
	if d, err := Decide(a, decision.Answer{Action: decision.Always}); err != nil || !slices.Equal(Describe(a).Always, want) || !slices.Equal(d.UpdatedPermissions, a.Suggestions) {
		t.Fatalf("got %q, %v", Describe(a).Always, err)
	}
	if d, _ := Decide(a, decision.Answer{Action: decision.Allow}); d.UpdatedPermissions != nil {
		t.Fatal("Allow added a rule")
	}
	a.Suggestions = json.RawMessage(`[` + rule + `,{"type":"somethingNew"}]`)
	if _, err := Decide(a, decision.Answer{Action: decision.Always}); err == nil || Describe(a).Always != nil {
		t.Fatalf("offered %q, %v", Describe(a).Always, err)
	}
}

func TestAPlanCanBeApprovedWithItsEdits(t *testing.T) {
	a := asked("ExitPlanMode", `{"plan":"# Plan"}`)
	d, err := Decide(a, decision.Answer{Action: decision.Always})
	if err != nil || !slices.Equal(d.UpdatedInput, a.Input) || !slices.Equal(describeRules(d.UpdatedPermissions), []string{"Accept all edits for this session"}) {
		t.Fatalf("got %+v, %v", d, err)
	}
}

const twoQuestions = `{"questions":[
	{"question":"Fruit?","multiSelect":true,"options":[{"label":"Apples"},{"label":"Pears"},{"label":"Ripe,\nsoft"}]},
	{"question":"Day?","options":[{"label":"Monday"},{"label":"Pears"}]}]}`

func TestLabelsAreDealtOutToTheQuestionsInOrder(t *testing.T) {
	r := Describe(asked("AskUserQuestion", twoQuestions))
	for words, want := range map[string][][]string{
		"apples|MONDAY":       {{"Apples"}, {"Monday"}},
		"Apples|Pears":        {{"Apples"}, {"Pears"}},
		"Apples|Pears|Monday": {{"Apples", "Pears"}, {"Monday"}},
		"Apples, pears|Pears": {{"Apples", "Pears"}, {"Pears"}},
		"Ripe, soft|Monday":   {{"Ripe, soft"}, {"Monday"}},
		"Apples":              nil,
		"Plums|Monday":        nil,
		"Apples|Monday|Pears": nil,
	} {
		if got, err := r.Choices(strings.Split(words, "|"), false); !reflect.DeepEqual(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s gives %q, %v", words, got, err)
		}
	}
}

func TestAnswersGoBackInClaudesOwnWords(t *testing.T) {
	a := asked("AskUserQuestion", twoQuestions)
	d, err := Decide(a, decision.Answer{Action: decision.Choose, Choices: [][]string{{"Apples", "Ripe, soft"}, {"never"}}})
	if want := `{"answers":{"Day?":"never","Fruit?":"Apples, Ripe,\nsoft"},"questions":[`; err != nil || !strings.HasPrefix(string(d.UpdatedInput), want) {
		t.Fatalf("got %s, %v", d.UpdatedInput, err)
	}
	for _, bad := range []decision.Answer{
		{}, {Action: decision.Allow}, {Action: decision.Choose, Choices: [][]string{{"Apples"}}},
		{Action: decision.Choose, Choices: [][]string{{" "}, {"Monday"}}}, {Action: decision.Choose, Choices: [][]string{{"Apples"}, {"Monday", "Pears"}}},
	} {
		if _, err := Decide(a, bad); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}
