//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func TestEachSessionHasOnlyItsOwnTabsThroughARestartAndACrash(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, rig.Options{})
	apples, pears, bare := b.Exec("apples", "cat"), b.Exec("pears", "cat"), b.Exec("bare", "cat")
	b.open(apples, "gala")
	b.open(pears, "bosc")
	b.open(apples, "fuji", "cox", "gala")
	b.open(pears, "anjou")
	visit := func(s rig.Session, pages ...string) {
		b.turnTo(bare)
		b.awaitWindows(0)
		b.Perch("focus", s.ID)
		b.awaitTabs(s, strings.Join(pages, " "))
		window := b.awaitWindows(1)[0]
		b.Desktop.AwaitFocus(s.WindowTitle())
		b.expectStrip(window, pages...)
	}
	visit(pears, "bosc", "anjou")
	visit(apples, "gala", "fuji", "cox")
	b.Desktop.Key("ctrl+shift+Prior")
	b.awaitTabs(apples, "gala cox fuji")
	b.turnTo(bare)

	browser := b.browser()
	b.Quit()
	b.awaitEnd(browser)
	b.Launch()
	b.Desktop.AwaitFocus(bare.WindowTitle())
	b.awaitTabs(apples, "(gala) (cox) (fuji)")
	visit(apples, "gala", "cox", "fuji")
	b.awaitTabs(pears, "(bosc) (anjou)")
	visit(pears, "bosc", "anjou")
	b.awaitTabs(bare, "")

	b.turnTo(bare)
	await.Must(t, b.browser().Signal(syscall.SIGKILL))
	b.awaitTabs(apples, "(gala) (cox) (fuji)")
	visit(apples, "gala", "cox", "fuji")
}

func TestClosingATabForgetsItAndClosingTheWindowDoesNot(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, rig.Options{})
	s := b.Exec("apples", "bash", "-c", `printf "$0"'\e]8;;%s\e\\link\e]8;;\e\\\e[m' "$1"; cat`, paintMagenta, b.site+"gala")
	terminal := openTerminal(t, b.Rig, s, magenta)
	terminal.Resize(image.Pt(600, 500))
	b.Desktop.Run("xdotool", "windowmove", "--sync", terminal.ID(), "300", "100")
	await.Until(t, "the window to move", func() bool { return terminal.Bounds().Min.Y >= 100 }) // or the click may open a menu
	await.Until(t, "the click to hit the link", func() bool {                                   // the window may still be moving
		link := desktop.Centre(awaitShade(t, terminal, magenta))
		b.Desktop.Run("xdotool", "mousemove", strconv.Itoa(link.X), strconv.Itoa(link.Y), "keydown", "ctrl", "click", "1", "keyup", "ctrl")
		return await.Within(lull, func() bool { return b.tabs(s) != "" })
	})
	window := b.Desktop.AwaitFocus(tabbedTitle("gala"))
	if window.Bounds().Overlaps(terminal.Bounds()) {
		t.Errorf("the window at %v covers its terminal at %v", window.Bounds(), terminal.Bounds())
	}

	b.open(s, "fuji", "cox")
	b.Desktop.AwaitFocus(tabbedTitle("cox"))
	b.Desktop.Key("ctrl+w")
	b.awaitTabs(s, "gala fuji")
	window.Close()
	b.awaitEnd(b.browser())
	b.turnTo(s)
	b.awaitTabs(s, "(gala) (fuji)")

	b.open(s, "fuji")
	b.awaitTabs(s, "gala fuji")
	b.Desktop.AwaitFocus(tabbedTitle("fuji"))
	b.Perch("close", s.ID)
	b.awaitEnd(b.browser())
	b.Perch("reopen", s.ID)
	b.Perch("focus", s.ID)
	b.awaitTabs(s, "gala fuji")

	b.Kill()
	b.awaitEnd(b.browser())
	b.Launch()
	b.Perch("focus", s.ID)
	b.awaitTabs(s, "gala fuji")
}

