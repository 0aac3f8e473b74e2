package app

import (
	"slices"
	"testing"

	"perch/internal/feature/evidence"
	"perch/internal/feature/notify"
	"perch/internal/service"
	"perch/sessions"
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
