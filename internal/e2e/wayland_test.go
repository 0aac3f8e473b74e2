//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

var everyDesktop = flag.Bool("every-desktop", false, "do the main job on KWin and sway too, and on two monitors at a scale of two")

const idleGrey shade = 0x79828E

// TestTheMainJobOnWayland leaves a picture of each step in .build/desktops.
func TestTheMainJobOnWayland(t *testing.T) {
	t.Parallel()
	desktops := []desktop.Options{{Compositor: desktop.GNOME, Size: image.Pt(1280, 800), Scale: 1, Monitors: 1}}
	if *everyDesktop {
		desktops = nil
		for _, c := range []desktop.Compositor{desktop.GNOME, desktop.KWin, desktop.Sway} {
			desktops = append(desktops,
				desktop.Options{Compositor: c, Size: image.Pt(1280, 800), Scale: 1, Monitors: 1},
				desktop.Options{Compositor: c, Size: image.Pt(2048, 1280), Scale: 2, Monitors: 2})
		}
	}
	for _, options := range desktops {
		t.Run(fmt.Sprintf("%s-%dx", options.Compositor, options.Scale), func(t *testing.T) {
			t.Parallel()
			r := rig.Start(t, rig.Options{Desktop: &options})
			job := waylandJob{t: t, r: r, d: r.Desktop, options: options, unit: options.Scale / r.Desktop.Zoom()}
			job.start()
			job.openTheMenuOfTheFocusedSidebar()
			job.openTheLowerTile()
			job.allowOnTheUpperTile()
			job.hover()
			job.renameByTheMenu()
			if options.Compositor == desktop.GNOME {
				job.openTheMenuOnABusyShell()
			}
			job.goToTheTerminal()
			if *everyDesktop {
				job.dockAtTheFarEdge()
				job.readTheSettings()
			}
		})
	}
}

type waylandJob struct {
	t       *testing.T
	r       *rig.Rig
	d       *desktop.Desktop
	options desktop.Options
	// unit is how many pixels Perch should make of each of its own.
	unit int

	sidebar         desktop.Window
	editor          desktop.Editor
	orchard, cellar rig.Session
}

func (j *waylandJob) start() {
	j.sidebar = j.d.Window(sidebarTitle)
	j.awaitDocked("the sidebar to lie along the left edge, clear of the panel", func(b image.Rectangle) bool {
		return b.Min.X == 0 && b.Dy() < j.d.Screen().Dy()
	})
	j.orchard, j.cellar = j.r.Claude("orchard"), j.r.Exec("cellar", "cat")
	if advice := j.r.Perch("doctor"); !strings.Contains(advice, rig.Binary()+" hotkey focus") {
		j.t.Errorf("doctor gives no command to bind:\n%s", advice)
	}
}

// awaitDocked also waits for the sidebar to have its width, and for nothing to cover either end of it.
func (j *waylandJob) awaitDocked(what string, holds func(image.Rectangle) bool) {
	j.t.Helper()
	await.Value(j.t, what, func() (image.Rectangle, bool) {
		b, inset := j.sidebar.Bounds(), image.Pt(4, 4).Mul(j.unit)
		return b, holds(b) && b.Dx() == 300*j.unit && b.Dy() > j.d.Screen().Dy()*4/5 &&
			desktop.Alike(j.d.Pixel(b.Min.Add(inset)), ground.rgba()) && desktop.Alike(j.d.Pixel(b.Max.Sub(inset)), ground.rgba())
	})
}

// tile returns a point on the lowest tile in a state.
func (j *waylandJob) tile(state shade) image.Point {
	j.t.Helper()
	return await.Value(j.t, "a tile to change colour", func() (image.Point, bool) {
		b := j.sidebar.Bounds()
		bar := desktop.Locate(j.d.Capture(image.Rect(4*j.unit, 50*j.unit, 14*j.unit, b.Dy()).Add(b.Min)), state.rgba())
		return bar.Max.Add(image.Pt(100, -10).Mul(j.unit)), !bar.Empty()
	})
}

// leave takes the pointer in one jump to the desktop's own panel, where XWayland does not see it.
func (j *waylandJob) leave() {
	panel := image.Pt(j.d.Screen().Dx()/j.options.Monitors/2, 4)
	if j.sidebar.Bounds().Min.Y == 0 {
		panel.Y = j.d.Screen().Max.Y - 2
	}
	j.d.Move(panel)
}

