package notify

import (
	"strings"
	"testing"
)

func TestNoteTextIsOneShortValidLine(t *testing.T) {
	for text, want := range map[string]string{
		"Bash · make <all> && ls": "Bash · make <all> && ls",
		" two\r\n\tlines\n":       "two lines",
		"nul\x00bell\abad\xff":    "nulbellbad\uFFFD",
		strings.Repeat("語", 999):  strings.Repeat("語", maxBody-1) + "…",
	} {
		if got := notificationFor(Subject{Text: text}, false).Body; got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestTitleNamesTheSessionAndTheReason(t *testing.T) {
	for kind, want := range map[Kind]string{Waiting: "orchard needs you", Failed: "orchard failed", Finished: "orchard finished"} {
		if got := notificationFor(Subject{Name: "orchard\n", Kind: kind}, false).Title; got != want {
			t.Errorf("title is %q, want %q", got, want)
		}
	}
}
