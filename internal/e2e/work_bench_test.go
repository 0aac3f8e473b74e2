//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"strconv"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/fakegithub"
	"perch/internal/e2e/rig"
)

// BenchmarkWork prints the table of cards, issues, pull requests and diffs in docs/performance.md.
func BenchmarkWork(b *testing.B) {
	timeFeatures(b, func(b *testing.B, scale int) (*world, []feature) {
		h := hostedRig{githubRig: newGitHubRig(b, fullDesktop())}
		usePuppets(h.Rig)
		h.open()
		w := &world{Rig: h.Rig, b: b, scale: scale, hand: newHand(b, h.Rig)}
		text := strings.Repeat("The nightly export uses the server's clock. ", 20)
		for i := range 50 * scale {
			writeCard(w.Rig, fmt.Sprint(i), fmt.Sprintf("---\nid: c%d\ntitle: Export %[1]d ignores the time zone\nkind: bug\n---\n%s", i, text))
			h.forge.AddIssue(fakegithub.Issue{Title: fmt.Sprint("Export ", i), Body: text})
		}
		code := fmt.Sprintf(`seq %d | sed 's|.*|var price& = round("crate", &) // in cents|' >round.go`, 500*scale)
		h.push("refs/heads/round", code)
		h.sh(h.dir, "echo .perch >>.git/info/exclude; "+code)
		newest := 0
		for range 10 * scale {
			newest = h.forge.AddPull(fakegithub.Pull{Title: "Round prices", Branch: "round", Checks: "SUCCESS"})
		}
		w.subject = takeStrings(b, h.NewIn(h.dir, "builder"))
		return w, append(w.cardFeatures(), w.hostedFeatures(strconv.Itoa(newest))...)
	})
}

// towards leaves the hub's palette about to turn to a tab.
func (w *world) towards(tab string) func() {
	open := func() { // its title is a session's, if it was left on one
		summon(w.Rig)
		w.Desktop.Key("ctrl+shift+o")
		await.Until(w.b, "the hub to be drawn", func() bool { return w.drawn(hubTitle)() || w.drawn(" - Perch")() })
	}
	return inTurn(open, w.press("ctrl+shift+p"), w.write("Go to "+tab), func() { awaitStill(w.b, w.Desktop.Focused()) })
}

// hasRows reports whether the hub has more than one card at its left.
func (w *world) hasRows() bool {
	corner := firstCardIn(w.Desktop.Window(hubTitle), 0).Add(image.Pt(10, 65))
	return ink.in(w.Desktop.Capture(image.Rectangle{Min: corner, Max: corner.Add(image.Pt(150, 60))}))
}

func (w *world) hasAddedLines() bool {
	bounds := w.Desktop.Focused().Bounds()
	return addedRow.in(w.Desktop.Capture(image.Rect(bounds.Max.X-60, bounds.Min.Y+200, bounds.Max.X-40, bounds.Min.Y+240)))
}

func (w *world) atBoard() func() {
	return inTurn(w.towards("Board"), w.press("Return"), func() { awaitStill(w.b, w.Desktop.Focused()) })
}

func (w *world) cardFeatures() []feature {
	key, task := w.hand.key, func(args ...string) func() { return w.command(inOrchard(append([]string{"task"}, args...)...)...) }
	putBack := task("move", "c0", "todo")
	move := w.redraws(90, inTurn(w.atBoard(), w.press("Home")), key("ctrl+shift+Right"))
	move.after = putBack
	return []feature{
		{name: "List the cards", command: step{act: task("ls")}, window: step{before: w.towards("Board"), act: key("Return"), done: w.hasRows}},
		{name: "Read a card", command: step{act: task("show", "c0")}, window: w.redraws(300, inTurn(w.atBoard(), w.press("Home")), key("Return"))},
		{name: "File a card", command: step{act: task("new", "Graft")}, window: step{
			before: inTurn(w.open("ctrl+shift+i", "Quick add"), w.write("Graft")), act: key("Return"),
			done: func() bool { _, open := w.Desktop.Find("Quick add"); return !open }}},
		{name: "Move a card", command: step{act: task("move", "c0", "doing"), after: putBack}, window: move},
		{name: "Start a card", command: step{act: task("start", "c0"), after: inTurn(w.closeNewest, putBack)}, window: step{
			before: inTurn(w.atBoard(), w.press("Home")), act: key("p"), after: inTurn(w.closeNewest, putBack),
			done: func() bool {
				list := w.List()
				return len(list) == 2 && list[1].State == rig.Starting && list[1].PID != 0
			}}},
	}
}

func (w *world) hostedFeatures(pull string) []feature {
	key, run := w.hand.key, func(args ...string) func() { return w.command(inOrchard(args...)...) }
	return []feature{
		{name: "A session's changes", command: step{act: w.onSubject("diff")},
			window: step{before: w.chooseSubject, act: key("ctrl+shift+l"), done: w.hasAddedLines}},
		{name: "List the pull requests", command: step{act: run("pr", "ls")},
			window: step{before: w.towards("Pull requests"), act: key("Return"), done: w.hasRows}},
		{name: "A pull request's diff; in the window, with the list", command: step{act: run("pr", "diff", pull)},
			window: step{before: w.towards("Pull requests"), act: key("Return"), done: w.hasAddedLines}},
		{name: "Start a pull request, in a new worktree", command: step{act: run("pr", "start", pull), after: w.closeNewest, once: true}},
		{name: "Merge", command: step{act: run("pr", "merge", pull), once: true}},
		{name: "List the issues", command: step{act: run("issue", "ls")},
			window: step{before: inTurn(run("board", "source", "github"), w.towards("Board")), act: key("Return"), done: w.hasRows}},
		{name: "File an issue", command: step{act: run("issue", "new", "Graft")}},
		{name: "Start an issue, in a new worktree", command: step{act: run("issue", "start", "1"), after: w.closeNewest, once: true}},
		{name: "Start an issue, to its tile",
			command: w.newTile(nil, func() { go func() { _, _ = w.Try("", inOrchard("issue", "start", "1")...) }() }), // the tile shows how it went
			window:  w.newTile(inTurn(w.atBoard(), func() { await.Until(w.b, "the issues", w.hasRows) }, w.press("Home")), key("p"))},
	}
}

// newTile is done when the sidebar has a second tile.
func (w *world) newTile(before, act func()) step {
	const grey shade = 0x79828E
	var bottom int
	tiles := func() int { return desktop.Locate(stateBars(w.Rig), grey.rgba()).Max.Y }
	return step{
		before: inTurn(before, func() { awaitStill(w.b, w.Desktop.Window(sidebarTitle)); bottom = tiles() }),
		act:    act, done: func() bool { return tiles() > bottom },
		after: func() {
			await.Until(w.b, "its agent to start", func() bool { return w.List()[1].PID != 0 })
			w.closeNewest()
		},
	}
}
