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
			// A time further off than any window is long is a mistake, and may not even fit in JSON.
			w := l.Windows[string(window)]
			if left := w.ResetsAt - float64(now.Unix()); left <= 0 || left > 2*status.SevenDay.Length().Seconds() {
				continue
			}
			m.plan.list = append(m.plan.list, status.PlanLimit{
				Agent: agent, Account: l.Account, Window: window, UsedPercent: min(max(w.UsedPercent, 0), 100), ResetsAt: time.Unix(int64(w.ResetsAt), 0), SeenAt: now,
			})
		}
	})
}
