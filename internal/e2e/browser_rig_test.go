//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
)

// offlineChromium notes how a controlled browser was started, and keeps any from looking for the network.
const offlineChromium = `#!/bin/sh
case "$*" in *--remote-debugging-pipe*) echo $$ >"$HOME/browser.pid"; env >"$HOME/browser.env" ;; esac
exec chromium --disable-gpu --disable-quic --disable-background-networking --disable-component-update \
	--disable-sync --password-store=basic "$@"
`

// orchardPage is titled by its path. Its top half is a plain link, and its bottom half one to a new tab.
const orchardPage = `<!doctype html><title>%[1]s</title>
<style>a { position: fixed; left: 0; width: 100%%; height: 50%%; background: #f0f }</style>
<a style="top: 0" href="/%[1]s-plain"></a><a style="bottom: 0" target="_blank" href="/%[1]s-blank"></a>`

// browsing is a rig with real Chromium, and a site for it on loopback.
type browsing struct {
	*rig.Rig
	tb   testing.TB
	site string
}

// serveOrchard returns the site's address, to which a page's name is added.
func serveOrchard(tb testing.TB) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, orchardPage, html.EscapeString(path.Base(r.URL.Path)))
	}))
	tb.Cleanup(site.Close)
	return site.URL + "/"
}

func startBrowsing(tb testing.TB, options rig.Options) browsing {
	site := serveOrchard(tb)
	options.Desktop = &desktop.Options{NoBus: true}
	r := rig.New(tb, options)
	r.Env = append(r.Env, "PERCH_BROWSER="+r.WriteFile("offline-chromium", offlineChromium))
	r.Launch()
	return browsing{r, tb, site}
}

func (b browsing) open(s rig.Session, pages ...string) {
	b.tb.Helper()
	for _, page := range pages {
		b.Perch("open", b.site+page, "--session", s.ID)
	}
}

// turnTo selects a session, as a click on its tile would.
func (b browsing) turnTo(s rig.Session) desktop.Window {
	b.tb.Helper()
	b.Perch("focus", s.ID)
	return b.Desktop.AwaitFocus(s.WindowTitle())
}

// tabs gives a session's tabs by their paths, with ! before a pin and brackets round one that is only listed.
func (b browsing) tabs(s rig.Session) string {
	var listing []struct {
		ID   string
		Tabs []struct {
			URL          string
			Pinned, Open bool
		}
	}
	await.Must(b.tb, json.Unmarshal([]byte(b.Perch("ls", "--json")), &listing))
	var words []string
	for _, session := range listing {
		for _, tab := range session.Tabs {
			word := strings.TrimPrefix(tab.URL, b.site)
			if tab.Pinned {
				word = "!" + word
			}
			if !tab.Open {
				word = "(" + word + ")"
			}
			if session.ID == s.ID {
				words = append(words, word)
			}
		}
	}
	return strings.Join(words, " ")
}

func (b browsing) awaitTabs(s rig.Session, want string) {
	b.tb.Helper()
	await.Value(b.tb, s.Name+" to list "+want, func() (string, bool) {
		got := b.tabs(s)
		return got, got == want
	})
}

func tabbedTitle(page string) string { return page + " - Chromium" }

// awaitWindows waits until so many tabbed windows are on the screen.
func (b browsing) awaitWindows(count int) []desktop.Window {
	b.tb.Helper()
	return await.Value(b.tb, fmt.Sprint(count, " browser windows"), func() ([]desktop.Window, bool) {
		windows := slices.DeleteFunc(b.Desktop.Windows(), func(w desktop.Window) bool { return !strings.HasSuffix(w.Title(), tabbedTitle("")) })
		return windows, len(windows) == count
	})
}

// expectStrip goes through a window's tabs by keyboard, so that it is the browser that tells what they are.
func (b browsing) expectStrip(window desktop.Window, pages ...string) {
	b.tb.Helper()
	const last = "9"
	show := func(key, page string) {
		await.Value(b.tb, "tab "+key+" to be "+page, func() (string, bool) {
			b.Desktop.Run("xdotool", "windowactivate", window.ID()) // Perch may be giving the keyboard back to the terminal
			b.Desktop.Key("ctrl+" + key)
			return window.Title(), window.Title() == tabbedTitle(page)
		})
	}
	for i, page := range pages {
		show(strconv.Itoa(i+1), page)
	}
	show("1", pages[0])
	show(last, pages[len(pages)-1])
}

func (b browsing) read(name string) string {
	data, err := os.ReadFile(filepath.Join(b.Home, name))
	await.Must(b.tb, err)
	return string(data)
}

// browser returns the controlled browser that was started last.
func (b browsing) browser() procs.PID {
	pid, err := strconv.Atoi(strings.TrimSpace(b.read("browser.pid")))
	await.Must(b.tb, err)
	return procs.PID(pid)
}

func (b browsing) awaitEnd(browser procs.PID) {
	b.tb.Helper()
	await.Until(b.tb, "the browser to end", func() bool { return !browser.Alive() })
}
