//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// linkFault breaks the link to a machine, and returns once it may come back.
type linkFault struct {
	name  string
	cause func()
}

func linkFaults(t *testing.T, r *rig.Rig, far *rig.Far, random *rand.Rand, s rig.Session) []linkFault {
	moment := func(longest time.Duration) time.Duration { return time.Duration(random.Int64N(int64(longest))) }
	faults := []linkFault{
		{"cut", func() { far.Wire.Cut(); time.Sleep(moment(300 * time.Millisecond)) }},
		{"stalled", func() { far.Wire.Silence(); time.Sleep(moment(time.Second)) }},
		{"delayed and cut", func() {
			far.Wire.Delay(40 * time.Millisecond)
			time.Sleep(moment(400 * time.Millisecond))
			far.Wire.Cut()
		}},
		{"ssh killed", func() {
			if ssh, found := withArgument(r.Processes(), "ControlPath=none"); found {
				_ = ssh.Signal(syscall.SIGKILL) // it may just have ended
			}
		}},
		{"its app killed", func() { _ = farApp(t, far).Signal(syscall.SIGKILL) }},
		{"its app ended", func() {
			app := farApp(t, far)
			_ = app.Signal(syscall.SIGTERM)
			await.Until(t, "it to end", func() bool { return !app.Alive() })
		}},
	}
	if *soakFor > 0 { // each takes a quarter of a minute
		faults = append(faults, linkFault{"black-holed", func() { far.Wire.Silence(); s.Await(rig.Unreachable) }})
	}
	return faults
}

// faultEvery gives a soak of half an hour a hundred faults.
const faultEvery = 18 * time.Second

// Each fault comes at a random moment of a send.
func TestSoakOfALink(t *testing.T) {
	t.Parallel()
	seed := cmp.Or(*soakSeed, rand.Uint64())
	t.Logf("-soak.seed %d", seed)
	random := rand.New(rand.NewPCG(seed, 0))
	r, far := withMachine(t, headless(), rig.Current)
	s, echo := r.NewOn(far, "orchard"), r.NewOn(far, "echo", "--exec", "--", "cat")
	s.AwaitPrompt()
	agent, program, shell := s.Info().PID, echo.Info().PID, openTalliedShell(t, r, s)
	goroutines, _ := askDoctor(t, r)
	descriptors := r.App().Descriptors()
	faults, told := linkFaults(t, r, far, random, s), map[string]error{}
	rounds, began := max(len(faults), int(*soakFor/faultEvery)), time.Now()

	for round := range rounds {
		time.Sleep(time.Until(began.Add(*soakFor * time.Duration(round) / time.Duration(rounds))))
		if round%len(faults) == 0 {
			random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		}
		fault := faults[round%len(faults)]
		prompt := fmt.Sprintf("round %d, %s.", round, fault.name)
		far.API.On(prompt, mockapi.Say("Noted."))
		var sending sync.WaitGroup
		sending.Go(func() { _, told[prompt] = r.Try("", "send", s.ID, prompt) })
		time.Sleep(time.Duration(random.IntN(120)) * time.Millisecond)
		fault.cause()
		far.Wire.Delay(0)
		far.Wire.Mend()
		sending.Wait()
		await.Until(t, "the machine to answer after "+prompt, func() bool {
			_, err := r.Try("", "rename", s.ID, "orchard")
			return err == nil
		})
		r.Perch("wait", s.ID, "--state", "idle,finished")
		expectEqual(t, "the sessions after "+prompt, fmt.Sprint(len(r.List()), s.Await(rig.Idle, rig.Finished).PID, echo.Await(rig.Idle, rig.Working).PID), fmt.Sprint(3, agent, program))
		shell.count()
	}

	history, outcomes := far.Perch("history", "orchard"), map[string]int{}
	for prompt, err := range told {
		arrived, outcome := strings.Count(history, prompt), "sent"
		right := arrived == 1
		if err != nil && strings.Contains(err.Error(), "before you send it again") {
			outcome, right = "unknown", arrived <= 1
		} else if err != nil {
			outcome, right = "not sent", arrived == 0
		}
		outcomes[outcome]++
		if !right {
			t.Errorf("%q arrived %d times, and its sender was told: %v", prompt, arrived, err)
		}
	}
	t.Logf("%d faults, %d connections; the prompts: %v", rounds, far.Wire.Connections.Load(), outcomes)
	await.Until(t, "one ssh to be left", func() bool { return len(r.Processes()) == 2 })
	await.Value(t, "the app to have let go of the old links", func() (string, bool) {
		now, _ := askDoctor(t, r)
		open := r.App().Descriptors()
		return fmt.Sprintf("%.0f goroutines from %.0f, and %d descriptors from %d", now, goroutines, open, descriptors), now <= goroutines+2 && open <= descriptors+1
	})
}
