//go:build e2e

package e2e

import (
	"image"
	"strconv"
	"strings"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

const (
	reviewTitle = "Perch review"
	// steady is how long a deciding button must stand still before it works.
	steady = 400 * time.Millisecond

	// The fills of the usual choice, and of other buttons and options.
	primary         = ink
	secondary shade = 0x2A3038
)

// firstPlate finds the first solid patch of a shade that is large enough to be a button.
func firstPlate(picture *image.RGBA, s shade) (corner image.Point, found bool) {
	const width, height = 30, 4
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y++ {
		for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x++ {
			solid := true
			for i := 0; solid && i < width*height; i++ {
				solid = desktop.Alike(picture.RGBAAt(x+i%width, y+i/width), s.rgba())
			}
			if solid {
				return image.Pt(x, y), true
			}
		}
	}
	return image.Point{}, false
}

// awaitButton returns a point on a window's first button of that fill, once it has stood still for long enough to work.
func awaitButton(t testing.TB, r *rig.Rig, title string, fill shade) image.Point {
	t.Helper()
	var last image.Point
	var since time.Time
	window := r.Desktop.Window(title)
	return await.Value(t, "a button to stand still", func() (image.Point, bool) {
		corner, found := firstPlate(window.Capture(), fill)
		if !found || corner != last {
			last, since = corner, time.Now()
		}
		return corner.Add(image.Pt(15, 10)), time.Since(since) > steady
	})
}

// awaitAnother is awaitButton for the sidebar's usual choice, once that has left a place.
func awaitAnother(t *testing.T, r *rig.Rig, was image.Point) image.Point {
	t.Helper()
	return await.Value(t, "the buttons to change", func() (image.Point, bool) {
		at := awaitButton(t, r, sidebarTitle, primary)
		return at, at != was
	})
}

// summon gives the sidebar the keyboard, as starting Perch a second time does.
func summon(r *rig.Rig) {
	r.Desktop.Window(sidebarTitle)
	r.Perch()
	r.Desktop.AwaitFocus(sidebarTitle)
}

func TestAllowOnTheTileRunsTheCommandAndLeavesTheFocusAlone(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s, editor := r.Claude("orchard"), openEditor(r)
	gate := askPermission(r, s)

	r.Desktop.Click(awaitButton(t, r, sidebarTitle, primary))
	gate.AwaitReached()
	awaitTile(t, r, green)
	if focused := r.Desktop.Focused(); focused != editor {
		t.Errorf("%v took the focus", focused)
	}
	gate.Open()
	s.AwaitText(harvested)
}

func TestDenyByKeyboardTellsClaudeWhy(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	gate := askPermission(r, s)

	summon(r)
	allow := awaitButton(t, r, sidebarTitle, primary)
	r.Desktop.Key("Left", "Return")
	awaitAnother(t, r, allow)
	r.Desktop.Type("not before noon")
	r.Desktop.Key("Return")
	s.AwaitText("not before noon")
	s.AwaitText(harvested)
	if gate.Reached() {
		t.Error("the command ran")
	}
}

func TestAQuestionIsAnsweredOnTheTile(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	r.API.On(harvest, mockapi.Ask("Which fruit?", "Quinces", "Pears"), mockapi.Say(harvested))
	s.Submit(harvest)
	s.Await(rig.NeedsInput)

	r.Desktop.Click(awaitButton(t, r, sidebarTitle, secondary))
	s.AwaitText(harvested)
	if screen := s.Screen(); !strings.Contains(screen, "→ Quinces") {
		t.Errorf("the answer is not on the screen:\n%s", screen)
	}
}

func TestALongCommandIsAllowedOnlyInTheReview(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	openEditor(r)
	gate := s.Gate("press-cider")
	r.API.On(harvest, mockapi.Bash(gate.Command+strings.Repeat(" golden_russet", 60)), mockapi.Say(harvested))
	s.Submit(harvest)

	r.Desktop.Click(awaitButton(t, r, sidebarTitle, primary))
	review := r.Desktop.AwaitFocus(reviewTitle)
	allow := awaitButton(t, r, reviewTitle, primary)
	if gate.Reached() {
		t.Fatal("the tile's button allowed it")
	}
	r.Desktop.Click(allow)
	gate.AwaitReached()
	await.Until(t, "the review to go", func() bool { return !review.Visible() })
	r.Desktop.AwaitFocus(editorTitle)
}

func TestAClickOnAButtonThatHasJustAppearedDoesNothing(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	gate := askPermission(r, s)

	// Always… is to the right of Allow. It leads to Always allow, with Back to the right of that.
	allow := awaitButton(t, r, sidebarTitle, primary)
	always := allow.Add(image.Pt(80, 0))
	r.Desktop.Click(always)
	confirm := awaitAnother(t, r, allow)
	r.Desktop.Click(confirm.Add(image.Pt(110, 0)))
	awaitAnother(t, r, confirm)

	// The menu, which a last click opens, shows that those before it have been dealt with.
	var clicks []string
	for _, click := range []struct {
		at     image.Point
		button desktop.Button
	}{{always, desktop.Left}, {confirm, desktop.Left}, {image.Pt(200, 700), desktop.Right}} {
		clicks = append(clicks, "mousemove", strconv.Itoa(click.at.X), strconv.Itoa(click.at.Y), "click", "--delay", "20", strconv.Itoa(int(click.button)))
	}
	start := time.Now()
	r.Desktop.Run("xdotool", clicks...)
	r.Desktop.AwaitFocus(menuTitle)
	hasty := time.Since(start) < steady
	r.Desktop.Key("Escape")
	if await.Within(lull, gate.Reached) {
		if hasty { // else a busy machine held the second click back until it was in time
			t.Error("a hasty click allowed the command")
		}
		return
	}
	r.Desktop.Click(awaitAnother(t, r, allow))
	gate.AwaitReached()
}

func TestAReplyWaitsOnTheTileUntilTheTurnEnds(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	finish := startStreaming(r, s)
	r.API.On(harvest, mockapi.Say(harvested))

	awaitTile(t, r, green)
	summon(r)
	r.Desktop.Key("ctrl+shift+r")
	r.Desktop.Type(harvest)
	r.Desktop.Key("Return")
	awaitButton(t, r, sidebarTitle, secondary) // Cancel
	if s.Shows(harvest) {
		t.Error("the reply was typed in the middle of a turn")
	}
	finish()
	s.AwaitText(harvested)
	await.Until(t, "the queue to go", func() bool {
		_, found := firstPlate(r.Desktop.Window(sidebarTitle).Capture(), secondary)
		return !found
	})
}
