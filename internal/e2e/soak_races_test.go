//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"perch/internal/e2e/await"
)

func buildWithRaceDetector(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "perch")
	if out, err := exec.Command("go", "build", "-race", "-ldflags=-s -w", "-o", path, "../..").CombinedOutput(); err != nil {
		t.Fatalf("building with the race detector: %v\n%s", err, out)
	}
	return path
}

// systrayRaces are the two that are let pass, as they lie within systray 1.12.2 and no way of calling it avoids them.
var systrayRaces = regexp.MustCompile(strings.Join([]string{
	// A goroutine of its own counts the menu's revisions without the lock.
	`rite at .*\n +fyne.io/systray.refresh\(\)\n.*\n +fyne.io/systray.\(\*tray\).GetLayout.func1\(\)`,
	// It replaces the icon while a reply with the last one is being sent. The panel is then told to ask again.
	`(?s:\(\*encoder\).*\(\*Conn\).handleCall\(\).*Previous write.*systray.SetIcon\(\))`,
	`(?s:systray.SetIcon\(\).*Previous read.*\(\*encoder\).*\(\*Conn\).handleCall\(\))`,
}, "|"))

// watchForRaces returns the variable that has every process log its races, which fail the test as it ends.
func watchForRaces(t *testing.T) string {
	dir := t.TempDir()
	t.Cleanup(func() {
		logs, _ := filepath.Glob(filepath.Join(dir, "*"))
		for _, path := range logs {
			log, err := os.ReadFile(path)
			await.Must(t, err)
			for _, report := range regexp.MustCompile(`(?s)WARNING: DATA RACE.*?\n=====`).FindAllString(string(log), -1) {
				if !systrayRaces.MatchString(report) {
					t.Error(report)
				}
			}
		}
	})
	return "GORACE=atexit_sleep_ms=0 exitcode=0 log_path=" + filepath.Join(dir, "race")
}
