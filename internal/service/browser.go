package service

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"perch/internal/base/latest"
	"perch/internal/feature/browser"
	"perch/sessions"
)

// browserWait covers the browser's start, which is when it tends to fail.
const browserWait = 5 * time.Second

// Tabs is the tabs of each session, by its id: first the pins, then the
// others in the order of their window. It does no I/O.
func (a *Actions) Tabs() latest.Reader[map[string][]browser.Tab] { return a.config.Browser.Tabs() }

// OpenLink opens a link that the user clicked in a session's terminal or on its tile. Web pages and
// the files that a browser shows open in the session's window, other files in their usual program,
// and a request for authorization in the user's own browser.
func (a *Actions) OpenLink(id sessions.ID, link string) error {
	if u, err := url.Parse(link); err == nil && u.Scheme == "file" {
		path, err := harmlessFile(u)
		if err != nil {
			return err
		}
		if !slices.Contains(strings.Fields(".gif .htm .html .jpeg .jpg .pdf .png .svg .webp .xhtml"), strings.ToLower(filepath.Ext(path))) {
			return a.config.OpenElsewhere(path)
		}
		u.Host, u.Path, u.RawPath = "", "/"+strings.TrimPrefix(filepath.ToSlash(path), "/"), ""
		link = u.String()
	}
	if _, err := browser.WebURL(link); err == nil && browser.IsAuthorization(link) {
		return a.OpenWebLink(link)
	}
	return a.config.Browser.Open(string(id), browser.Link{URL: link})
}

// OpenPage opens an http or https link in a session's window, or raises the tab that has it. The link
// is listed whatever the browser makes of it. OpenPage waits a few seconds at most to tell of a failure.
// A request for authorization goes to the user's own browser instead, and is not listed.
func (a *Actions) OpenPage(ctx context.Context, id sessions.ID, link browser.Link) (err error) {
	if link.URL, err = browser.WebURL(link.URL); err != nil {
		return err
	}
	if browser.IsAuthorization(link.URL) && !link.Pin {
		return a.config.OpenElsewhere(link.URL)
	}
	if err := a.config.Browser.Open(string(id), link); err != nil {
		return err
	}
	// Only a pin is asked for in order to be kept. For a tab, the failure is among the Problems.
	if err := a.config.Browser.Flush(); err != nil && link.Pin {
		return fmt.Errorf("the pin was not saved: %w", err)
	}
	if err := a.awaitBrowser(ctx); !errors.Is(err, browser.ErrNoDisplay) { // on a server, listing it is all there is to do
		return err
	}
	return nil
}

// AddPin lists a web page among a session's pins, and opens nothing. It has no effect if the pin is
// there, or if the user has removed it. The title shows until the page has loaded. It never blocks.
func (a *Actions) AddPin(id sessions.ID, url, title string) error {
	return a.config.Browser.OfferPin(string(id), url, title)
}

// RaiseTab shows a tab and gives it the keyboard, loading it if need be. Like the three
// below it never blocks, and what the browser then fails to do shows among the Problems.
func (a *Actions) RaiseTab(id sessions.ID, tab browser.TabID) error {
	return a.config.Browser.Raise(string(id), tab)
}

// PinTab gives a tab a window of its own, or takes a pin back among the tabs.
func (a *Actions) PinTab(id sessions.ID, tab browser.TabID, pinned bool) error {
	return a.config.Browser.SetPinned(string(id), tab, pinned)
}

// CloseTab closes a tab or a pin, and takes it off the list.
func (a *Actions) CloseTab(id sessions.ID, tab browser.TabID) error {
	return a.config.Browser.Close(string(id), tab)
}

// CloseTabs closes all of a session's browser windows. Only its pins stay listed.
func (a *Actions) CloseTabs(id sessions.ID) { a.config.Browser.CloseAll(string(id)) }

// SignIn closes the sessions' browser windows and starts the same profile uncontrolled, for sites that
// refuse a controlled browser. The url may be empty. Tabs come back once the user has closed that window.
func (a *Actions) SignIn(ctx context.Context, url string) error {
	if err := a.config.Browser.SignIn(url); err != nil {
		return err
	}
	return a.awaitBrowser(ctx)
}

// Refocus gives the keyboard back to a session's terminal, and unlike Focus wakes nothing. It never blocks.
func (a *Actions) Refocus(id sessions.ID) error { return a.raise(id) }

func (a *Actions) awaitBrowser(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, browserWait)
	defer cancel()
	return a.config.Browser.Wait(ctx)
}

// harmlessFile returns the path in a file link, unless opening it could run it: a program chooses a link's text.
func harmlessFile(link *url.URL) (path string, err error) {
	path = filepath.FromSlash(link.Path)
	if runtime.GOOS == "windows" {
		path = strings.TrimPrefix(path, `\`)
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) || !info.IsDir() && info.Mode()&0o111 != 0 || isLauncher(runtime.GOOS, path) {
		return "", fmt.Errorf("opening %s could run it", path)
	}
	return path, nil
}

// isLauncher reports whether a system may run a file because of its name alone.
func isLauncher(system, path string) bool {
	endings := ".app .bat .cmd .com .command .desktop .exe .hta .jar .js .lnk .msi .ps1 .scr .terminal .url .vbs"
	if system == "windows" { // where an interpreter, once installed, opens its scripts
		endings += " .application .appref-ms .chm .cpl .jse .msc .msp .pif .pl .py .pyc .pyw .pyz .rb .rbw .reg .scf .sh .vbe .wsf .wsh"
	}
	return slices.Contains(strings.Fields(endings), strings.ToLower(filepath.Ext(path)))
}
