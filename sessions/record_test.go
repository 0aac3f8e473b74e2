package sessions

import (
	"slices"
	"strings"
	"testing"

	"perch/sessions/keeper"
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

func TestARecordKeepsTheConversationsThatItHasLeft(t *testing.T) {
	var r record
	goThrough := func(conversations ...string) (earlier []string) {
		for _, c := range conversations {
			r.follow(keeper.State{Status: status.Snapshot{Conversation: c, Transcript: c, Left: c == ""}})
		}
		for _, left := range r.Earlier {
			earlier = append(earlier, left.Path)
		}
		return earlier
	}
	if got := goThrough("a", "a", "", "b", "c", "a"); !slices.Equal(got, []string{"b", "c"}) {
		t.Errorf("back in a, it has %q", got)
	}
	if got := goThrough(strings.Split("defghijklmnopqrstuvwxyz", "")...); len(got) != maxEarlier || got[maxEarlier-1] != "y" {
		t.Errorf("after many, it has %q", got)
	}
}
