package sessions

import (
	"testing"

	"perch/sessions/status"
)

func TestClearingAConversationIsNoTurnOfTheNewOne(t *testing.T) {
	busy := status.Snapshot{Conversation: "a"}
	for _, c := range []struct {
		now  status.Snapshot
		want bool
	}{
		{status.Snapshot{Conversation: "a", Completed: true, Tail: "Done."}, true},
		{status.Snapshot{Conversation: "a", Completed: true}, false},
		{status.Snapshot{Conversation: "b", Completed: true, Tail: "Done."}, false},
	} {
		if got := endsTurn(busy, c.now); got != c.want {
			t.Errorf("%+v: got %t", c.now, got)
		}
	}
}
