package remote

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"perch/internal/api"
	"perch/internal/feature/board"
	"perch/internal/feature/browser"
	"perch/internal/feature/editor"
	"perch/internal/feature/machine"
	"perch/internal/service"
	"perch/sessions"
)

// handleOnDesktop names the calls that are not simply sent to their machine.
func (m *Machines) handleOnDesktop() {
	c := m.Client
	m.staying = map[string]bool{}
	for _, call := range []fmt.Stringer{
		// The services do these for any machine's sessions.
		api.About, api.Machines, api.Focus, api.SetFocused, api.Send, api.Broadcast, api.SendShell,
		api.RaiseTab, api.PinTab, api.CloseTab, api.CloseTabs,
		// These are handled below.
		api.List, api.Wait, api.Move, api.Screen, api.DropFiles, api.OpenLink, api.OpenPage, api.OpenInEditor, api.OpenEditorAt,
		api.TakeStep, api.ResumeConversation,
	} {
		m.staying[call.String()] = true
	}
	resuming(m, api.WatchBoard, func(cause string) board.Snapshot { return board.Snapshot{Layout: board.DefaultLayout(), Error: cause} })
	resuming(m, api.WatchHistory, func(cause string) service.HistoryState { return service.HistoryState{Generation: -1, Error: cause} })
	api.Search.Handle(c, m.search)
	api.Find.Handle(c, m.find)
	api.Closed.Handle(c, func(context.Context) ([]sessions.Session, error) { return c.Closed.Get(), nil })
	api.ContinueAll.Handle(c, m.continueAll)
	api.List.Handle(c, m.list)
	api.Wait.Handle(c, m.wait)
	api.Move.Handle(c, m.move)
	api.TakeStep.Handle(c, m.takeStep)
	api.ResumeConversation.Handle(c, m.resume)
	api.Screen.Handle(c, m.screen)
	api.DropFiles.Handle(c, m.dropFiles)
	api.OpenLink.Handle(c, m.openLink)
	api.OpenPage.Handle(c, m.openPage)
	api.OpenInEditor.Handle(c, func(ctx context.Context, id sessions.ID) error {
		return m.openEditor(ctx, service.Editing{Session: id})
	})
	api.OpenEditorAt.Handle(c, m.openEditor)
}

func (m *Machines) openEditor(ctx context.Context, r service.Editing) error {
	v, isRemote := m.viewOf(r.Session)
	if !isRemote {
		return api.OpenEditorAt.Call(ctx, m.own, r)
	}
	listed, err := machine.Find(m.Client.Machines.Get(), v.name)
	if err != nil {
		return err
	}
	place, err := api.Locate.Call(ctx, m.Client, r)
	if err != nil {
		return err
	}
	return m.services.Editor.OpenRemote(listed.Destination, place)
}

// openLink never takes a path for one of this machine's.
func (m *Machines) openLink(ctx context.Context, l service.Link) (err error) {
	if v, isRemote := m.viewOf(l.Session); isRemote {
		if at, isPlace := editor.ParseLocation(l.URL); isPlace {
			return m.openEditor(ctx, service.Editing{Session: l.Session, Location: at})
		}
		if u, err := url.Parse(l.URL); err == nil && u.Scheme == "file" {
			return m.openEditor(ctx, service.Editing{Session: l.Session, Location: editor.Location{File: u.Path}})
		}
		l.URL, err = v.reach(l.URL, true)
	}
	if err != nil {
		return err
	}
	return api.OpenLink.Call(ctx, m.own, l)
}

func (m *Machines) openPage(ctx context.Context, p service.Page) (err error) {
	s, _ := m.Client.Owner(sessions.ID(p.Session)) // the service says if there is none
	if v, isRemote := m.viewOf(s.ID); isRemote {
		if _, isAgent := service.AgentOf(ctx); isAgent {
			return service.ErrNotOwn
		}
		p.URL, err = v.reach(p.URL, !p.Agent)
	}
	if err != nil {
		return err
	}
	return api.OpenPage.Call(ctx, m.own, p)
}

// A machine may open so many pages in so long. Any more are dropped.
const (
	maxPages   = 10
	pagePeriod = 30 * time.Second
)

// openPages opens the web pages that a machine's sessions ask for, until ctx ends.
func (m *Machines) openPages(ctx context.Context, client *api.Client) {
	opened, since := 0, time.Now()
	for page := range api.Pages.Watch(ctx, client, struct{}{}) {
		if time.Since(since) > pagePeriod {
			opened, since = 0, time.Now()
		}
		opened++
		if _, listed := sessions.ByID(client.Sessions.Get(), sessions.ID(page.Session)); !listed || opened > maxPages {
			continue
		}
		page.Agent = true // so it does not take the keyboard
		if err := m.openPage(ctx, page); err != nil {
			m.log.Warn("a machine's page was not opened", "session", page.Session, "error", err)
		}
	}
}

// reach returns the web address at which this machine's browser finds a page, forwarding its port if it is on the other's
// loopback. Only the user's own click may take the same number here, which programs on this machine may be looking for.
func (v view) reach(link string, clicked bool) (string, error) {
	link, err := browser.WebURL(link)
	if err != nil {
		return "", err
	}
	u, err := url.Parse(link)
	if err != nil || !isLoopback(u.Hostname()) {
		return link, err
	}
	port, err := strconv.ParseUint(cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]), 10, 16)
	if err != nil {
		return "", fmt.Errorf("%s is not a port", u.Port())
	}
	u.Host, err = v.forwards.Open(uint16(port), clicked)
	return u.String(), err
}

// isLoopback also counts a host that ends in a number but is no plain address: browsers read 127.1 and 0x7f000001 as loopback.
func isLoopback(host string) bool {
	host = strings.TrimSuffix(host, ".")
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().IsLoopback() || address.Unmap().IsUnspecified()
	}
	last := host[strings.LastIndexByte(host, '.')+1:]
	_, err := strconv.ParseUint(last, 0, 64)
	return last == "localhost" || err == nil
}

// maxFile leaves room in a request for its encoding.
const maxFile = 40 << 20

// dropFiles copies them to the session's machine.
func (m *Machines) dropFiles(ctx context.Context, r service.Dropping) (paths []string, _ error) {
	v, isRemote := m.viewOf(r.Session)
	if !isRemote {
		return api.DropFiles.Call(ctx, m.own, r)
	}
	for _, path := range r.Paths {
		if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxFile) {
			return nil, fmt.Errorf("only files of up to %d MB are copied to %s, and %s is not one", maxFile>>20, v.name, filepath.Base(path))
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		copied, err := api.SaveFile.Call(ctx, m.Client, service.File{Session: r.Session, Name: filepath.Base(path), Content: content})
		if err != nil {
			return nil, err
		}
		paths = append(paths, copied)
	}
	return paths, nil
}
