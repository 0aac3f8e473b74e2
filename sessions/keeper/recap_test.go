package keeper

import (
	"strings"
	"testing"
	"time"

	"perch/sessions/status"
)

func TestTheLastTurnAndItsAgeOutlastALaunchUntilThereIsNews(t *testing.T) {
	now := time.Now()
	lunch := now.Add(-time.Hour)
	r := recap{restingSince: lunch, earlier: status.Snapshot{Conversation: "a", Model: "opus", Turn: status.Turn{Prompt: "tidy up", Message: "Done.\n\nPush it?"}}}

	if got := r.apply(status.Snapshot{State: status.Starting, Since: now}); got.Asks || !got.Since.Equal(now) {
		t.Errorf("while it starts: %+v", got)
	}
	got := r.apply(status.Snapshot{State: status.Finished, Since: now, Conversation: "a", Tail: "Done."})
	if !got.Asks || got.Tail != "Push it?" || !got.Since.Equal(lunch) || got.Model != "opus" || got.Turn.Prompt != "tidy up" {
		t.Errorf("restored: %+v", got)
	}
	seen := now.Add(time.Minute)
	if got := r.apply(status.Snapshot{State: status.Idle, Since: seen, Conversation: "a"}); !got.Asks || !got.Since.Equal(seen) {
		t.Errorf("once seen: %+v", got)
	}
	for _, next := range []status.Snapshot{{State: status.Idle, Conversation: "b"}, {State: status.Idle, Left: true}} {
		r := r
		if got := r.apply(next); got.Asks || got.Turn != (status.Turn{}) {
			t.Errorf("after leaving the conversation: %+v", got)
		}
	}
}

func TestATurnHasNoSecretInIt(t *testing.T) {
	const secret = "ghp_0123456789abcdefghij"
	r := recap{env: []string{"GH_TOKEN=" + secret}}
	got := r.apply(status.Snapshot{State: status.Finished, Turn: status.Turn{Prompt: "use " + secret, Message: "Is " + secret + " right?"}})
	if all := got.Tail + got.Turn.Prompt + got.Turn.Message; strings.Contains(all, secret) || !got.Asks {
		t.Errorf("got %+v", got)
	}
}
