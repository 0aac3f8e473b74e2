package claude

import (
	"regexp"
	"strings"
	"testing"

	"perch/sessions/agent"

	"pgregory.net/rapid"
)

func awkwardText() *rapid.Generator[string] {
	bits := []string{"!", "\n", "\r\n", "\t", " ", "\x1b[201~", "\x01", "\u200b", "e\u0301", "日", "a.png", "@", `\`, strings.Repeat("word ", 70)}
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(bits), 1, 40), func(parts []string) string { return strings.Join(parts, "") })
}

func TestPastesCarryTheWholeTextAndNeverOpenTheShell(t *testing.T) {
	image := regexp.MustCompile(`(?m)\.png\s*$`)
	rapid.Check(t, func(t *rapid.T) {
		text := agent.CleanPrompt(awkwardText().Draw(t, "text"))
		list := pastes(agent.Prompt{Text: text})
		if got := strings.Join(list, ""); strings.Trim(got, " ") != strings.Trim(text, " ") || strings.Contains(got, "\x1b") {
			t.Fatalf("%q is pasted as %q", text, got)
		}
		if agent.LooksLikeShell(text) && list[0][0] != ' ' {
			t.Fatalf("%q opens the shell", list[0])
		}
		for _, piece := range list {
			if strings.HasPrefix(piece, "!") || strings.Count(piece, "\n") > pieceLineBreaks || len(withoutTabs(piece)) > 800 || image.MatchString(piece) {
				t.Fatalf("Claude would not take %q as it is", piece)
			}
		}
	})
}

func TestAnotherPromptIsNotTakenForTheOneThatWasSent(t *testing.T) {
	if !begins("caf\u00e9 soft", "cafe\u0301 so\u00adft", false) || begins("check the build", "count the baskets", false) || begins("you say", "yy", true) {
		t.Fatal("the wrong prompts match")
	}
}
