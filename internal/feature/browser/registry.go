package browser

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// maxTabs is for each session, and stops a runaway script.
const maxTabs = 100

// ErrNoTab says that a tab has been closed since it was listed.
var ErrNoTab = errors.New("that tab has been closed")

// registry says which tabs each session has, and where the browser has them. It does no I/O.
type registry struct {
	lists  map[string]*list
	lastID TabID
	// unwanted are the pages of removed tabs that the browser has not closed yet.
	unwanted []targetID
}

func (b *registry) list(session string) *list {
	if b.lists[session] == nil {
		if b.lists == nil {
			b.lists = map[string]*list{}
		}
		b.lists[session] = &list{}
	}
	return b.lists[session]
}

func (b *registry) add(l *list, url string) *entry {
	b.lastID++
	e := &entry{id: b.lastID, savedTab: savedTab{URL: url}}
	l.tabs = append(l.tabs, e)
	return e
}

// ensure returns the session's tab for url, adding one if need be. A full list drops a tab that is not open.
func (b *registry) ensure(l *list, url string) (*entry, error) {
	if e := l.byURL(url); e != nil {
		return e, nil
	}
	if len(l.tabs) >= maxTabs {
		oldest := l.first(func(e *entry) bool { return !e.open() && !e.Pinned })
		if oldest == nil {
			return nil, fmt.Errorf("the session has %d tabs; close some first", len(l.tabs))
		}
		l.remove(oldest)
	}
	return b.add(l, url), nil
}

// release has a tab's page closed, and keeps the tab.
func (b *registry) release(e *entry) {
	if e.open() {
		b.unwanted = append(b.unwanted, e.target)
	}
	e.location, e.lostAt = location{}, time.Time{}
}

// releaseAll keeps the tabs marked for loading, except those that the user had just closed.
func (b *registry) releaseAll(l *list) {
	l.tabs = slices.DeleteFunc(l.tabs, func(e *entry) bool {
		e.Wanted = e.Wanted && e.lostAt.IsZero()
		b.release(e)
		return e.URL == ""
	})
}

func (b *registry) link(session string, link Link) (TabID, error) {
	l := b.list(session)
	e, err := b.ensure(l, link.URL)
	if err != nil {
		return 0, err
	}
	if link.Pin && !e.Pinned {
		e.URL, e.Pinned = link.URL, true
	}
	if link.Pin && !link.Quiet && !e.app {
		b.release(e)
	}
	if link.Quiet {
		e.Wanted, e.lostAt = true, time.Time{}
	} else {
		l.want(e)
	}
	return e.id, nil
}

// offerPin leaves a page that is open where it is.
func (b *registry) offerPin(session, url, title string) error {
	l := b.list(session)
	if slices.Contains(l.removedPins, url) {
		return nil
	}
	e, err := b.ensure(l, url)
	if err != nil {
		return err
	}
	e.URL, e.Pinned = url, true
	if e.Title == "" {
		e.Title = title
	}
	return nil
}

// setPinned reports whether the tab was open, and has to be loaded into its new kind of window.
func (b *registry) setPinned(l *list, e *entry, pinned bool) (moves bool) {
	if e.Pinned == pinned {
		return false
	}
	if twin := l.byURL(e.URL); pinned && twin != nil && twin.Pinned {
		e.Title = twin.Title
		b.release(twin)
		l.remove(twin)
	}
	e.Pinned = pinned
	if !pinned {
		l.decline(e.URL)
	}
	moves = e.open() && e.app != pinned
	if moves {
		b.release(e)
		l.want(e)
	}
	return moves
}

func (b *registry) close(l *list, e *entry) {
	if e.Pinned {
		l.decline(e.URL)
	}
	b.release(e)
	l.remove(e)
}

func (b *registry) closeAll(l *list) {
	for _, e := range l.tabs {
		b.release(e)
		e.Wanted = false
	}
	l.tabs = slices.DeleteFunc(l.tabs, func(e *entry) bool { return !e.Pinned })
}

// suspend closes the windows of these sessions, and no others'. Their tabs stay wanted.
func (b *registry) suspend(closed []string) {
	for session, l := range b.lists {
		l.suspended = slices.Contains(closed, session)
		if l.suspended {
			b.releaseAll(l)
		}
	}
}

// view returns what others may see of the registry.
func (b *registry) view() map[string][]Tab {
	view := map[string][]Tab{}
	for session, l := range b.lists {
		for _, e := range l.grouped(true) {
			if e.URL != "" {
				view[session] = append(view[session], Tab{ID: e.id, URL: e.URL, Title: e.Title, Pinned: e.Pinned, Open: e.open()})
			}
		}
	}
	return view
}
