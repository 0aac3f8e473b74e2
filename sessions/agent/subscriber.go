package agent

import "perch/sessions/launch"

// Subscriber is an Agent that can tell beforehand whose plan a session would spend.
type Subscriber interface {
	// Account returns that of a status.PlanLimit, or nothing if a session in dir would have no subscription.
	Account(env launch.Env, dir string) string
}
