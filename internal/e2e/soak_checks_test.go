//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
)

// awaitNoFault ends the test with the fault if it does not pass. Waiting is what keeps a busy machine from raising an alarm.
func (s *soak) awaitNoFault(what string, fault func() string) {
	s.t.Helper()
	await.Value(s.t, what, func() (string, bool) {
		found := fault()
		return found, found == ""
	})
}

// checkModel holds the list, the tray, the screens and the processes against the model.
func (s *soak) checkModel() {
	s.t.Helper()
	s.awaitNoFault("the list to match the model", func() string {
		var list, children []rig.Info
		for _, info := range s.List() {
			if info.Parent == "" {
				list = append(list, info)
			} else {
				children = append(children, info)
			}
		}
		if len(list) != len(s.actors) {
			return fmt.Sprintf("%d sessions, not %d", len(list), len(s.actors))
		}
		for i, a := range s.actors {
			if fault := a.differs(list[i], i < s.mayBeSeen); fault != "" {
				return fault
			}
		}
		return s.shellsDiffer(children)
	})
	s.checkTray()
	for _, sh := range s.shells {
		sh.count()
	}
	for _, a := range s.actors {
		if a.lines > 0 {
			a.AwaitText(fmt.Sprintf("%08d Crate", a.lines))
		}
	}
	s.awaitNoFault("no process to be left over", func() string {
		left := append(s.Processes(), s.App().Zombies()...)
		left = slices.DeleteFunc(left, func(p procs.PID) bool {
			return p == s.App() || slices.ContainsFunc(s.actors, func(a *actor) bool { return p == a.pid || p == a.keeper }) ||
				slices.ContainsFunc(s.shells, func(sh *talliedShell) bool { return slices.Contains(sh.processes, p) })
		})
		return strings.Trim(fmt.Sprint(left), "[]")
	})
	if s.t.Failed() {
		s.t.FailNow()
	}
}

func (s *soak) checkTray() {
	s.t.Helper()
	counts := map[rig.State]int{}
	for _, a := range s.actors {
		counts[a.state]++
	}
	want := map[string]int{"waiting": counts[rig.NeedsPermission], "working": counts[rig.Working] + counts[rig.ToolRunning], "failed": counts[rig.Error]}
	icon := s.Desktop.Tray()
	s.awaitNoFault("the tray to match the model", func() string {
		tooltip := icon.Tooltip()
		for word, count := range want {
			if int(numberBefore(word, tooltip)) != count {
				return fmt.Sprintf("%q, with %d %s", tooltip, count, word)
			}
		}
		return ""
	})
}

// numberBefore is zero if text lacks the words.
func numberBefore(words, text string) float64 {
	digits, _, _ := strings.Cut(regexp.MustCompile(`[\d.]+ `+words).FindString(text), " ")
	number, _ := strconv.ParseFloat(digits, 64)
	return number
}

// vitals are what must stay flat. Memory is in megabytes, and the keepers' figures are means over the veterans.
type vitals struct {
	Goroutines, Descriptors, Heap, Private float64
	KeeperDescriptors, KeeperPrivate       float64
}

func (v vitals) String() string {
	return fmt.Sprintf("the app has %.0f goroutines, %.0f descriptors, %.1f MB of heap and %.0f MB private; a keeper %.1f descriptors and %.1f MB private",
		v.Goroutines, v.Descriptors, v.Heap, v.Private, v.KeeperDescriptors, v.KeeperPrivate)
}

// bringToRest ends every turn and shell, so that vitals are always taken in the same state.
func (s *soak) bringToRest() {
	for _, a := range s.actors {
		a.rest(s.Rig)
	}
	for len(s.shells) > 0 {
		s.closeShell()
	}
	s.checkModel()
}

// vitals closes the windows each time, as one may still be on its way back after a crash.
func (s *soak) vitals() (v vitals) {
	for _, w := range s.windows() {
		w.Close()
	}
	s.actors[len(s.actors)-1].flicker()
	http.DefaultClient.CloseIdleConnections()
	v.Goroutines, v.Heap = askDoctor(s.t, s.Rig)
	v.Descriptors, v.Private = float64(s.App().Descriptors()), s.App().Private()
	for _, a := range s.veterans() {
		v.KeeperDescriptors += float64(a.keeper.Descriptors())
		v.KeeperPrivate += a.keeper.Private()
	}
	v.KeeperDescriptors /= float64(len(s.veterans()))
	v.KeeperPrivate /= float64(len(s.veterans()))
	return v
}

