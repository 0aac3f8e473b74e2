//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
)

func TestDemoMovesOnFromATileAndQuitsWithoutATraceBesideARealPerch(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Claude: rig.NoClaude, Desktop: &desktop.Options{}})
	demo := r.Demo()
	locks := demo.Named("Expire stale basket locks")
	locks.Await(rig.NeedsPermission)
	awaitBadge(t, r, amber, "(demo)")
	r.Desktop.Click(awaitButton(t, r, sidebarTitle, primary))
	locks.AwaitText("37 rows")

	r.Launch()
	own := r.Exec("own", "cat")
	if listed := demo.Perch("ls"); strings.Contains(listed, own.ID) || len(r.List()) != 1 {
		t.Errorf("the demo has:\n%sand the real one: %+v", listed, r.List())
	}
	demo.Perch("quit")
	demo.AwaitExit()
	await.Until(t, "the demo to end", func() bool { return !demo.App().Alive() && len(procs.WithEnv("PERCH_DEMO="+demo.Home)) == 0 })
	if _, err := os.Stat(demo.Home); !os.IsNotExist(err) {
		t.Errorf("its home is left: %v", err)
	}
	own.Type("still here\r")
	own.AwaitText("still here")
}
