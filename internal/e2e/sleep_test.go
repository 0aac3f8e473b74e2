//go:build e2e

package e2e

import (
	"strconv"
	"testing"
	"time"

	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func TestAnIdleSessionSleepsAndKeysTypedAsItWakesAreKept(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	orchard, cellar := r.Claude("orchard"), r.Claude("cellar", mayRunAnything()...)
	finishTurn(r, orchard)
	r.API.On("start the press", mockapi.Bash("setsid -f sleep 600 >/dev/null 2>&1"), mockapi.Say("It runs."))
	cellar.Submit("start the press")
	cellar.Await(rig.Finished)
	for _, s := range []rig.Session{cellar, orchard} {
		r.Perch("focus", s.ID)
		if info := s.Await(rig.Idle); info.Memory < 50<<20 {
			t.Errorf("Claude Code takes %d bytes", info.Memory)
		}
	}
	hub := r.Desktop.AwaitFocus(orchard.WindowTitle())
	r.Desktop.OpenWindow("Notes", hub.Bounds().Size().Div(4)).Focus()

	r.WriteFile("perch/settings.json", `{"sleep_after": "1s"}`)
	orchard.AwaitInfo("its memory to be free", func(info rig.Info) bool { return info.State == rig.Asleep && info.Memory == 0 })
	cellar.Stays(lull, rig.Idle)
	orchard.AwaitText(harvested)

	hub.Focus()
	r.Desktop.Type("are the pears ripe")
	orchard.Await(rig.Idle)
	orchard.AwaitText("are the pears ripe")
}

// BenchmarkSleep weighs Perch and its agents for 30 real sessions, all awake and then with only 5 in use.
func BenchmarkSleep(b *testing.B) {
	const count, inUse = 30, 5
	r := rig.Start(b, fullDesktop())
	weigh := func() (megabytes float64) {
		time.Sleep(keeperSettles)
		megabytes = r.App().PSS()
		for _, info := range r.List() {
			megabytes += info.Keeper.PSS()
			for _, p := range r.Handle(info).Processes() {
				megabytes += p.PSS()
			}
		}
		return megabytes
	}
	var all []rig.Session
	for i := range count {
		s := r.Claude("row-" + strconv.Itoa(i))
		finishTurn(r, s)
		all = append(all, s)
	}
	for _, s := range all {
		r.Perch("focus", s.ID)
		s.Await(rig.Idle)
	}
	awake := weigh()

	for _, s := range all[count-inUse:] {
		s.Type("a draft")
	}
	r.WriteFile("perch/settings.json", `{"sleep_after": "1s"}`)
	for _, s := range all[:count-inUse] {
		s.Await(rig.Asleep)
	}
	asleep := weigh()

	r.WriteFile("perch/settings.json", `{}`)
	var waking timings
	for _, s := range all[:inUse] {
		waking.measure(b, func() { r.Perch("focus", s.ID); r.Perch("wait", s.ID, "--state", "idle") }, atOnce)
	}
	finishOnce(b)
	b.ReportMetric(awake, "awake-MB")
	b.ReportMetric(asleep, "five-awake-MB")
	b.ReportMetric(waking.percentile(50), "wake-ms")
}
