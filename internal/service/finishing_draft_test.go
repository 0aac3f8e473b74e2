package service

import (
	"testing"

	"perch/sessions"
	"perch/sessions/status"
)

func TestACommitIsDraftedFromTheLastTurn(t *testing.T) {
	const done = "Rounding is in one place.\n\n- floor for tax\n- ceil for shipping"
	for _, c := range []struct {
		earlier int
		turn    status.Turn
		want    Text
	}{
		{0, status.Turn{Prompt: "Round the prices in one place", Message: done}, Text{"Rounding", done}},
		{1, status.Turn{Prompt: "Add tests for the rounding.", Message: done + "\n\nShall I push?\n\n1. Yes\n2. No"}, Text{"Add tests for the rounding", done}},
		{1, status.Turn{Prompt: "yes, do that", Message: "Which file?"}, Text{"Rounding", ""}},
		{1, status.Turn{Prompt: "Why does it round twice?"}, Text{"Rounding", ""}},
	} {
		if got := draftOfCommit(sessions.Session{Name: "Rounding", Status: status.Snapshot{Turn: c.turn}}, c.earlier); got != c.want {
			t.Errorf("%+v gave %q", c.turn, got)
		}
	}
}
