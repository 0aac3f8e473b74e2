//go:build e2e

package e2e

import (
	"testing"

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
