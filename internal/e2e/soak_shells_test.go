//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"

	"perch/internal/e2e/await"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
)

// talliedShell keeps a count in a variable, so that a line that is lost or repeated shows, as does another process.
type talliedShell struct {
	rig.Session
	parent string
	// processes are its keeper, itself and a job in its background.
	processes []procs.PID
	tally     int
}

func openTalliedShell(t await.T, r *rig.Rig, parent rig.Session) *talliedShell {
	t.Helper()
	sh := &talliedShell{parent: parent.ID}
	sh.Session = r.Handle(rig.Info{ID: strings.TrimSpace(r.Perch("shell", parent.ID)), Name: "a shell of " + parent.Name})
	sh.Type(`sleep infinity & echo "$! is the job"` + rig.Enter)
	job := await.Value(t, "the job of "+sh.Name, func() (float64, bool) {
		job := numberBefore("is the job", sh.Screen())
		return job, job > 0
	})
	info := sh.AwaitInfo("the process of "+sh.Name, func(info rig.Info) bool { return info.PID != 0 })
	sh.processes = []procs.PID{info.Keeper, info.PID, procs.PID(job)}
	return sh
}

func (sh *talliedShell) count() {
	sh.tally++
	sh.Type(`echo "tally $((tally += 1))."` + rig.Enter)
	sh.AwaitText(fmt.Sprintf("tally %d.", sh.tally))
}

func (s *soak) openShell() {
	const most = 4
	if len(s.shells) >= most {
		s.closeShell()
	}
	// The first sessions have windows, and the last are restarted and closed.
	among := pick(s.user, [][]*actor{s.actors[:s.mayBeSeen], s.actors[len(s.actors)-transients:]})
	s.shells = append(s.shells, openTalliedShell(s.t, s.Rig, pick(s.user, among).Session))
}

func (s *soak) useShell() {
	if len(s.shells) > 0 {
		pick(s.user, s.shells).count()
	}
}

// closeShell leaves its job for Perch to end.
func (s *soak) closeShell() {
	if len(s.shells) == 0 {
		return
	}
	at := s.user.IntN(len(s.shells))
	if s.user.IntN(2) == 0 {
		s.Perch("close", s.shells[at].ID)
	} else {
		s.shells[at].Type("exit" + rig.Enter)
	}
	s.shells = slices.Delete(s.shells, at, at+1)
}

// shellsDiffer says how the listed children depart from the model.
func (s *soak) shellsDiffer(children []rig.Info) string {
	if len(children) != len(s.shells) {
		return fmt.Sprintf("there should be %d shells, but are %+v", len(s.shells), children)
	}
	for _, sh := range s.shells {
		same := func(info rig.Info) bool {
			return info.ID == sh.ID && info.Parent == sh.parent && info.Keeper == sh.processes[0] && info.PID == sh.processes[1]
		}
		if !slices.ContainsFunc(children, same) || !sh.processes[2].Alive() {
			return fmt.Sprintf("%s should have the processes %v, but the shells are %+v", sh.Name, sh.processes, children)
		}
	}
	return ""
}
