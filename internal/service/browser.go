package service

import (
	"context"
	"errors"
	"fmt"
	"image"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"perch/internal/feature/browser"
	"perch/internal/feature/editor"
	"perch/internal/feature/placement"
	"perch/sessions"
	"perch/sessions/launch"
	"perch/sessions/pty"
)

// browserWait covers the browser's start, which is when it tends to fail.
const browserWait = 5 * time.Second

// Browser opens links, each in the window of its session.
type Browser struct {
	state       *State
	browser     *browser.Browser
	manager     *sessions.Manager
	terminals   *Terminals
	editor      *Editor
	desktops    *Desktops
	placements  *placement.Store
	problems    *Problems
	openOutside func(target string) error
}

func newBrowser(c Config, env func() launch.Env, state *State, manager *sessions.Manager, terminals *Terminals, problems *Problems) *Browser {
	b := &Browser{state: state, manager: manager, terminals: terminals, placements: c.Placements, problems: problems, openOutside: c.OpenOutside}
	b.browser = browser.New(browser.Config{
		Home: c.Home, Log: c.Log, Fallback: c.OpenOutside,
		Find:             func() ([]browser.Program, error) { return browser.FindAll(env()) },
		FollowsSelection: func() bool { return c.Settings.Current().Get().Browser.FollowSelection },
		Terminal:         func(session string) image.Rectangle { return b.terminalOf(session).Frame },
	})
	return b
}

// withBrowser sends a session's links to the launcher. Programs disagree on how to quote in $BROWSER,
// and some take it whole. So a path that would need quoting is left to the PATH, where it comes first.
func withBrowser(env launch.Env, launcher string) launch.Env {
	if strings.ContainsAny(launcher, " \t\n\"'\\:;%$&|<>()`*?[#") {
		launcher = filepath.Base(launcher)
	}
	return env.With("BROWSER="+launcher, "GH_BROWSER="+launcher)
}

// Link is one that the user clicked in a session's terminal or on its tile.
type Link struct {
	Session sessions.ID `json:"session"`
	URL     string      `json:"url"`
}

// OpenLink opens web pages, and the files that a browser shows, in the session's window. Other files
// open in their usual program, "file:line" in the editor, and a request for authorization in the user's own browser.
func (b *Browser) OpenLink(ctx context.Context, l Link) error {
	link := l.URL
	if at, ok := editor.ParseLocation(link); ok {
		return b.editor.OpenAt(ctx, Editing{l.Session, at})
	}
	if u, err := url.Parse(link); err == nil && u.Scheme == "file" {
		path, err := harmlessFile(u)
		if err != nil {
			return err
		}
		if !slices.Contains(strings.Fields(".gif .htm .html .jpeg .jpg .pdf .png .svg .webp .xhtml"), strings.ToLower(filepath.Ext(path))) {
			return b.openOutside(path)
		}
		u.Host, u.Path, u.RawPath = "", "/"+strings.TrimPrefix(filepath.ToSlash(path), "/"), ""
		link = u.String()
	}
	if _, err := browser.WebURL(link); err == nil && browser.IsAuthorization(link) {
		return b.OpenWebLink(ctx, link)
	}
	if child, found := sessions.ByID(b.state.Children.Get(), l.Session); found {
		l.Session = child.Parent
	}
	return b.browser.Open(string(l.Session), browser.Link{URL: link})
}

// OpenWebLink opens a link from a card, an issue or a pull request in the user's own browser.
// Anyone may have written it, so it is refused unless it is a web address.
func (b *Browser) OpenWebLink(_ context.Context, link string) error {
	address, err := browser.WebURL(link)
	if err != nil {
		return err
	}
	return b.openOutside(address)
}

// OpenFile opens one of Perch's own files or folders, such as a card, in the system's choice of program.
func (b *Browser) OpenFile(_ context.Context, path string) error { return b.openOutside(path) }

// ErrNotOwn refuses a link that an agent means for another session's window.
var ErrNotOwn = errors.New("from inside an agent session, links open only in its own window")

// Page is a web page to open from the command line.
type Page struct {
	// Session is an id, the start of one, or a name.
	Session string `json:"session"`
	URL     string `json:"url"`
	Pin     bool   `json:"pin"`
	// Agent is set by a caller that an agent started, which the app cannot always detect.
	Agent bool `json:"agent"`
}

// OpenPage lists a page among a session's tabs, and opens it or raises the tab that has it. It waits a few
// seconds at most to report a failure. A request for authorization goes to the user's own browser instead.
func (b *Browser) OpenPage(ctx context.Context, p Page) error {
	s, err := b.state.Owner(sessions.ID(p.Session))
	if err != nil {
		return err
	}
	pid, isAgent := AgentOf(ctx)
	if isAgent && !pty.Descends(pid, s.Keeper) {
		return ErrNotOwn
	}
	address, err := browser.WebURL(p.URL)
	if err != nil {
		return err
	}
	if !isRemote(s.ID) && b.desktops.offer(Page{Session: string(s.ID), URL: address, Pin: p.Pin}) && !b.terminals.hasWindows() {
		return nil // the user is at another machine
	}
	if browser.IsAuthorization(address) && !p.Pin {
		return b.openOutside(address)
	}
	if err := b.browser.Open(string(s.ID), browser.Link{URL: address, Pin: p.Pin, Quiet: isAgent || p.Agent}); err != nil {
		return err
	}
	// Only a pin is asked for in order to be kept. For a tab, the failure is among the Problems.
	if err := b.browser.Flush(); err != nil && p.Pin {
		return fmt.Errorf("the pin was not saved: %w", err)
	}
	if err := b.wait(ctx); !errors.Is(err, browser.ErrNoDisplay) { // on a server, listing it is all there is to do
		return err
	}
	return nil
}

// Tab names one of a session's tabs. What the browser fails to do with it shows among the Problems.
type Tab struct {
	Session sessions.ID   `json:"session"`
	ID      browser.TabID `json:"id"`
}

// RaiseTab shows a tab and gives it the keyboard, loading it if need be.
func (b *Browser) RaiseTab(_ context.Context, t Tab) error {
	return b.browser.Raise(string(t.Session), t.ID)
}

// TabPin gives a tab a window of its own, or takes a pin back among the tabs.
type TabPin struct {
	Tab
	Pinned bool `json:"pinned"`
}

// PinTab pins or unpins a tab.
func (b *Browser) PinTab(_ context.Context, p TabPin) error {
	return b.browser.SetPinned(string(p.Session), p.ID, p.Pinned)
}

// CloseTab closes a tab or a pin, and takes it off the list.
func (b *Browser) CloseTab(_ context.Context, t Tab) error {
	return b.browser.Close(string(t.Session), t.ID)
}

// CloseTabs closes all of a session's browser windows. Only its pins stay listed.
func (b *Browser) CloseTabs(_ context.Context, id sessions.ID) error {
	b.browser.CloseAll(string(id))
	return nil
}

// SignIn closes the sessions' browser windows and starts the same profile uncontrolled, for sites that
// refuse a controlled browser. The url may be empty. Tabs come back once the user has closed that window.
func (b *Browser) SignIn(ctx context.Context, url string) error {
	if err := b.browser.SignIn(url); err != nil {
		return err
	}
	return b.wait(ctx)
}

func (b *Browser) wait(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, browserWait)
	defer cancel()
	return b.browser.Wait(ctx)
}
