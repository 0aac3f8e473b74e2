//go:build e2e

package e2e

import (
	"context"
	"os/exec"
	"path/filepath"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func TestTheWindowsWorkAgainstAHeadlessAppOverItsSocket(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "onsocket")
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", program, "../../ui/testdata/onsocket").CombinedOutput(); err != nil {
		t.Fatalf("building the windows: %v\n%s", err, out)
	}
	options := fullDesktop()
	options.Headless = true
	r := rig.Start(t, options)
	r.API.On("run it", mockapi.Bash("touch harvest"), mockapi.Say("The harvest is in."))
	r.API.On("thanks", mockapi.Say("Glad to help."))
	orchard := r.Claude("orchard")
	windows := r.Command(context.Background(), program)
	await.Must(t, windows.Start())

	orchard.Submit("run it")
	orchard.Await(rig.NeedsPermission)
	r.Desktop.Click(awaitButton(t, r, sidebarTitle, primary))
	orchard.Await(rig.Finished)

	clickTile(t, r, blue)
	r.Desktop.AwaitFocus(orchard.WindowTitle())
	orchard.Await(rig.Idle) // as the windows have said that the user is looking
	r.Desktop.Type("thanks")
	orchard.AwaitText("thanks")
	r.Desktop.Key("Return")
	orchard.AwaitText("Glad to help.")

	r.Quit()
	if err := windows.Wait(); err != nil {
		t.Errorf("without their app, the windows ended badly: %v", err)
	}
}
