package browser

import (
	"cmp"
	"slices"
	"time"
)

// list is one session's part of the registry.
type list struct {
	tabs []*entry
	// removedPins are the URLs of the pins that the user removed.
	removedPins []string

	// mainWindow is the window that its links go to, or zero.
	mainWindow windowID
	// suspended says that the session is closed, but could be reopened.
	suspended bool
}

func (l *list) first(matches func(*entry) bool) *entry {
	if i := slices.IndexFunc(l.tabs, matches); i >= 0 {
		return l.tabs[i]
	}
	return nil
}

func (l *list) byID(id TabID) *entry { return l.first(func(e *entry) bool { return e.id == id }) }

// byURL prefers a pin.
func (l *list) byURL(url string) *entry {
	if pin := l.first(func(e *entry) bool { return e.Pinned && e.URL == url }); pin != nil {
		return pin
	}
	return l.first(func(e *entry) bool { return e.URL == url || e.asked == url })
}

func (l *list) remove(gone *entry) {
	l.tabs = slices.DeleteFunc(l.tabs, func(e *entry) bool { return e == gone })
}

func (l *list) decline(url string) {
	if !slices.Contains(l.removedPins, url) {
		l.removedPins = append(l.removedPins, url)
	}
}

// want marks a tab to be loaded. A window that was closed comes back whole.
func (l *list) want(asked *entry) {
	whole := !asked.Pinned && l.activeTab() == nil
	for _, e := range l.tabs {
		if e == asked || whole && !e.Pinned {
			e.Wanted, e.lostAt = true, time.Time{}
		}
	}
}

// activeTab returns the tab that shows in the window that the session's links go to, if that is open.
func (l *list) activeTab() *entry {
	atHome := func(e *entry) bool { return e.open() && e.window == l.mainWindow }
	return cmp.Or(l.first(func(e *entry) bool { return atHome(e) && e.active }), l.first(atHome))
}

// activeTabs returns the tab that shows in each of the session's windows, from the back:
// its main window, and then the rest.
func (l *list) activeTabs() (fronts []*entry) {
	if anchor := l.activeTab(); anchor != nil {
		fronts = append(fronts, anchor)
	}
	for _, e := range l.tabs {
		if !e.open() {
			continue
		}
		if i := slices.IndexFunc(fronts, func(front *entry) bool { return front.window == e.window }); i < 0 {
			fronts = append(fronts, e)
		} else if e.active {
			fronts[i] = e
		}
	}
	return fronts
}

// grouped returns the tabs with the pins together, at the start or the end.
func (l *list) grouped(pinsFirst bool) []*entry {
	var first, rest []*entry
	for _, e := range l.tabs {
		if e.Pinned == pinsFirst {
			first = append(first, e)
		} else {
			rest = append(rest, e)
		}
	}
	return append(first, rest...)
}