// askDoctor returns the app's goroutines and its heap after a collection.
func askDoctor(t await.T, r *rig.Rig) (goroutines, heap float64) {
	t.Helper()
	report := await.Value(t, "the doctor to hear from the app", func() (string, bool) {
		report, _ := r.Try("", "doctor") // it finds fault with a puppet
		return report, strings.Contains(report, "goroutines")
	})
	return numberBefore("goroutines", report), numberBefore("MB of heap", report)
}

// steadyVitals waits for the counts to stop falling. Too soon a reading could hide a small leak, but not invent one.
func (s *soak) steadyVitals() vitals {
	s.bringToRest()
	last := s.vitals()
	for forgotten := time.Now().Add(s.forgets); ; {
		time.Sleep(keeperSettles)
		now := s.vitals()
		if time.Now().After(forgotten) && now.Goroutines >= last.Goroutines && now.Descriptors >= last.Descriptors {
			s.t.Logf("at rest:   %v", now)
			return now
		}
		last = now
	}
}

// rise is one figure that may grow by so much and no more.
type rise struct {
	what             string
	from, to, leeway float64
	// resident memory means nothing under the race detector, whose own keeps growing.
	resident bool
}

func (s *soak) awaitFlat(rises func(vitals) []rise) {
	s.t.Helper()
	var now vitals
	var fault string
	flat := await.Within(await.Patience+2*s.forgets, func() bool {
		now, fault = s.vitals(), ""
		for _, r := range rises(now) {
			if r.to > r.from+r.leeway && (!r.resident || s.app == "") {
				fault += fmt.Sprintf("%s rose from %.1f to %.1f\n", r.what, r.from, r.to)
			}
		}
		return fault == ""
	})
	s.t.Logf("later:     %v", now)
	if !flat {
		s.t.Fatal(fault)
	}
}

// checkApp is for the end of the calm, when the app is the one that warm was read from.
func (s *soak) checkApp(warm vitals) {
	s.t.Helper()
	s.steadyVitals() // as warm was read, once Fyne has let go of the closed windows
	s.awaitFlat(func(now vitals) []rise {
		return []rise{
			{what: "the app's goroutines", from: warm.Goroutines, to: now.Goroutines, leeway: 2},
			{what: "the app's descriptors", from: warm.Descriptors, to: now.Descriptors, leeway: 1},
			{what: "the app's heap", from: warm.Heap, to: now.Heap, leeway: 6},
			{what: "the app's private memory", from: warm.Private, to: now.Private, leeway: 30, resident: true},
		}
	})
}

// checkKeepers comes last, as it ends some of them.
func (s *soak) checkKeepers(warm vitals) {
	s.t.Helper()
	s.bringToRest()
	s.awaitFlat(func(now vitals) []rise {
		return []rise{
			{what: "a keeper's descriptors", from: warm.KeeperDescriptors, to: now.KeeperDescriptors},
			{what: "a keeper's private memory", from: warm.KeeperPrivate, to: now.KeeperPrivate, leeway: 2, resident: true},
		}
	})
	seedling := newActor(startPuppet(s.t, s.Rig, "seedling"))
	http.DefaultClient.CloseIdleConnections()
	fresh := s.goroutinesOf(seedling)
	for _, a := range []*actor{s.actors[0], s.actors[1], s.actors[s.mayBeSeen]} {
		const passing = 2 // such as a timer's
		aged := s.goroutinesOf(a)
		s.t.Logf("the keeper of %s has %d goroutines, and a fresh one %d", a.Name, len(aged), len(fresh))
		if len(aged) > len(fresh)+passing {
			s.t.Errorf("that is too many:\n%.8000s", strings.Join(aged, "\n\n"))
		}
	}
}

// goroutinesOf ends a keeper with SIGQUIT, which has Go list them in its crash log.
func (s *soak) goroutinesOf(a *actor) []string {
	s.t.Helper()
	await.Must(s.t, a.keeper.Signal(syscall.SIGQUIT))
	a.Await(rig.Error)
	log, err := os.ReadFile(filepath.Join(s.PerchHome(), "keepers", a.ID+".crash"))
	await.Must(s.t, err)
	stacks := slices.DeleteFunc(strings.Split(string(log), "\n\n"), func(stack string) bool {
		return !strings.Contains(stack, "\ncreated by ") || strings.Contains(stack, "\ncreated by runtime.")
	})
	if len(stacks) == 0 {
		s.t.Fatalf("the keeper of %s listed no goroutines:\n%s", a.Name, log)
	}
	return stacks
}
