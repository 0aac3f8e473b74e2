//go:build e2e

package e2e

import (
	"image"
	"os"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

const cardTitle = "Perch card"

func TestAWorkspaceAndAWorktreeComeAndGoByKeyboard(t *testing.T) {
	t.Parallel()
	r := puppetRig(t, fullDesktop())
	dir := r.Project("orchard")
	plantRepository(t, r, dir)
	listed := func() bool { return strings.Contains(r.Perch("workspace", "ls"), "Cider") }

	summon(r)
	r.Desktop.Key("F10")
	r.Desktop.AwaitFocus(menuTitle)
	r.Desktop.Key("Down", "Down", "Return")
	form := r.Desktop.AwaitFocus("Add workspace")
	r.Desktop.Type(dir + "\tCider")
	r.Desktop.Key("Return")
	await.Until(t, "the workspace to be saved", func() bool { return !form.Visible() && listed() })

	summon(r)
	r.Desktop.Key("Home", "ctrl+shift+n")
	window := r.Desktop.AwaitFocus(newSessionTitle)
	branchLine := image.Rect(100, 252, 300, 268)
	await.Until(t, "the branches to be read", func() bool { return ink.in(r.Desktop.Capture(branchLine.Add(window.Bounds().Min))) })
	startOn := func(branch string) {
		r.Desktop.Key("ctrl+shift+b")
		r.Desktop.Type(branch)
		r.Desktop.Key("Return", "Return")
	}
	startOn("pears..")
	await.Until(t, "the branch's name to be refused", func() bool { return red.in(window.Capture()) })
	startOn("pears")
	s := await.Value(t, "a session in the worktree", func() (rig.Info, bool) {
		list := append(r.List(), rig.Info{})
		return list[0], strings.Contains(list[0].Dir, "pears")
	})
	r.Desktop.AwaitFocus(s.Name + " - Perch")
	await.Until(t, "the stand-in to leave a file there", func() bool { _, err := os.Stat(s.Dir + "/settings.json"); return err == nil })

	r.Perch("close", s.ID)
	foot := r.Desktop.Window(sidebarTitle).Bounds()
	remove := image.Pt(foot.Min.X+60, foot.Max.Y-24)
	await.Until(t, "the offer, which does not come under a pointer", func() bool {
		return ink.in(r.Desktop.Capture(image.Rect(foot.Min.X, foot.Max.Y-40, foot.Max.X, foot.Max.Y)))
	})
	await.Until(t, "the offer to lead to a question", func() bool {
		r.Desktop.Click(remove)
		return await.Within(lull, func() bool { _, asked := r.Desktop.Find("Remove worktree"); return asked })
	})
	r.Desktop.AwaitFocus("Remove worktree")
	r.Desktop.Key("Right", "Return")
	await.Until(t, "the worktree to go", func() bool { _, err := os.Stat(s.Dir); return os.IsNotExist(err) })

	summon(r)
	r.Desktop.Key("Home", "Delete")
	r.Desktop.AwaitFocus("Remove workspace")
	r.Desktop.Key("Return")
	await.Until(t, "the workspace to go", func() bool { return !listed() })
}

func TestTheCardPinsAndClosesTabs(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, rig.Options{})
	s := b.Exec("orchard", "sleep", "infinity")
	b.open(s, "pears", "plums")
	b.awaitTabs(s, "pears plums")
	b.awaitWindows(1)

	tile := b.Desktop.Window(sidebarTitle).Bounds().Min.Add(image.Pt(200, 70))
	card := await.Value(t, "the card, which a sidebar that is still settling takes away", func() (desktop.Window, bool) {
		b.Desktop.Move(tile.Add(image.Pt(0, 400)))
		b.Desktop.Move(tile)
		await.Within(4*lull, func() bool { _, shown := b.Desktop.Find(cardTitle); return shown })
		return b.Desktop.Find(cardTitle)
	})
	// onTab is a button on a tab's line, counted from the right.
	onTab := func(tab, button int) image.Point {
		return image.Pt(card.Bounds().Max.X-17-24*button, card.Bounds().Min.Y+40+24*tab)
	}
	b.Desktop.Move(desktop.Centre(card.Bounds()))
	await.Never(t, 2*lull, "the card to go from under the pointer", func() bool { return !card.Visible() })
	before := card.Bounds()
	b.Desktop.Click(onTab(1, 0))
	b.awaitTabs(s, "pears")
	await.Until(t, "the card to lose a line", func() bool { return card.Bounds() != before })
	b.Desktop.Click(onTab(0, 1))
	b.awaitTabs(s, "!pears")
}
