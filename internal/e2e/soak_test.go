//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"flag"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

var (
	soakFor  = flag.Duration("soak", 0, "soak 50 sessions for so long, in the usual build and in one with the race detector")
	soakSeed = flag.Uint64("soak.seed", 0, "the seed of the soak's choices; by default, any")
)

// soakPlan is the size of a soak.
type soakPlan struct {
	sessions int
	length   time.Duration
	// pause is the longest that the user rests between two errands.
	pause time.Duration
	// forgets is how long Fyne may take to let go of a closed window, and env what makes that so.
	forgets time.Duration
	env     []string
	// app is a build with the race detector, or empty.
	app string
}

// Its short form is not parallel, as its load would slow every other test.
func TestSoak(t *testing.T) {
	seed := cmp.Or(*soakSeed, rand.Uint64())
	t.Logf("-soak.seed %d", seed)
	if *soakFor == 0 {
		runSoak(t, seed, soakPlan{sessions: 12, length: 20 * time.Second, pause: 50 * time.Millisecond, env: []string{shortMemory}})
		return
	}
	t.Parallel()
	long := soakPlan{sessions: 50, length: *soakFor, pause: 2 * time.Second, forgets: 80 * time.Second}
	t.Run("usual", func(t *testing.T) {
		t.Parallel()
		runSoak(t, seed, long)
	})
	t.Run("race", func(t *testing.T) {
		t.Parallel()
		plan := long
		plan.app = buildWithRaceDetector(t)
		runSoak(t, seed, plan)
	})
}

// soak is a user and their sessions, with a model of what Perch should make of them.
type soak struct {
	*rig.Rig
	soakPlan
	t         *testing.T
	user      *rand.Rand
	agents    *rand.Rand
	actors    []*actor // in the order of the list
	shells    []*talliedShell
	errands   int
	kills     int
	turns     sync.Mutex // held by whoever changes an actor or the list of them
	mayBeSeen int        // how many of the first sessions ever get a window
}

const soakRounds = 16

// runSoak has two stormy spells, in which the app is killed, round a calm one, in which a leak can add up.
func runSoak(t *testing.T, seed uint64, plan soakPlan) {
	s := startSoak(t, seed, plan)
	var warm vitals
	for round := range soakRounds {
		const calmFrom, warmAt, calmTo = 3, 6, 13
		stormy := round < calmFrom || round > calmTo
		s.round(stormy)
		if round == calmFrom {
			s.tour()
		}
		s.checkModel()
		switch round {
		case warmAt:
			warm = s.steadyVitals()
		case calmTo:
			s.checkApp(warm)
		}
	}
	s.checkKeepers(warm)
	s.openShell() // which the quit must end too
	s.Quit()
	t.Logf("%d errands and %d kills", s.errands, s.kills)
}

func startSoak(t *testing.T, seed uint64, plan soakPlan) *soak {
	s := &soak{
		soakPlan: plan, t: t, user: rand.New(rand.NewPCG(seed, 1)), agents: rand.New(rand.NewPCG(seed, 2)),
		mayBeSeen: plan.sessions / 2,
	}
	s.Rig = puppetRig(t, rig.Options{
		Settings: ownWindows().Settings,
		App:      plan.app, Desktop: &desktop.Options{},
		Env: append(plan.env, watchForRaces(t)),
	})
	plantRepository(t, s.Rig, s.Project(""))
	for _, p := range startPuppets(t, s.Rig, plan.sessions) {
		s.actors = append(s.actors, newActor(p))
	}
	s.openShell()
	return s
}

func plantRepository(t testing.TB, r *rig.Rig, dir string) {
	t.Helper()
	git := r.Command(t.Context(), "sh", "-ec", "git init -q -b main; git -c user.name=Ada -c user.email=ada@example.com commit -q --allow-empty -m Plant")
	git.Dir = dir
	await.Must(t, git.Run())
}

// round has the user run errands while the sessions work.
func (s *soak) round(stormy bool) {
	ctx, stop := context.WithCancel(s.t.Context())
	var working sync.WaitGroup
	working.Go(func() { s.work(ctx) })
	defer working.Wait()
	defer stop()

	errands := []func(){
		s.openTerminal, s.openTerminal, s.closeWindow, s.visitHub, s.decide, s.decide, s.rename, s.replace, s.restart,
		s.openShell, s.openShell, s.useShell, s.closeShell,
	}
	if stormy {
		errands = append(errands, s.crash, s.crash)
		defer s.crash()
	}
	for end := time.Now().Add(s.length / soakRounds); time.Now().Before(end) && !s.t.Failed(); s.errands++ {
		pick(s.user, errands)()
		s.linger(s.pause)
	}
}

// work moves the sessions on until ctx ends, whether or not there is an app.
func (s *soak) work(ctx context.Context) {
	for beat := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-beat {
		s.turns.Lock()
		err := pick(s.agents, s.actors).step(s.agents)
		for range 5 {
			err = cmp.Or(err, pick(s.agents, s.actors).stream(1+s.agents.IntN(20)))
		}
		s.turns.Unlock()
		if err != nil {
			s.t.Errorf("a session was not heard: %v", err)
			return
		}
	}
}

func pick[T any](random *rand.Rand, among []T) T { return among[random.IntN(len(among))] }

func (s *soak) linger(longest time.Duration) {
	time.Sleep(time.Duration(s.user.Int64N(int64(longest))))
}
