package sidebar

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"perch/sessions/status"
	"perch/ui/decide"
	"perch/ui/kit"
	"perch/ui/palette"
)

func (r *rig) wantBeacons(above, below string) {
	r.t.Helper()
	var got []string
	for _, b := range []*waitingTag{r.list.above, r.list.below} {
		got = append(got, "")
		if b.Visible() {
			got[len(got)-1] = b.String()
		}
	}
	r.want("the beacons", got, above, below)
}

func (r *rig) tapBeacon(b *waitingTag) {
	r.tapAt(b.Position().X+tagHeight/2, b.Position().Y+tagHeight/2)
}

func (r *rig) wantInView(name string) {
	r.t.Helper()
	if !slices.Contains(r.inView(), name) {
		r.t.Errorf("%s is not among %q", name, r.inView())
	}
}

func TestBeaconsCountTheWaitingTilesOutOfSightAndLeadToTheNearest(t *testing.T) {
	r := newRig(t, docked(), some(60, status.Working)...)
	r.ask(0, "a", command("make"))
	r.wantBeacons("", "")
	r.ask(59, "c", command("make"))
	r.ask(30, "b", command("make"))
	r.wantBeacons("", "2 need you")

	r.tapBeacon(r.list.below)
	r.wantInView("s30")
	r.wantBeacons("1 needs you", "1 needs you")
	if bottom, beacon := r.bounds(r.list.tiles["s30"]).Max.Y-r.main.frame.Min.Y, r.list.below.Position().Y; float32(bottom) > beacon {
		t.Errorf("the tile reaches down to %d, under a beacon at %v", bottom, beacon)
	}
	r.tapBeacon(r.list.below)
	r.wantBeacons("2 need you", "")
	r.tapBeacon(r.list.above)
	r.wantInView("s30")

	r.settled(0)
	r.settled(59)
	r.wantBeacons("", "")
	r.want("commands", r.asked.log)
}

func TestTheListFollowsTheSessionThatIsShownButNotUnderThePointer(t *testing.T) {
	r := newRig(t, docked(), some(60, status.Working)...)
	r.SetSelected("s59")
	r.wantInView("s59")
	r.list.reveal("s30")
	r.SetSelected("")
	r.SetSelected("s59")
	r.wantInView("s30")
	r.hasPointer = true
	r.SetSelected("s0")
	r.wantInView("s30")
}

func TestARequestThatABeaconCoversIsUncoveredBeforeItIsAllowed(t *testing.T) {
	r := newRig(t, docked(), some(60, status.Working)...)
	r.ask(30, "b", command("make"))
	r.list.scrollTo(r.list.top(30), r.list.scroll.Size().Height)
	r.ask(0, "a", command("make"))
	r.list.scroll.ScrollToOffset(fyne.NewPos(0, r.list.top(30)))
	r.list.place()
	allow := r.list.tiles["s30"].drawer.sheet.Controls[0]

	r.pass(decide.ClickDelay)
	allow.Tapped(nil)
	r.want("commands at the first click", r.asked.log)
	r.pass(decide.ClickDelay)
	allow.Tapped(nil)
	r.want("commands at the second", r.asked.log, "s30 b allow")
}

func TestKeysGoRoundTheWaitingTilesAndOpenTheirMenus(t *testing.T) {
	r := newRig(t, docked(), some(60, status.Working)...)
	r.ask(20, "a", command("make"))
	r.ask(50, "b", command("make"))
	r.Focus()
	for _, next := range []string{"s50", "s20", "s50"} {
		r.main.window.Canvas().(fyne.Shortcutable).TypedShortcut(kit.Chord(palette.WaitingKey))
		r.wantInView(next)
	}
	r.press(fyne.KeyM, fyne.KeyEnd, fyne.KeyReturn)
	r.press(fyne.KeyM, fyne.KeyEnd, fyne.KeyHome, fyne.KeyReturn)
	r.want("commands", r.asked.log, "close s50", "open s50")
}

func TestARequestNamesItsFolderUnlessTheTileDoes(t *testing.T) {
	list := some(2, status.Working)
	list[0].Dir, list[1].Dir = "/code/lantern", "/code/s1"
	r := newRig(t, docked(), list...)
	r.ask(0, "a", command("make"))
	r.ask(1, "b", command("make"))
	r.wantText(r.main, "in lantern")
	if slices.Contains(r.main.texts(), "in s1") {
		t.Errorf("the name is repeated in %q", r.main.texts())
	}
}