// openTheMenuOfTheFocusedSidebar is for GNOME, which puts a window that declines the focus under the one that has it.
func (j *waylandJob) openTheMenuOfTheFocusedSidebar() {
	tile := j.tile(idleGrey)
	j.d.Move(tile) // in sway, a move to another monitor would take the keyboard along
	j.r.Perch("hotkey", "focus")
	j.awaitOutline(true)
	j.d.ClickButton(desktop.Right, tile)
	menu := j.d.Window(menuTitle)
	j.awaitOutline(false)
	j.awaitOnTop(menu)
	j.d.Key("Escape")
	j.awaitOutline(true)
	j.d.Key("Escape")
	j.awaitOutline(false)
}

// awaitOutline waits for the sidebar to show that it has the keyboard, or that it has not.
func (j *waylandJob) awaitOutline(has bool) {
	j.t.Helper()
	await.Until(j.t, "the sidebar's outline to change", func() bool {
		b := j.sidebar.Bounds()
		const brighterThanALine = 0x50 // it is blurred where the compositor enlarges it
		outlined := j.d.Pixel(image.Pt(b.Min.X, b.Max.Y-20)).R > brighterThanALine
		return outlined == has
	})
}

func (j *waylandJob) openTheLowerTile() {
	j.d.Click(j.tile(idleGrey))
	hub := j.d.AwaitFocus(j.cellar.WindowTitle())
	await.Value(j.t, "the hub to lie beside the sidebar", func() (image.Rectangle, bool) {
		return hub.Bounds(), !hub.Bounds().Overlaps(j.sidebar.Bounds())
	})
	j.editor = j.d.OpenEditor()
	j.d.Move(image.Pt(j.sidebar.Bounds().Max.X-2, j.tile(idleGrey).Y))
	j.leave()
}

// allowOnTheUpperTile needs a tile to open above where the pointer was last seen.
func (j *waylandJob) allowOnTheUpperTile() {
	gate := askPermission(j.r, j.orchard)
	j.awaitBanner(true) // first, as it goes after four seconds
	allow, pill := awaitButton(j.t, j.r, sidebarTitle, primary), j.d.Window(pillTitle)
	await.Value(j.t, "the pill to show whole", func() (image.Rectangle, bool) {
		j.leave() // GNOME keeps a banner over the pill for as long as the user seems to be away
		b := pill.Bounds()
		drawn := desktop.Locate(pill.Capture(), amber.rgba())
		return drawn, b.Dy() == 34*j.unit && b.Inset(1).In(drawn)
	})
	j.awaitTray(amber)
	j.d.AwaitNotice(gate.Command)
	j.keepPicture("waiting")

	j.d.Click(allow)
	gate.AwaitReached()
	j.awaitTray(green)
	j.typeInTheEditor("a")
	j.awaitBanner(false)
	gate.Open()
	j.d.AwaitNotice(harvested)
	j.awaitBanner(true)
	j.keepPicture("finished")
}

// awaitBanner looks for Perch's icon where GNOME shows a notification.
func (j *waylandJob) awaitBanner(shown bool) {
	j.t.Helper()
	if j.options.Compositor == desktop.GNOME {
		b := j.sidebar.Bounds()
		area := image.Rect(b.Max.X, b.Min.Y, b.Max.X+400*j.unit, b.Min.Y+80*j.unit)
		await.Until(j.t, "a banner to come or go", func() bool { return amber.in(j.d.Capture(area)) == shown })
	}
}

// awaitTray looks at what the panel draws.
func (j *waylandJob) awaitTray(state shade) {
	j.t.Helper()
	panel, sidebar := j.d.Screen(), j.sidebar.Bounds()
	if sidebar.Min.Y > 0 {
		panel.Max.Y = sidebar.Min.Y
	} else {
		panel.Min.Y = sidebar.Max.Y
	}
	await.Until(j.t, "the tray icon to change colour", func() bool { return state.in(j.d.Capture(panel)) })
}

func (j *waylandJob) typeInTheEditor(text string) {
	j.t.Helper()
	await.Until(j.t, "the editor to have the keyboard", j.editor.Focused)
	j.d.Type(text)
	await.Until(j.t, "the editor to get the keys", func() bool { return strings.HasSuffix(j.editor.Typed(), text) })
}

func (j *waylandJob) hover() {
	j.d.Move(j.tile(blue))
	card := j.d.Window(cardTitle)
	j.awaitOnTop(card)
	j.keepPicture("card")
	j.leave()
	await.Until(j.t, "the card to go", func() bool { return !card.Visible() })
}

// awaitOnTop waits until a popup's background shows near two opposite corners.
func (j *waylandJob) awaitOnTop(popup desktop.Window) {
	const background shade = 0x1A1E24
	j.t.Helper()
	await.Until(j.t, popup.String()+" to be in front", func() bool {
		b, inset := popup.Bounds(), image.Pt(3, 12).Mul(j.unit)
		bottomLeft, topRight := image.Pt(b.Min.X+inset.X, b.Max.Y-inset.Y), image.Pt(b.Max.X-inset.X, b.Min.Y+inset.Y)
		return desktop.Alike(j.d.Pixel(bottomLeft), background.rgba()) && desktop.Alike(j.d.Pixel(topRight), background.rgba())
	})
}

