//go:build e2e

package e2e

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

func TestCtrlClickOnAFileAndLineOpensTheEditorThere(t *testing.T) {
	t.Parallel()
	r := rig.New(t, fullDesktop())
	r.Env = append(r.Env, "VISUAL="+r.WriteFile("editors/gvim", "#!/bin/sh\necho \"$*\" >>~/opened\n"))
	r.Launch()
	s := r.Exec("orchard", "bash", "-c", `printf "$0"; cat`, paintMagenta+` \e[m total.go:22: rounds twice`)
	dir := s.Info().Dir
	await.Must(t, os.WriteFile(filepath.Join(dir, "total.go"), nil, 0o600))
	cell := awaitShade(t, openTerminal(t, r, s, magenta), magenta)
	awaitOpened := func(want string) {
		t.Helper()
		await.Value(t, "the editor to be given "+want, func() (string, bool) {
			opened, _ := os.ReadFile(filepath.Join(r.Home, "opened")) // it may not have run yet
			return string(opened), strings.HasSuffix(string(opened), want+"\n")
		})
	}

	r.Desktop.Move(desktop.Centre(cell).Add(image.Pt(4*cell.Dx(), 0)))
	r.Desktop.Run("xdotool", "keydown", "ctrl", "sleep", "0.1", "click", "1", "sleep", "0.1", "keyup", "ctrl")
	awaitOpened("+22 " + filepath.Join(dir, "total.go"))
	r.Desktop.Key("ctrl+shift+y")
	awaitOpened("\n" + dir)
}
