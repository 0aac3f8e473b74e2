//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"perch/internal/e2e/await"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
)

// actor is a puppet that goes through turns, and knows what its tile should say.
type actor struct {
	puppet
	keeper procs.PID
	state  rig.State
	tail   string // how it ends
	lines  int    // printed so far
	steps  int
	// answered takes the outcome of the request that is waiting.
	answered chan error
}

// newActor fills the scrollback first, so that output cannot be taken for a leak.
func newActor(p puppet) *actor {
	await.Must(p.t, p.print(fullScrollback()))
	return &actor{puppet: p, keeper: p.pid.Parent(), state: rig.Idle}
}

// relaunched follows a session that was at rest into its new process.
func (a *actor) relaunched() {
	*a = *newActor(takeStrings(a.t, a.Session))
	await.Must(a.t, a.begin())
}

func (a *actor) asking() bool { return a.state == rig.NeedsPermission }

func (a *actor) stream(lines int) error {
	a.lines += lines
	return a.print(logLines(a.lines-lines, lines))
}

// step sends one of the hooks that could come next.
func (a *actor) step(random *rand.Rand) error {
	a.steps++
	words := fmt.Sprintf("press crate %d", a.steps)
	switch choice := random.IntN(10); {
	case a.asking():
		return nil
	case a.state == rig.ToolRunning && choice < 2:
		a.request(words)
		return nil
	case a.state == rig.ToolRunning:
		return a.tell(hookEvent{Name: "PostToolBatch"}, rig.Working, "")
	case a.state != rig.Working:
		return a.begin()
	case choice < 4:
		return a.tell(hookEvent{Name: "PreToolUse", Tool: "Bash", CallID: "call", Input: &toolInput{words}}, rig.ToolRunning, words)
	case choice < 7:
		return a.tell(hookEvent{Name: "MessageDisplay", Delta: words}, rig.Working, words)
	case choice < 9:
		return a.tell(hookEvent{Name: "Stop", LastMessage: words}, rig.Finished, words)
	default:
		return a.tell(hookEvent{Name: "StopFailure", LastMessage: words}, rig.Error, words)
	}
}

// request asks for permission, and does not wait for the answer.
func (a *actor) request(command string) {
	p, answered := a.puppet, make(chan error, 1)
	a.state, a.tail, a.answered = rig.NeedsPermission, command, answered
	go func() {
		answered <- p.post(hookEvent{Name: "PermissionRequest", Tool: "Bash", Input: &toolInput{command}})
	}()
}

func (a *actor) begin() error { return a.tell(hookEvent{Name: "UserPromptSubmit"}, rig.Working, "") }

func (a *actor) tell(event hookEvent, state rig.State, tail string) error {
	a.state, a.tail = state, tail
	return a.post(event)
}

// settle runs perch allow or deny, whose answer must reach the hook, however many apps have come and gone.
func (a *actor) settle(r *rig.Rig, verdict string) {
	a.Await(rig.NeedsPermission)
	r.Perch(verdict, a.ID)
	await.Until(a.t, a.Name+" to get its answer", func() bool { return len(a.answered) > 0 })
	await.Must(a.t, <-a.answered)
	await.Must(a.t, a.tell(hookEvent{Name: "PostToolBatch"}, rig.Working, ""))
}

// rest ends the turn.
func (a *actor) rest(r *rig.Rig) {
	if a.asking() {
		a.settle(r, "allow")
	}
	await.Must(a.t, a.begin())
	await.Must(a.t, a.tell(hookEvent{Name: "Stop", LastMessage: harvested}, rig.Finished, harvested))
}

// differs says how a listed session departs from the model. A look at a finished one makes it idle.
func (a *actor) differs(info rig.Info, mayBeSeen bool) string {
	if mayBeSeen && a.state == rig.Finished && info.State == rig.Idle {
		info.State = rig.Finished
	}
	if info.ID == a.ID && info.Name == a.Name && info.PID == a.pid && info.Keeper == a.keeper &&
		info.State == a.state && strings.HasSuffix(info.Tail, a.tail) && (len(info.Requests) == 1) == a.asking() {
		return ""
	}
	return fmt.Sprintf("%s should be %s with %q, in process %d of keeper %d, but is %+v", a.Name, a.state, a.tail, a.pid, a.keeper, info)
}
