//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/rig"
)

func TestAHalfWrittenCardSurvivesACrashAndAQuit(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	d := r.Desktop
	r.Perch("workspace", "add", r.Project("orchard"))
	write := func(text string) {
		d.AwaitFocus("New card")
		d.Type(text)
		await.Until(t, "the draft to be saved", func() bool {
			saved, _ := os.ReadFile(filepath.Join(r.PerchHome(), "drafts.json"))
			return strings.Contains(string(saved), text)
		})
	}
	writeCard(r, "pears", damagedCard)
	openHub(t, r)
	runInPalette(r, "Go to Board")
	awaitBarIn(t, r, 0, red, true) // so the board has been read
	r.Perch("task", "rm", "pears", "--workspace", "orchard")
	d.Key("n")
	write("Prune")
	r.Kill()

	r.Launch()
	openHub(t, r)
	runInPalette(r, "Continue editing")
	write(" the pears")
	r.Quit()

	r.Launch()
	openHub(t, r)
	runInPalette(r, "Continue editing")
	d.AwaitFocus("New card")
	d.Key("ctrl+shift+s")
	awaitCards(t, r, "Prune the pears:task:todo")
}
