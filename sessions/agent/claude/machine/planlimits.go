package machine

import (
	"maps"
	"time"

	"perch/hookserver"
	"perch/sessions/status"
)

// planLimits are the last that the status line told of.
type planLimits struct {
	given hookserver.Limits
	list  []status.PlanLimit // never modified, only replaced
}

// PlanLimits takes a status line's figures. It is redrawn for many reasons, and only after a reply are they new.
func (m *Machine) PlanLimits(agent string, l hookserver.Limits, now time.Time) {
	if l.APITime == m.plan.given.APITime && maps.Equal(l.Windows, m.plan.given.Windows) {
		return
	}
	m.apply(now, func() {
		m.plan = planLimits{given: l}
		for _, window := range []status.LimitWindow{status.FiveHour, status.SevenDay} {
			w := l.Windows[string(window)]
			if limit, usable := status.NewPlanLimit(agent, l.Account, window, w.UsedPercent, w.ResetsAt, now); usable {
				m.plan.list = append(m.plan.list, limit)
			}
		}
	})
}
