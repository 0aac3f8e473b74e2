//go:build e2e

package main

import (
	"image"
	"strconv"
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
	deckTab
	boardTab
	pullsTab
)

func take(c *camera, demo *rig.Rig) {
	sidebar := c.desktop.Window("Perch sidebar")
	demo.Named("Draft the release notes").Await(rig.Error)
	demo.Named("Round prices in one place").Await(rig.Finished)
	demo.Perch("focus", locksName)
	c.place(c.desktop.Window(locksName+" - Perch"), image.Rect(350, 140, width-170, height-110))
	c.hold(2 * beat)

	// A session comes to need the user, and the badge counts it.
	locks := demo.Named(locksName)
	locks.Await(rig.NeedsPermission)
	allow := c.find("the Allow button", sidebar, ink, image.Pt(40, 20))[0]
	c.glide(c.desktop.Tray().Bounds().Max.Add(image.Pt(-4, -8)))
	c.hold(2 * beat)
	c.still("sidebar.png", image.Rect(0, 0, sidebar.Bounds().Max.X, height))
	c.still("perch.png", image.Rect(0, 0, width, height))
	rehearse(c, demo)

	c.click(desktop.Centre(allow))
	await.Until(c.t, "the request to be allowed", func() bool { return locks.Info().State != rig.NeedsPermission })
	c.settle()
	c.hold(5 * beat)

	finished := c.find("a finished tile", sidebar, blue, image.Pt(2, 30))
	c.click(finished[len(finished)-1].Min.Add(image.Pt(150, -50))) // the report's is above it
	window := c.desktop.Window(reportTitle)
	c.find("the terminal's diff", window, added, image.Pt(100, 10))
	c.glide(desktop.Centre(window.Bounds()).Add(image.Pt(180, 60)))
	c.hold(3 * beat)

	icons := labels(c.desktop.Capture(band(sidebar, 20)))
	c.click(desktop.Centre(icons[len(icons)-3]))
	hub := c.desktop.Window(hubTitle)
	c.place(hub, hubFrame())
	tiles := deckTiles(c, hub)
	c.hold(4 * beat)
	showZoom(c, hub, tiles[1])
	showBoard(c, hub)
	showPulls(c, hub)
}

// rehearse sets the windows' places off camera, and takes the pictures that want a request waiting.
func rehearse(c *camera, demo *rig.Rig) {
	c.desktop.Move(image.Pt(width-10, 50))
	demo.Perch("focus", reportName)
	window := c.desktop.Window(reportTitle)
	c.place(window, image.Rect(470, 200, width-50, height-40))
	window.Focus()
	c.desktop.Key("ctrl+shift+o")
	hub := c.desktop.AwaitFocus(hubTitle)
	window.Close()
	c.place(hub, hubFrame())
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
	c.desktop.Click(hubLabel(c, hub, deckTab))
	deckTiles(c, hub)
	hub.Close()
	c.settle()
}

func hubFrame() image.Rectangle { return image.Rect(320, 122, width-20, height-20) }

// place puts the inside of a window in a frame.
func (c *camera) place(w desktop.Window, frame image.Rectangle) {
	c.settle() // Perch places a new window itself
	w.Resize(frame.Size())
	for to := frame.Min; w.Bounds().Min != frame.Min && to.In(frame.Inset(-100)); to = to.Add(frame.Min.Sub(w.Bounds().Min)) { // by the window's title bar
		c.desktop.Run("xdotool", "windowmove", w.ID(), strconv.Itoa(to.X), strconv.Itoa(to.Y))
		c.settle()
	}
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

func showZoom(c *camera, hub desktop.Window, small image.Rectangle) {
	c.doubleClick(desktop.Centre(small).Add(image.Pt(120, 40)))
	await.Until(c.t, "the tile to zoom", func() bool { return deckTiles(c, hub)[0].Dy() > small.Dy()*3/2 })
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
