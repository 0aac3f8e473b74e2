package app

import (
	"slices"
	"testing"
	"time"

	"perch/internal/feature/evidence"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/notify"
	"perch/internal/service"
	"perch/internal/tool/gh"
	"perch/sessions"
	"perch/sessions/status"
)

func TestTheNewsOfAFinishedTurnSaysWhatCameOfItsCheck(t *testing.T) {
	for check, want := range map[service.Check][]string{
		{}:                                       {"Done."},
		{State: evidence.Running, Awaited: true}: nil,
		{State: evidence.Failed}:                 {"Check failed · Done."},
		{State: evidence.Running, Late: true}:    {"Check running · Done."},
		{State: evidence.Passed, Late: true}:     {"Check passed", "Check passed · Done."},
	} {
		var got []string
		for _, s := range withChecks([]notify.Subject{{ID: "a", Kind: notify.Finished, Text: "Done."}}, map[sessions.ID]service.Stats{"a": {Check: check}}) {
			if s.Kind != notify.None {
				got = append(got, s.Text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v gives %q, want %q", check, got, want)
		}
	}
}

func TestChecksThatFailedOnAMachineBeforeItWasReachedAreNoNews(t *testing.T) {
	failedAt := func(head string) pullowner.Snapshot {
		return pullowner.Snapshot{Pulls: []pullowner.Pull{{Session: "a@build", Summary: pullowner.Summary{State: pullowner.Open, Checks: gh.Failing, Head: head}}}}
	}
	known, began := knownPulls{}, time.Unix(1, 0)
	news := func(state status.State, book pullowner.Snapshot) int {
		list := []sessions.Session{{ID: "a@build", Status: status.Snapshot{State: state}}}
		known.meet(list, book)
		return len(failedChecks(subjects(list, "", false), book, known))
	}
	if got := []int{news(status.Unreachable, pullowner.Snapshot{}), news(status.Idle, failedAt("old")), news(status.Idle, failedAt("new"))}; !slices.Equal(got, []int{0, 0, 1}) {
		t.Errorf("the counts of notifications are %v", got)
	}
	late := withChecks([]notify.Subject{{ID: "a@build", Since: began}}, map[sessions.ID]service.Stats{"a@build": {Check: service.Check{State: evidence.Passed, Late: true}}})
	if !late[0].Since.Equal(began) {
		t.Errorf("a late check does not say how old its turn is: %+v", late[0])
	}
}
