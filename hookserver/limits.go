package hookserver

import "encoding/json"

// PlanLimits is no hook of Claude's. Perch's status line sends it, by the same route.
const PlanLimits Name = "PlanLimits"

// Limits are what a status line was told of a subscription.
type Limits struct {
	Account string                 `json:"account"`
	Windows map[string]LimitWindow `json:"windows"`
	// APITime is how long the conversation has spent on requests, so it changes with each reply.
	APITime float64 `json:"api_time"`
}

// LimitWindow is one of a status line's rate_limits.
type LimitWindow struct {
	UsedPercent float64 `json:"used_percentage"`
	// ResetsAt is in seconds since 1970.
	ResetsAt float64 `json:"resets_at"`
}

// Payload returns the event to Forward.
func (l Limits) Payload() ([]byte, error) { return json.Marshal(Event{Name: PlanLimits, Limits: l}) }
