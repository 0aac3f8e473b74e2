package sidebar

import (
	"image"
	"slices"
	"strconv"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/internal/feature/workspace"
	"perch/internal/tool/gh"
	"perch/sessions/status"
	"perch/ui/kit"
	"perch/ui/present"
)

func orchard() workspace.Workspace {
	return workspace.Workspace{ID: "o", Name: "Orchard", Account: gh.Account{Login: "ada"}}
}

func lantern() workspace.Workspace { return workspace.Workspace{ID: "l", Name: "Lantern"} }

// inTurn deals the sessions out to the workspaces, and then one to none, over and over.
func inTurn(list ...workspace.Workspace) present.Workspaces {
	return present.Workspaces{List: list, Of: func(session string) (workspace.Workspace, bool) {
		n, _ := strconv.Atoi(session[1:])
		n %= len(list) + 1
		if n < len(list) {
			return list[n], true
		}
		return workspace.Workspace{}, false
	}}
}

// grouped has s0 and s3 in the orchard, s1 and s4 in the lantern, and s2 and s5 outside.
func grouped(t *testing.T) *rig {
	r := newRig(t, docked(), some(6, status.Idle)...)
	r.SetWorkspaces(inTurn(orchard(), lantern()))
	return r
}

func (r *rig) collapseOrchard(on bool) {
	w := orchard()
	w.Collapsed = on
	r.SetWorkspaces(inTurn(w, lantern()))
}

func (r *rig) pointAt(at image.Point) {
	r.pointer = at
	r.main.events.Pointer(true)
}

func TestTilesAreGroupedAndThoseOutsideComeLast(t *testing.T) {
	r := grouped(t)
	r.want("tiles", r.inView(), "s0", "s3", "s1", "s4", "s2", "s5")
	for _, text := range []string{"ORCHARD", " · ada", "LANTERN", "OTHER FOLDERS"} {
		r.wantText(r.main, text)
	}
	r.tapAt(150, headerHeight+10)
	r.tapAt(280, headerHeight+10)
	r.tapAt(196, 20)
	r.tapAt(224, 20)
	r.want("commands", r.asked.log, "collapse o true", "new in o", "palette", "hub")
}

func TestACollapsedGroupStillShowsWhoWaits(t *testing.T) {
	r := grouped(t)
	r.pointAt(image.Pt(150, screen().Min.Y+headerHeight+10))
	r.collapseOrchard(true)
	r.want("collapsed under the pointer", r.inView(), "s1", "s4", "s2", "s5")

	list := slices.Clone(r.sessions)
	list[3].Status.State = status.NeedsInput
	r.SetSessions(list)
	r.want("with one waiting", r.inView(), "s3", "s1", "s4", "s2", "s5")
	r.settled(3)
	r.tapAt(150, headerHeight+50)
	r.want("commands once it is answered", r.asked.log, "open s3")

	r.collapseOrchard(false)
	r.want("expanded", r.inView(), "s0", "s3", "s1", "s4", "s2", "s5")
}

func TestANewTileDoesNotPushTheOneUnderThePointer(t *testing.T) {
	r := grouped(t)
	before := r.bounds(r.list.tiles["s1"])
	r.pointAt(before.Min.Add(image.Pt(20, 20)))
	r.SetSessions(some(8, status.Idle))
	r.want("with the pointer inside", r.inView(), "s0", "s3", "s1", "s4", "s7", "s2", "s5")
	if now := r.bounds(r.list.tiles["s1"]); now != before {
		t.Errorf("it moved from %v to %v", before, now)
	}
	r.main.events.Pointer(false)
	r.pass(leaveGrace)
	r.want("once it has left", r.inView(), "s0", "s3", "s6", "s1", "s4", "s7", "s2", "s5")
}

func TestATileMovesOnlyWithinItsGroup(t *testing.T) {
	r := grouped(t)
	tile := r.list.tiles["s1"]
	tile.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{AbsolutePosition: fyne.NewPos(150, 800)}, Dragged: fyne.NewDelta(0, 570)})
	tile.DragEnd()
	r.moveByOne("s3", -1)
	r.moveByOne("s3", -1)
	r.want("tiles", r.inView(), "s3", "s0", "s4", "s1", "s2", "s5")
	r.want("commands", r.asked.log, "move s1 4", "move s3 0", "move s3 0")
}

func TestKeysWorkAHeading(t *testing.T) {
	r := grouped(t)
	r.Focus()
	r.press(fyne.KeyHome, fyne.KeyRight, fyne.KeyLeft, fyne.KeyF2, desktop.KeyMenu)
	r.pick("Remove workspace…")
	r.press(fyne.KeyDown, fyne.KeyDown, fyne.KeyDown, fyne.KeyDown)
	r.main.window.Canvas().(fyne.Shortcutable).TypedShortcut(kit.Chord(fyne.KeyN))
	r.press(fyne.KeyReturn, fyne.KeyDown, fyne.KeyDown, fyne.KeyDelete)
	r.want("commands", r.asked.log, "collapse o true", "edit o", "remove o", "new in l", "open s1")
}

func TestTwelveTilesFitUnderThreeHeadings(t *testing.T) {
	list := some(12, status.Finished)
	r := newRig(t, docked(), list...)
	r.SetStats(factsOf(list, "main"))
	r.SetWorkspaces(inTurn(orchard(), lantern()))
	if len(r.inView()) != 12 {
		t.Errorf("only %q fit", r.inView())
	}
}

func TestEmptyWorkspacesShowAboveTheWelcome(t *testing.T) {
	r := grouped(t)
	r.SetSessions(nil)
	r.wantText(r.main, "LANTERN")
	r.main.tap("New session")
	r.tapAt(280, headerHeight+40)
	r.want("commands", r.asked.log, "new", "new in l")
}
