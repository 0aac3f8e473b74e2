//go:build e2e

package e2e

import (
	"image"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
)

// The grounds of a diff's rows, and the ink of its keywords.
const (
	addedRow   shade = 0x14301F
	removedRow shade = 0x3A1B1E
	keyword    shade = 0xC9A7F5
)

// awaitCopy presses Ctrl+C in a diff until it copies something that holds text.
func awaitCopy(t *testing.T, d *desktop.Desktop, text string) {
	t.Helper()
	await.Value(t, "a copy of "+text, func() (string, bool) {
		d.Key("ctrl+c")
		copied := d.Clipboard()
		return copied, strings.Contains(copied, text)
	})
}

func TestChangesOpenFromATileKeepUpWithTheCheckoutAndTakeComments(t *testing.T) {
	t.Parallel()
	g := newGitHubRig(t, fullDesktop())
	g.Launch()
	dir := g.Project("orchard")
	g.sh(dir, "git init -q -b main; git commit -q --allow-empty -m Plant; git switch -qc topic; echo 'return 5' >round.go; git add .; git commit -qm Round; echo new >untracked")
	g.NewIn(dir, "orchard", "--exec", "--restart", "--", "cat")
	awaitTile(t, g.Rig, shade(0x79828E))
	summon(g.Rig)
	g.Desktop.Key("ctrl+shift+l")
	window := g.Desktop.AwaitFocus("orchard - Perch")
	awaitShade(t, window, addedRow)
	awaitCopy(t, g.Desktop, "+++ b/untracked")
	g.Desktop.Key("Tab")
	awaitCopy(t, g.Desktop, "+return 5")
	awaitShade(t, window, keyword)

	g.Desktop.Key("Tab", "Tab")
	awaitCopy(t, g.Desktop, "+++ b/untracked")
	g.sh(dir, "rm untracked; echo 'return 10' >round.go")
	row := desktop.Centre(awaitShade(t, window, removedRow))
	g.Desktop.Drag(row, row.Add(image.Pt(0, 60)))
	g.Desktop.Key("ctrl+c")
	await.Until(t, "the two lines to be copied", func() bool { return g.Desktop.Clipboard() == "return 5\nreturn 10\n" })

	g.Desktop.Type("cWhy ten?")
	g.Desktop.Key("shift+Return")
	g.Desktop.Type("Keep five.")
	await.Until(t, "the draft to be saved", func() bool { return g.sh(g.PerchHome(), "grep -c 'Keep five.' drafts.json || true") == "1" })
	g.Quit()
	g.Launch()
	g.Perch("focus", "orchard")
	window = g.Desktop.AwaitFocus("orchard - Perch")
	awaitButton(t, g.Rig, window.Title(), primary) // until its checkout is read, the key does nothing
	g.Desktop.Key("ctrl+shift+l")
	awaitShade(t, window, removedRow)
	g.Desktop.Key("Return", "Return")
	await.Until(t, "the comment to be saved", func() bool {
		return strings.Contains(g.Perch("comment", "orchard", "--list"), " round.go:1 Why ten?\n  Keep five.")
	})

	g.Desktop.Key("ctrl+shift+l")
	g.Desktop.Type("back")
	await.Until(t, "the terminal to have the keys again", func() bool { return strings.TrimSpace(g.Perch("screen", "orchard")) == "back" })
}
