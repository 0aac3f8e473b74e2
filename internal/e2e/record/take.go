//go:build e2e

package main

import (
	"image"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

const (
	locksName, reportName = "Expire stale basket locks", "Paginate the harvest report"
	reportTitle, hubTitle = reportName + " - Perch", "Perch hub"

	beat = 600 * time.Millisecond
)

// The places of the tabs among the labels in the hub's bar.
const (
	switcher = iota
	_        // Session
	deckTab
	boardTab
	pullsTab
)

func take(c *camera, demo *rig.Rig) {
	sidebar := c.desktop.Window("Perch sidebar")
	demo.Named("Draft the release notes").Await(rig.Error)
	demo.Named("Round prices in one place").Await(rig.Finished)
	demo.Perch("focus", locksName)
	hub := c.desktop.Window(locksName + " - Perch")
	c.settle()
	c.hold(2 * beat)

	// A session comes to need the user, and the badge counts it.
	locks := demo.Named(locksName)
	locks.Await(rig.NeedsPermission)
	allow := c.find("the Allow button", sidebar, ink, image.Pt(40, 20))[0]
	c.glide(c.desktop.Tray().Bounds().Max.Add(image.Pt(-4, -8)))
	c.hold(2 * beat)
	c.still("sidebar.png", image.Rect(0, 0, sidebar.Bounds().Max.X, height))
	c.still("perch.png", image.Rect(0, 0, width, height))
	rehearse(c, demo, hub)

	c.click(desktop.Centre(allow))
	await.Until(c.t, "the request to be allowed", func() bool { return locks.Info().State != rig.NeedsPermission })
	c.settle()
	c.hold(5 * beat)

	finished := c.find("a finished tile", sidebar, blue, image.Pt(2, 30))
	c.click(finished[len(finished)-1].Min.Add(image.Pt(150, -50))) // the report's is above it
	c.desktop.Window(reportTitle)
	c.find("the terminal's diff", hub, added, image.Pt(100, 10))
	c.glide(desktop.Centre(hub.Bounds()).Add(image.Pt(180, 60)))
	c.hold(2 * beat)
	for _, panel := range []string{"ctrl+shift+h", "ctrl+shift+l"} { // History, then Changes
		c.desktop.Key(panel)
		c.settle()
		c.hold(4 * beat)
	}
	c.still("changes.png", hub.Bounds())

	c.click(hubLabel(c, hub, deckTab))
	c.desktop.Window(hubTitle)
	c.settle()
	tiles := deckTiles(c, hub)
	c.hold(4 * beat)
	showInFull(c, hub, tiles[1])
	showBoard(c, hub)
	showPulls(c, hub)
}

// rehearse chooses the workspace off camera, and takes the pictures that want a request waiting.
func rehearse(c *camera, demo *rig.Rig, hub desktop.Window) {
	c.desktop.Click(hubLabel(c, hub, deckTab))
	c.desktop.Window(hubTitle)
	deckTiles(c, hub)
	c.desktop.Click(hubLabel(c, hub, switcher))
	c.desktop.AwaitFocus("Perch terminal menu")
	c.desktop.Key("Down", "Down", "Return") // the first workspace
	c.desktop.Move(image.Pt(width-10, 50))
	await.Until(c.t, "the workspace's four sessions", func() bool { return len(deckTiles(c, hub)) == 4 })
	c.still("deck.png", hub.Bounds())
	c.desktop.Click(hubLabel(c, hub, boardTab))
	boardCards(c, hub)
	c.still("board.png", hub.Bounds())
	demo.Perch("focus", locksName)
	c.desktop.Window(locksName + " - Perch")
	c.settle()
}

// band is a line of a window, at some depth.
func band(w desktop.Window, depth int) image.Rectangle {
	b := w.Bounds()
	return image.Rect(b.Min.X+4, b.Min.Y+depth-7, b.Max.X-4, b.Min.Y+depth+7)
}

func hubLabel(c *camera, hub desktop.Window, index int) image.Point {
	return desktop.Centre(await.Value(c.t, "the hub's tabs", func() ([]image.Rectangle, bool) {
		found := labels(c.desktop.Capture(band(hub, 22)))
		return found, len(found) > index
	})[index])
}

func deckTiles(c *camera, hub desktop.Window) []image.Rectangle {
	return c.find("the deck's tiles", hub, terminal, deckTileSize())
}

func deckTileSize() image.Point { return image.Pt(200, 80) }

func showInFull(c *camera, hub desktop.Window, small image.Rectangle) {
	c.doubleClick(desktop.Centre(small).Add(image.Pt(120, 40)))
	await.Until(c.t, "the session to be shown in full", func() bool { return deckTiles(c, hub)[0].Dy() > small.Dy()*3/2 })
	c.hold(3 * beat)
}

// boardCards waits for the deck to give way to the board, and returns the box round its cards.
func boardCards(c *camera, hub desktop.Window) (all image.Rectangle) {
	await.Until(c.t, "the deck to go", func() bool { return len(patches(hub.Capture(), terminal, deckTileSize())) == 0 })
	for _, card := range c.find("the cards", hub, tile, image.Pt(150, 40)) {
		all = all.Union(card)
	}
	return all
}

func showBoard(c *camera, hub desktop.Window) {
	c.click(hubLabel(c, hub, boardTab))
	cards := boardCards(c, hub)
	c.hold(4 * beat)
	c.doubleClick(cards.Min.Add(image.Pt(150, 36)))
	c.find("the open card's code", hub, selected, image.Pt(90, 14))
	c.hold(4 * beat)
}

func showPulls(c *camera, hub desktop.Window) {
	c.click(hubLabel(c, hub, pullsTab))
	c.find("a diff", hub, added, image.Pt(200, 10))
	c.hold(beat)
	c.click(c.find("the pull request that passes", hub, blue, image.Pt(2, 30))[0].Min.Add(image.Pt(200, 40)))
	c.find("the Merge button, ready", hub, ink, image.Pt(40, 20))
	c.find("its diff", hub, added, image.Pt(200, 10))
	c.still("pull-requests.png", hub.Bounds())
	c.hold(6 * beat)
}
