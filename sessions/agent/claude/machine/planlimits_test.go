package machine

import (
	"testing"
	"time"

	"perch/hookserver"
)

func TestARedrawnStatusLineDoesNotMakeItsFiguresNew(t *testing.T) {
	start := time.Now()
	m := New(Launch{}, start)
	limits := hookserver.Limits{APITime: 10, Windows: map[string]hookserver.LimitWindow{
		"five_hour": {UsedPercent: 130, ResetsAt: float64(start.Add(time.Hour).Unix())}, "seven_day": {UsedPercent: 5, ResetsAt: 1e18},
	}}
	m.PlanLimits("claude", limits, start)
	m.PlanLimits("claude", limits, start.Add(time.Minute))
	if got := m.Snapshot().PlanLimits; len(got) != 1 || got[0].UsedPercent != 100 || !got[0].SeenAt.Equal(start) {
		t.Errorf("got %+v", got)
	}
	limits.APITime++
	m.PlanLimits("claude", limits, start.Add(time.Minute))
	if got := m.Snapshot().PlanLimits; got[0].SeenAt.Equal(start) {
		t.Errorf("after another reply: %+v", got)
	}
}
