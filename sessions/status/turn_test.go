package status

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestQuestion(t *testing.T) {
	for message, want := range map[string]string{
		"I read the migration.\n\nThis would drop the orders table. Go ahead?": "This would drop the orders table. Go ahead?",
		"Done. Should the old endpoint go on answering for a month?":           "Should the old endpoint go on answering for a month?",
		"Ready.\n\n**Shall I push it?** 🙂":                                     "Shall I push it?",
		"Which one?\n\n1. Linear\n2. Exponential":                              "Which one?",
		"Which one?\n- Linear\n- Exponential\n\nI recommend the second.":       "Which one?",
		"Two things:\n1. Is it public?\n2. Who may read it?":                   "Who may read it?",
		"Run this?\n```sh\nrm -r build\n```":                                   "Run this?",
		"Shall I merge? If not, I will leave it. (It is a draft.)":             "Shall I merge?",
		"Please confirm that the backup is recent before I go on.":             "Please confirm that the backup is recent before I go on.",
		"テーブルを削除します。続けますか？":                                                    "テーブルを削除します。 続けますか？",
		"Want me to apply it? It only touches the tests.":                      "Want me to apply it?",
		"Go ahead? This cannot be undone. I have no backup.":                   "Go ahead?",
		"Which one?\n\n**A.** Linear\n**B.** Exponential":                      "Which one?",
		"Which one?\n\n**Option 1:** Linear\n\n**Option 2** — Exponential":     "Which one?",
		"…turn nil\n}\n```\n\nShall I commit it?":                              "Shall I commit it?",
		"هل أتابع؟": "هل أتابع؟",

		"":                                      "",
		"All 214 tests pass.":                   "",
		"Why did it fail? The cache was stale.": "",
		"Is it safe?\n\nYes, nothing else reads it.":       "",
		"## What changed?\n- The parser\n- The tests":      "",
		"Should I retry?\n\nNo need: it has passed since.": "",
		"Done. Let me know if you need more.":              "",
		"The pattern is now `colou?`":                      "",
		`The dialog now says "Are you sure?"`:              "",
		"It is:\n```sql\nSELECT 1 WHERE id = ?\n```":       "",
		"The report said:\n> Why is it slow?":              "",
	} {
		if got := Question(message); got != want {
			t.Errorf("%q asks %q, want %q", message, got, want)
		}
	}
}

func TestALongMessageKeepsItsQuestionAndNothingUnprintable(t *testing.T) {
	const question = "Should the old endpoint go on answering for a month?"
	rapid.Check(t, func(t *rapid.T) {
		text := strings.ReplaceAll(rapid.String().Draw(t, "text"), "`", "")
		body := strings.Repeat(text+"\n", rapid.IntRange(0, 300).Draw(t, "lines"))
		turn := Turn{Prompt: body, Message: body + "\n" + question}.Printable()
		if strings.ContainsFunc(turn.Prompt+strings.ReplaceAll(turn.Message, "\n", ""), unicode.IsControl) || utf8.RuneCountInString(turn.Message) > maxMessage {
			t.Fatalf("got %q", turn)
		}
		if got := Question(turn.Message); got != question {
			t.Fatalf("it asks %q", got)
		}
	})
}
