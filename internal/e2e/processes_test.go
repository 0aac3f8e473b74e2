//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
)

const (
	// The limits of a fresh keeper, in megabytes: its PSS as one of twelve, and the memory that is its alone.
	// The difference is its share of the binary's pages, which the app maps anyway.
	keeperPSS, keeperPrivate = 6.5, 4.5
	// keeperSettles is how long it may take to give back what starting up used.
	keeperSettles = 3 * time.Second
)

func TestClosingLeavesNoDescendant(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard", mayRunAnything()...)
		nohup, setsid, background := s.Gate("under-nohup"), s.Gate("under-setsid"), s.Gate("in-background")
		r.API.On(harvest,
			mockapi.Bash(fmt.Sprintf("sh -c 'nohup %s & setsid %s &' >/dev/null 2>&1", nohup.Command, setsid.Command)),
			mockapi.BackgroundBash(background.Command))
		s.Submit(harvest)
		for _, gate := range []rig.Gate{nohup, setsid, background} {
			gate.AwaitReached()
			if !slices.ContainsFunc(s.Processes(), func(p procs.PID) bool { return slices.Contains(p.Args(), gate.Command) }) {
				t.Fatalf("%s is not among %v", gate.Command, s.Processes())
			}
		}

		r.Perch("close", s.ID)
		await.Value(t, "only the app to be left", func() ([]procs.PID, bool) {
			left := r.Processes()
			return left, slices.Equal(left, []procs.PID{r.App()})
		})
	})
}

// It is not parallel: other tests' processes would share the binary's pages and flatter the figure.
func TestFreshKeeperIsSmall(t *testing.T) {
	r := puppetRig(t, fullDesktop())
	r.Desktop.Window(sidebarTitle)
	keeper := keeperOf(startPuppets(t, r, 12)[0].Session)
	small := func() bool { return keeper.PSS() < keeperPSS && keeper.Private() < keeperPrivate }
	if !await.Within(await.Patience, small) || !keeper.Alive() {
		t.Errorf("the fresh keeper %v has a PSS of %.2f MB, %.2f MB of it private", keeper, keeper.PSS(), keeper.Private())
	}
}

func keeperOf(s rig.Session) procs.PID { return s.Info().PID.Parent() }
