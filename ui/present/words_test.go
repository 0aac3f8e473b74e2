package present

import (
	"slices"
	"testing"
)

func TestArgumentsSurviveTheField(t *testing.T) {
	args := []string{"--add-dir", `C:\My Code`, "", `it's "so"`, "果樹\u3000園"}
	if got, err := SplitWords(JoinWords(args)); err != nil || !slices.Equal(got, args) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := SplitWords(`--name "open`); err == nil {
		t.Error("an open quote passed")
	}
}
