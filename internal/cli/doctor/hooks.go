package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// checkHooks reports what running sessions have heard, and the switches that would silence a new one here.
func checkHooks(ctx context.Context, home persist.Home, env launch.Env) (findings []Finding) {
	hooked, hasHooks := agents.Usual(env).(agent.Examiner)
	if !hasHooks {
		return nil
	}
	off := func(text string) {
		const coarser = "Sessions work as usual, but status is coarser and requests can be answered only in the terminal."
		findings = append(findings, note("hooks", text, coarser))
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	list, _ := api.List.Call(ctx, api.OnSocket(home)) // the app's own finding tells why not
	var heard []string
	for _, s := range list {
		switch {
		case s.Status.Ended, s.Agent().Kind() != hooked.Kind():
		case s.Status.Hooks == status.HooksArrive:
			heard = append(heard, s.Name)
		case s.Status.Hooks == status.HooksMissing:
			cause := hooked.WhyHooksAreOff(env, s.Dir)
			off(fmt.Sprintf("they do not arrive from %q: %s", s.Name, cmp.Or(cause, "look for a flag such as --bare, or a policy")))
		}
	}
	here, _ := os.Getwd() // without one, there is no project to look at
	if cause := hooked.WhyHooksAreOff(env, here); cause != "" && len(findings) == 0 {
		off(cause)
	}
	switch {
	case len(findings) > 0:
		return findings
	case len(heard) > 0:
		return []Finding{{Severity: OK, Topic: "hooks", Text: plain.Line("they arrive from "+strings.Join(heard, ", "), 200)}}
	}
	return []Finding{{Severity: OK, Topic: "hooks", Text: "no settings file turns them off; run this after a turn to see whether they arrive"}}
}
