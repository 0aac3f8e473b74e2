package app

import (
	"testing"
	"time"

	"perch/sessions"
	"perch/sessions/planlimit"
	"perch/sessions/status"
)

func TestALimitIsToldOnceHoweverManySessionsMeetIt(t *testing.T) {
	now := time.Now()
	var windows planlimit.Windows
	var list []sessions.Session
	ids := map[string]bool{}
	for i, id := range []sessions.ID{"a", "b", "c", "other account"} {
		at, resets := now.Add(time.Duration(i)*time.Second), now.Add(time.Hour)
		windows = windows.With(string(id), status.PlanLimit{Window: status.FiveHour, UsedPercent: float64(79 + i), ResetsAt: resets, SeenAt: at})
		for _, warning := range limitWarnings(windows, false) {
			ids[warning.ID] = true
		}
		if i == 3 {
			resets = resets.Add(time.Hour)
		}
		list = append(list, sessions.Session{ID: id, Status: status.Snapshot{State: status.Limited, Since: at, ResumesAt: resets}})
	}
	if len(ids) != 1 {
		t.Errorf("the warnings are %v", ids)
	}
	for i, s := range subjects(list, "", false) {
		if want := i == 1 || i == 2; s.Muted != want {
			t.Errorf("%s is muted: %t", s.ID, s.Muted)
		}
	}
}
