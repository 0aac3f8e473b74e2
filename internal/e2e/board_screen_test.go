//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

const damagedCard = "---\ntitle: never closed\n"

func writeCard(r *rig.Rig, name, text string) {
	r.WriteFile("projects/orchard/.perch/tasks/"+name+".md", text)
}

func runInPalette(r *rig.Rig, command string) {
	r.Desktop.Key("ctrl+shift+p")
	r.Desktop.Type(command)
	r.Desktop.Key("Return")
}

func awaitCards(t *testing.T, r *rig.Rig, want string) {
	t.Helper()
	await.Value(t, "the cards to be "+want, func() (string, bool) {
		var cards []string
		for _, c := range listCards(t, r) {
			cards = append(cards, c.Title+":"+c.Kind+":"+c.Step)
		}
		got := strings.Join(cards, ", ")
		return got, got == want
	})
}

// awaitBarIn waits for the state bar of the first card in one of three columns to have a shade, or to lack it.
func awaitBarIn(t *testing.T, r *rig.Rig, column int, s shade, present bool) {
	t.Helper()
	await.Until(t, fmt.Sprintf("column %d to change colour", column), func() bool {
		corner := firstCardIn(r.Desktop.Window(hubTitle), column)
		return s.in(r.Desktop.Capture(image.Rectangle{Min: corner, Max: corner.Add(image.Pt(6, 50))})) == present
	})
}

func firstCardIn(hub desktop.Window, column int) image.Point {
	return hub.Bounds().Min.Add(image.Pt(10+column*((hub.Bounds().Dx()-10)/3), 82))
}

func TestBoardShowsOutsideEditsAndMovesAndPlaysACard(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	d := r.Desktop
	r.Perch("workspace", "add", r.Project("orchard"))
	hub := openHub(t, r)
	runInPalette(r, "Go to Board")
	writeCard(r, "pears", damagedCard)
	awaitBarIn(t, r, 0, red, true)
	writeCard(r, "pears", "---\ntitle: Prune the pears\n---\n")
	awaitBarIn(t, r, 0, red, false)

	grip := image.Pt(100, 25)
	d.Drag(firstCardIn(hub, 0).Add(grip), firstCardIn(hub, 2).Add(grip.Mul(3)))
	awaitCards(t, r, "Prune the pears:task:done")
	d.Key("ctrl+shift+Left", "ctrl+shift+Left")
	awaitCards(t, r, "Prune the pears:task:todo")

	d.Key("e")
	d.AwaitFocus("Edit card")
	d.Key("Tab", "Right") // the next kind
	d.Type("\t\tMind the wasps")
	d.Key("ctrl+shift+s")
	d.AwaitFocus(hubTitle)
	r.API.On("Mind the wasps", mockapi.Bash("touch pruned"))
	d.Key("p")
	awaitBarIn(t, r, 1, amber, true)
	awaitCards(t, r, "Prune the pears:bug:doing")
	d.Key("p")
	d.AwaitFocus("Prune the pears - Perch")
	if list := r.List(); len(list) != 1 {
		t.Errorf("the sessions are %+v, want one", list)
	}
}

func TestQuickAddFilesACardFromATerminalAndFromAnotherProgram(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	d := r.Desktop
	r.Perch("workspace", "add", r.Project("cellar"))
	r.Perch("workspace", "add", r.Project("orchard"))
	s := r.Exec("orchard", "cat")
	r.Perch("focus", s.ID)
	d.AwaitFocus(s.WindowTitle())
	d.Key("ctrl+shift+i")
	d.AwaitFocus("Quick add")
	d.Type("Prune")
	d.Key("Return")
	awaitCards(t, r, "Prune:task:todo")

	d.AwaitFocus(s.WindowTitle())
	openEditor(r)
	d.Key("ctrl+alt+super+i")
	d.AwaitFocus("Quick add")
	d.Type("Graft")
	d.Key("Return")
	awaitCards(t, r, "Prune:task:todo, Graft:task:todo")
	d.AwaitFocus(editorTitle)
	d.Key(hotkey)
	d.AwaitFocus(sidebarTitle)
}

// From the key that turns a new hub to the Board tab, to its first card being in the frame buffer.
func BenchmarkOpenABoardOf5000Cards(b *testing.B) {
	r := rig.Start(b, fullDesktop())
	d := r.Desktop
	r.Perch("workspace", "add", r.Project("orchard"))
	writeCard(r, "0", damagedCard) // it comes first, and has a colour
	for i := 1; i < 5000; i++ {
		writeCard(r, fmt.Sprint(i), fmt.Sprintf("---\nid: c%d\ntitle: Export %[1]d ignores the time zone\nkind: bug\nstatus: %s\ncreated: 2026-03-01T09:00:00Z\n---\n%s",
			i, []string{"todo", "doing", "done"}[i%3], strings.Repeat("The nightly export uses the server's clock. ", 20)))
	}
	var ts timings
	for b.Loop() {
		hub := openHub(b, r)
		d.Key("ctrl+shift+p")
		d.Type("Go to Board")
		awaitStill(b, hub)
		bar := firstCardIn(hub, 0).Add(image.Pt(2, 25))
		ts.measure(b, func() { d.Key("Return") }, func() bool { return desktop.Alike(d.Pixel(bar), red.rgba()) })
		d.Key("ctrl+shift+w")
		await.Until(b, "the hub to close", func() bool {
			_, found := d.Find(hubTitle)
			return !found
		})
	}
	ts.report(b)
}

// awaitStill waits for a window to have drawn all that it was asked to.
func awaitStill(t testing.TB, w desktop.Window) {
	await.Until(t, "the window to be still", func() bool {
		before := w.Capture().Pix
		return !await.Within(300*time.Millisecond, func() bool { return !bytes.Equal(before, w.Capture().Pix) })
	})
}
