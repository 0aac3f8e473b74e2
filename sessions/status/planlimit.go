package status

import (
	"cmp"
	"time"
)

// PlanLimit is how much of one window of a subscription was used, as an agent last heard.
type PlanLimit struct {
	// Agent is the agent's Kind.
	Agent string `json:"agent"`
	// Account tells one login from another, and is fit to show. It is empty if the agent cannot tell.
	Account string      `json:"account"`
	Window  LimitWindow `json:"window"`
	// UsedPercent is from 0 to 100.
	UsedPercent float64   `json:"used_percent"`
	ResetsAt    time.Time `json:"resets_at"`
	// SeenAt is when the figure came from the provider. Repeating an old figure does not advance it.
	SeenAt time.Time `json:"seen_at"`
}

// NewPlanLimit checks an agent's figure, whose reset is in seconds since 1970. A reset
// further off than any window is long is a mistake, and may not even fit in JSON.
func NewPlanLimit(agent, account string, window LimitWindow, usedPercent, resetsAt float64, now time.Time) (_ PlanLimit, usable bool) {
	if left := resetsAt - float64(now.Unix()); left <= 0 || left > 2*SevenDay.Length().Seconds() {
		return PlanLimit{}, false
	}
	return PlanLimit{agent, account, window, min(max(usedPercent, 0), 100), time.Unix(int64(resetsAt), 0), now}, true
}

// LimitWindow is the period that a PlanLimit covers. The names are part of the command line's contract.
type LimitWindow string

// The windows of a plan.
const (
	FiveHour LimitWindow = "five_hour"
	SevenDay LimitWindow = "seven_day"
)

// Length is zero for a window that this version does not know.
func (w LimitWindow) Length() time.Duration {
	return map[LimitWindow]time.Duration{FiveHour: 5 * time.Hour, SevenDay: 7 * 24 * time.Hour}[w]
}

// Name is the window as it stands before the word "limit".
func (w LimitWindow) Name() string {
	return cmp.Or(map[LimitWindow]string{FiveHour: "five-hour", SevenDay: "weekly"}[w], string(w))
}
