package agent

import "testing"

func TestOnlyTheFirstOfSeveralLinesKeepsItsIndentation(t *testing.T) {
	for text, want := range map[string]string{"  /clear\n": "/clear", "\r\n  a\r\n  b \r\n": "  a\n  b", " \n ": ""} {
		if got := CleanPrompt(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
