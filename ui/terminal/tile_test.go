package terminal

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/sessions"
	"perch/sessions/keeper"
	"perch/ui/kit"
)

// bareDeck holds one tile, and has no commands.
type bareDeck struct {
	Deck
	window fyne.Window
}

func (d bareDeck) Canvas() fyne.Canvas { return d.window.Canvas() }
func (bareDeck) Table() kit.Commands   { return nil }
func (bareDeck) Selected(sessions.ID)  {}

// withTile adds the smallest tile on the session "two", whose viewer is then the fixture's.
func withTile(t *testing.T, body func(*fixture, *Tile)) {
	withWindow(t, func(f *fixture) {
		deck := bareDeck{window: test.NewWindow(nil)}
		tile := f.windows.NewTile(deck, "two")
		defer tile.Close()
		deck.window.SetContent(&fyne.Container{Objects: []fyne.CanvasObject{tile}})
		tile.Update(f.sessions.Get()[1], "idle")
		tile.Resize(f.windows.SmallestTile(deck.Canvas()))
		tile.SetInSight(true)
		f.pass(2 * tileInterval)
		body(f, tile)
	})
}

// tileText joins the rows on view with slashes.
func tileText(tile *Tile) string {
	var rows []string
	for _, row := range tile.pane.grid.frame.rows {
		var text []rune
		for _, c := range row {
			text = append(text, max(c.Rune, ' '))
		}
		rows = append(rows, strings.TrimSpace(string(text)))
	}
	return strings.TrimRight(strings.Join(rows, "/"), "/")
}

func TestATileShowsWhatMattersOfATallScreen(t *testing.T) {
	for name, c := range map[string]struct{ output, want string }{
		"a short screen as it is":       {"a\r\n\n\nb", "a///b"},
		"the last lines":                {strings.Repeat("old\r\n", 30) + "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\n8\r\n9", "1/2/3/4/5/6/7/8/9"},
		"a gap closed":                  {"answer\x1b[38Hprompt\x1b[40Hhints\x1b[38H", "answer//prompt//hints"},
		"options under a hidden cursor": {"\x1b[?25l\x1b[20Hproceed?\r\nyes\r\nno\x1b[H", "/proceed?/yes/no"},
		"a long line cut at a word":     {strings.Repeat("apple ", 10) + "\r\n", strings.Repeat("apple ", 7) + "apple…"},
		"a rule cut anywhere":           {strings.Repeat("─", 60) + "\r\n", strings.Repeat("─", minCols)},
		"a cursor far above the end":    {"top\x1b[40Hstatus\x1b[H", "top"},
	} {
		t.Run(name, func(t *testing.T) {
			withTile(t, func(f *fixture, tile *Tile) {
				f.emit(c.output)
				f.pass(2 * tileInterval)
				equal(f, "the tile", tileText(tile), c.want)
			})
		})
	}
}

func TestATileTakesTheSizeOnlyWhileItIsUsed(t *testing.T) {
	withTile(t, func(f *fixture, tile *Tile) {
		f.print("\x1b[?1004h") // focus reports are input too
		tile.TakeKeyboard()
		equal(f, "the sizes asked for by looking", len(f.viewer().sizes), 0)

		typedIn := f.viewer()
		tile.pane.grid.TypedRune('x')
		equal(f, "the sizes asked for by typing", fmt.Sprint(typedIn.sizes), fmt.Sprint([]keeper.Size{{Cols: minCols, Rows: minRows}}))

		tile.Release()
		f.settle()
		if !typedIn.isClosed() || len(f.viewer().sizes) != 0 {
			t.Errorf("after it is left, the old viewer is closed: %v, and the new has asked for %v", typedIn.isClosed(), f.viewer().sizes)
		}
	})
}

func TestATileWithoutTheKeyboardDrawsOnTheBeat(t *testing.T) {
	withTile(t, func(f *fixture, tile *Tile) {
		f.emit("slow")
		equal(f, "the tile before the beat", tileText(tile), "")
		f.pass(tileInterval)
		equal(f, "the tile after it", tileText(tile), "slow")

		tile.TakeKeyboard()
		f.pass(tileInterval)
		f.emit(" quick")
		equal(f, "the tile with the keyboard", tileText(tile), "slow quick")
	})
}

func TestAHiddenTileLetsGoAndReturnsWithItsLastFrame(t *testing.T) {
	withTile(t, func(f *fixture, tile *Tile) {
		f.emit("kept")
		f.pass(2 * tileInterval)
		tile.SetInSight(false)
		f.settle()
		equal(f, "whether it let go", f.viewer().isClosed(), true)
		tile.SetInSight(true)
		equal(f, "the tile", tileText(tile), "kept")
		f.settle()
		equal(f, "whether it is attached again", f.viewer().isClosed(), false)
	})
}

func TestATileIsLookedAtOnlyWithTheKeyboardOfAWindowInFront(t *testing.T) {
	withTile(t, func(f *fixture, tile *Tile) {
		tile.TakeKeyboard()
		f.wantCall("looking one")
		tile.SetInFront(true)
		f.wantCall("looking two")
		tile.deck.Canvas().Unfocus()
		f.wantCall("looking ")
	})
}
