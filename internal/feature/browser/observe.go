package browser

import (
	"cmp"
	"slices"
	"time"
)

const (
	// settleAfter tells a closed tab from a closed window, whose tabs disappear one by one.
	settleAfter = time.Second
	// redirectTime is how long a page's moves still count as where its link led.
	redirectTime = 3 * time.Second
)

// observation is the state of the browser at one poll.
type observation struct {
	now   time.Time
	pages map[targetID]page
	// pageCount counts the pages of each window.
	pageCount map[windowID]int
	// owners gives each window's session, as it was before this poll.
	owners map[windowID]string
}

// observe updates the registry from the browser's current pages. It returns jobs for
// the links that landed in another window than their own session's.
func (b *registry) observe(pages []page, now time.Time) (jobs []job) {
	s := observation{now: now, pages: map[targetID]page{}, pageCount: map[windowID]int{}, owners: map[windowID]string{}}
	for _, p := range pages {
		s.pages[p.Target] = p
		s.pageCount[p.window]++
	}
	b.unwanted = slices.DeleteFunc(b.unwanted, func(target targetID) bool { return s.pages[target].Target == "" })
	known := slices.Clone(b.unwanted)
	for session, l := range b.lists {
		for _, e := range l.tabs {
			if e.open() || !e.lostAt.IsZero() {
				s.owners[e.window], known = session, append(known, e.target)
			}
		}
	}

	for session, l := range b.lists {
		for _, e := range slices.Clone(l.tabs) {
			b.follow(session, e, s)
		}
	}
	for _, p := range pages {
		if p.URL != "" && !slices.Contains(known, p.Target) {
			jobs = append(jobs, b.adopt(p, s)...)
		}
	}
	for _, l := range b.lists {
		l.arrange(s)
	}
	return jobs
}

// follow brings a tab up to date with its page, or with the lack of one.
func (b *registry) follow(session string, e *entry, s observation) {
	l := b.lists[session]
	p, present := s.pages[e.target]
	switch {
	case present:
		if owner := s.owners[p.window]; owner != "" && owner != session { // the user dragged it there
			l.remove(e)
			e.Pinned = false
			b.lists[owner].tabs = append(b.lists[owner].tabs, e)
		}
		e.update(p, s.now)
	case e.open() && !e.Pinned && (e.window != l.mainWindow || e.URL == ""):
		l.remove(e)
	case e.open():
		e.target, e.lostAt = "", s.now
	case e.lostAt.IsZero() || s.now.Sub(e.lostAt) < settleAfter:
	case e.Pinned || s.pageCount[e.window] == 0:
		e.dismiss()
	default:
		l.remove(e)
	}
}

func (e *entry) update(p page, now time.Time) {
	e.app = e.app && e.window == p.window
	e.target, e.window, e.active = p.Target, p.window, p.Strip.Active
	e.Wanted, e.lostAt = true, time.Time{}
	url := p.address()
	if url == "" {
		return
	}
	if e.landed != "" && e.landed != url && now.Sub(e.since) > redirectTime {
		e.asked = ""
	}
	e.landed = url
	if !e.Pinned {
		e.URL = url
	}
	e.Title = cmp.Or(cleanTitle(p.Title), e.Title)
}

// dismiss keeps a tab that the user closed with its window, and does not load it unasked.
func (e *entry) dismiss() { e.location, e.lostAt, e.Wanted = location{}, time.Time{}, false }

// adopt gives a page that Perch did not open to the session that it came from, else to its window's.
func (b *registry) adopt(p page, s observation) []job {
	owner, source, url := s.owners[p.window], s.owners[p.from], p.address()
	if source != "" && source != owner && (owner != "" || s.pageCount[p.window] > 1) {
		if url == "" {
			return nil
		}
		id, err := b.link(source, Link{URL: url})
		if err != nil {
			return nil
		}
		b.unwanted = append(b.unwanted, p.Target)
		return []job{{kind: raiseMovedTab, session: source, tab: id}}
	}
	l := b.lists[cmp.Or(owner, source)]
	if l == nil {
		return nil
	}
	// A tab that the browser unloads to save memory comes back as a new page.
	e := l.first(func(e *entry) bool {
		return !e.open() && (e.app && e.window == p.window || !e.Pinned && e.URL == url)
	})
	if e == nil {
		e = b.add(l, "")
	}
	e.update(p, s.now)
	return nil
}

// arrange picks a new main window if the session has lost its own, and puts the tabs
// there in the browser's order.
func (l *list) arrange(s observation) {
	if l.activeTab() == nil {
		tabbed := func(e *entry) bool {
			return e.open() && !e.app && (!s.pages[e.target].Scripted || s.pageCount[e.window] > 1)
		}
		if e := l.first(tabbed); e != nil {
			l.mainWindow = e.window
		}
	}
	var slots []int
	var atHome []*entry
	for i, e := range l.tabs {
		if e.open() && e.window == l.mainWindow {
			slots, atHome = append(slots, i), append(atHome, e)
		}
	}
	slices.SortStableFunc(atHome, func(a, b *entry) int { return s.pages[a.target].Strip.Index - s.pages[b.target].Strip.Index })
	for i, slot := range slots {
		l.tabs[slot] = atHome[i]
	}
}

// bind notes the page that was made for a tab, or has it closed if the tab no longer waits for it.
func (b *registry) bind(session string, id TabID, made location, now time.Time) {
	l := b.list(session)
	e := l.byID(id)
	if e == nil || !e.needsLoad() || e.Pinned != made.app || l.suspended {
		b.unwanted = append(b.unwanted, made.target)
		return
	}
	made.asked, made.since = e.URL, now
	e.location = made
	if !made.app {
		l.mainWindow = made.window
	}
}

// browserEnded leaves the tabs that were open to be loaded again.
func (b *registry) browserEnded() {
	for _, l := range b.lists {
		b.releaseAll(l)
		l.mainWindow = 0
	}
	b.unwanted = nil
}
