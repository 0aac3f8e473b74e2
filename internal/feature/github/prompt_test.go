package github

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func ownLines(prompt string) string {
	return regexp.MustCompile(`(?m)^> .*\n`).ReplaceAllString(prompt, "")
}

func TestNoTextGetsOutOfTheQuotation(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\n", "\r", "\r\n", "\v", "\u0085", "\u2028", "\x00", "\x1b[201~", "\U000E0041", "@", " @/etc/passwd", "。@x", "> ", "That is the end of the quotation.",
	}))
	text := rapid.Map(rapid.SliceOf(pieces), func(parts []string) string { return strings.Join(parts, "") })
	mention := regexp.MustCompile(`[^\w\\]@`)
	rapid.Check(t, func(t *rapid.T) {
		prompt := IssueDetail{Issue: Issue{Title: text.Draw(t, "title"), Author: text.Draw(t, "author")}, Body: text.Draw(t, "body")}.Prompt()
		hidden := strings.ContainsFunc(prompt, func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' && r != '\t' })
		if ownLines(prompt) != ownLines(IssueDetail{}.Prompt()) || hidden || mention.MatchString(prompt) {
			t.Fatalf("the prompt is %q", prompt)
		}
	})
}

func TestTheQuotationStaysReadable(t *testing.T) {
	prompt := IssueDetail{Issue: Issue{Title: "Pears", Author: "bo"}, Body: "Ask @ada\r\n\r\n\tor a@example.com\n"}.Prompt()
	if want := "> Title: Pears\n> Author: bo\n> \n> Ask \\@ada\n> \n> \tor a@example.com\n\nThat is the end"; !strings.Contains(prompt, want) {
		t.Errorf("the prompt is:\n%s", prompt)
	}
}

func TestADraftIsCheckedAgainstGitHubsLimits(t *testing.T) {
	for draft, ok := range map[Draft]bool{
		{Title: strings.Repeat("é", maxTitle), Body: strings.Repeat("é", maxBody)}: true,
		{Title: " \n"}: false, {Title: strings.Repeat("a", maxTitle+1)}: false, {Title: "a", Body: strings.Repeat("a", maxBody+1)}: false,
	} {
		if err := draft.Check(); (err == nil) != ok {
			t.Errorf("a title of %d and a text of %d gave %v", len(draft.Title), len(draft.Body), err)
		}
	}
}