func TestALinkOutOfAPinStaysWithItsSession(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, rig.Options{})
	apples, pears := b.Exec("apples", "cat"), b.Exec("pears", "cat")
	b.Perch("open", b.site+"review", "--pin", "--session", apples.ID)
	pin := b.Desktop.Window("review")
	follow := func(button desktop.Button, quarter int, page string) {
		b.open(pears, "bosc") // which makes its window the one that the browser would choose
		b.Desktop.AwaitFocus(tabbedTitle("bosc"))
		pin.Focus()
		links := await.Value(t, "the pin to be painted", func() (image.Rectangle, bool) {
			found := desktop.Locate(pin.Capture(), magenta.rgba())
			return found, found.Dx() > pin.Bounds().Dx()*9/10 && found.Dy() > pin.Bounds().Dy()*3/4
		})
		b.Desktop.ClickButton(button, image.Pt(desktop.Centre(links).X, links.Min.Y+links.Dy()*quarter/4))
		b.Desktop.Window(tabbedTitle(page))
	}
	follow(desktop.Left, 3, "review-blank")
	b.awaitTabs(apples, "!review review-blank")
	b.awaitWindows(1)
	follow(desktop.Middle, 1, "review-plain")
	b.awaitTabs(apples, "!review review-blank review-plain")
	b.awaitTabs(pears, "bosc")
	b.expectStrip(b.awaitWindows(1)[0], "review-blank", "review-plain")

	b.Perch("sign-in", b.site+"login")
	login := b.Desktop.Window(tabbedTitle("login"))
	if controlled := b.browser(); controlled.Alive() {
		t.Errorf("%v runs beside the sign-in window", controlled)
	}
	login.Close()
	b.turnTo(apples)
	b.awaitTabs(apples, "!review review-blank review-plain")
	b.Desktop.Window("review")
}

func TestAnAgentsLinksLandInItsWindowAndLeaveTheKeyboardAlone(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, rig.Options{HomeName: "pat o'hara", Env: []string{"GH_TOKEN=made-up-token", "GH_ENTERPRISE_TOKEN=made-up-token"}})
	other := b.Exec("other", "cat")
	s := b.Claude("apples", mayRunAnything()...)
	terminal := b.turnTo(s)
	gh, err := filepath.Abs("../../.tools/gh/bin/gh")
	await.Must(t, err)
	b.API.On(harvest, mockapi.Bash(strings.Join([]string{
		`python3 -m webbrowser ` + b.site + `gala`,
		gh + ` browse --repo ` + b.site + `example/orchard 418`,
		`perch open --pin ` + b.site + `review`,
		`perch open ` + b.site + `stray --session other`,
		`perch open "file://$HOME/.bash_profile"`,
	}, "; ")), mockapi.Say(harvested))
	s.Submit(harvest)
	s.AwaitText(harvested)

	b.awaitTabs(s, "(!review) gala https://127.0.0.1/example/orchard/issues/418")
	b.awaitTabs(other, "")
	b.Desktop.Window(tabbedTitle("gala"))
	await.Never(t, lull, "the terminal to lose the keyboard", func() bool { return b.Desktop.Focused() != terminal })
	if env := b.read("browser.env"); strings.Contains(env, "made-up-token") || strings.Contains(env, "ANTHROPIC") {
		t.Errorf("the browser was given tokens:\n%s", env)
	}
}

func TestABrowserThatIsNotOursOrIsFrozenHoldsNothingUp(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, rig.Options{})
	s := b.Exec("apples", "cat")
	rival := b.Command(t.Context(), filepath.Join(b.Home, "offline-chromium"),
		"--no-sandbox", "--no-first-run", "--user-data-dir="+filepath.Join(b.PerchHome(), "browser"), b.site+"rival") // the rig is always root
	await.Must(t, rival.Start())
	window := b.Desktop.Window(tabbedTitle("rival"))
	await.Value(t, "perch open to name the cause", func() (string, bool) {
		_, err := b.Try("", "open", b.site+"gala", "--session", s.ID)
		return fmt.Sprint(err), strings.Contains(fmt.Sprint(err), "profile is in use")
	})
	window.Close()
	await.Must(t, rival.Wait())
	b.open(s, "fuji")
	b.awaitTabs(s, "gala fuji")

	await.Must(t, b.browser().Signal(syscall.SIGSTOP))
	b.open(s, "cox")
	b.awaitTabs(s, "gala fuji (cox)")
	b.Quit()
	b.awaitEnd(b.browser())
}