func (j *waylandJob) renameByTheMenu() {
	open := func() desktop.Window {
		j.d.ClickButton(desktop.Right, j.tile(blue))
		menu := j.d.Window(menuTitle)
		j.awaitOnTop(menu)
		await.Until(j.t, "the menu to take the keyboard", func() bool { return !j.editor.Focused() })
		return menu
	}
	menu := open()
	j.keepPicture("menu")
	j.d.Key("Escape")
	await.Until(j.t, "the menu to close", func() bool { return !menu.Visible() })
	j.typeInTheEditor("b")

	open()
	j.d.Key("Home", "Down", "Return") // not Down twice: a busy XWayland gives both one time, and glfw drops the second
	await.Until(j.t, "the menu to close", func() bool { return !menu.Visible() })
	j.awaitOutline(true)
	j.d.Type("Cider press")
	j.d.Key("Return")
	j.orchard.AwaitInfo("the new name", func(info rig.Info) bool { return info.Name == "Cider press" })
	j.orchard.Name = "Cider press"
	j.typeInTheEditor("c")
	j.awaitOutline(false)
}

// openTheMenuOnABusyShell has the shell learn of the menu and of its wish for the keyboard together.
func (j *waylandJob) openTheMenuOnABusyShell() {
	j.d.Move(j.tile(idleGrey))
	thaw := j.d.FreezeShell()
	j.d.Run("xdotool", "click", "3") // straight to XWayland
	time.Sleep(lull)                 // no window can be seen to appear meanwhile
	thaw()
	menu := j.d.Window(menuTitle)
	await.Until(j.t, "the menu to take the keyboard", func() bool { return !j.editor.Focused() })
	j.awaitOnTop(menu)
	j.d.Key("Escape")
	j.typeInTheEditor("d")
}

func (j *waylandJob) goToTheTerminal() {
	gate := j.orchard.Gate("bottle-cider")
	j.r.API.On("bottle it", mockapi.Bash(gate.Command))
	j.orchard.Submit("bottle it")
	j.orchard.Await(rig.NeedsPermission)
	j.r.Perch("hotkey", "focus")
	j.d.AwaitFocus(j.orchard.WindowTitle())
	j.orchard.AnswerBy(proceed, func() { j.d.Key("Return") })
	gate.AwaitReached()

	// The menu again, now that an X11 window has the keyboard.
	j.d.ClickButton(desktop.Right, j.tile(green))
	j.awaitOnTop(j.d.Window(menuTitle))
	j.keepPicture("terminal")
	j.d.Key("Escape")
	j.d.AwaitFocus(j.orchard.WindowTitle())
}

func (j *waylandJob) dockAtTheFarEdge() {
	screen := j.d.Screen()
	if j.options.Compositor == desktop.Sway { // which ends a drag once the pointer outruns the sidebar
		j.r.WriteFile("perch/settings.json", fmt.Sprintf(`{"sidebar": {"dock": "right", "x": %d}}`, screen.Max.X-1))
	} else {
		j.d.Drag(j.sidebar.Bounds().Min.Add(image.Pt(120, 20).Mul(j.unit)), image.Pt(screen.Max.X-20, screen.Max.Y/2))
	}
	j.awaitDocked("the sidebar to dock on the last monitor", func(b image.Rectangle) bool { return b.Max.X == screen.Max.X })
	// By keyboard, as nested KWin misplaces the pointer on a second monitor that is scaled.
	j.r.Perch("hotkey", "focus")
	j.awaitOutline(true)
	j.d.Key("F10")
	j.awaitOutline(false)
	j.awaitOnTop(j.d.Window(menuTitle))
	j.keepPicture("right")
	j.d.Key("Escape")
	j.awaitOutline(true)
}

// readTheSettings is for its picture, which has the command to bind.
func (j *waylandJob) readTheSettings() {
	j.d.Key("ctrl+shift+comma")
	settings := j.d.AwaitFocus("Perch settings")
	await.Until(j.t, "the settings to float", func() bool { return settings.Bounds().Dx() == 600*j.unit })
	await.Until(j.t, "the settings to be drawn", func() bool { return muted.in(settings.Capture()) })
	awaitStill(j.t, settings)
	j.keepPicture("settings")
}

func (j *waylandJob) keepPicture(step string) {
	dir := filepath.Join(filepath.Dir(rig.Tools()), ".build", "desktops")
	await.Must(j.t, os.MkdirAll(dir, 0o755))
	j.d.Screenshot(filepath.Join(dir, filepath.Base(j.t.Name())+"-"+step+".png"))
}
