package browser

import (
	"cmp"
	"slices"
	"time"
)

const (
	// settleAfter tells a tab that was closed from a window that was, whose tabs go one by one.
	settleAfter = time.Second
	// redirectTime is how long a page's moves still count as where its link led.
	redirectTime = 3 * time.Second
)

// survey is one look at the browser.
type survey struct {
	now   time.Time
	pages map[targetID]page
	// crowd counts the pages of each window.
	crowd map[windowID]int
	// owners gives each window's session, as it was before this look.
	owners map[windowID]string
}

// observe takes in what the browser has now. It returns errands for the
// links that landed in another window than their own session's.
func (b *book) observe(pages []page, now time.Time) (errands []errand) {
	s := survey{now: now, pages: map[targetID]page{}, crowd: map[windowID]int{}, owners: map[windowID]string{}}
	for _, p := range pages {
		s.pages[p.Target] = p
		s.crowd[p.window]++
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
			errands = append(errands, b.adopt(p, s)...)
		}
	}
	for _, l := range b.lists {
		l.arrange(s)
	}
	return errands
}

// follow brings a tab up to date with its page, or with the lack of one.
func (b *book) follow(session string, e *entry, s survey) {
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
	case e.open() && !e.Pinned && (e.window != l.home || e.URL == ""):
		l.remove(e)
	case e.open():
		e.target, e.lostAt = "", s.now
	case e.lostAt.IsZero() || s.now.Sub(e.lostAt) < settleAfter:
	case e.Pinned || s.crowd[e.window] == 0:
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
	if e.landed = url; !e.Pinned {
		e.URL = url
	}
	e.Title = cmp.Or(cleanTitle(p.Title), e.Title)
}

// dismiss keeps a tab that the user closed with its window, and does not load it unasked.
func (e *entry) dismiss() { e.showing, e.lostAt, e.Wanted = showing{}, time.Time{}, false }

// adopt gives a page that Perch did not open to the session that it came from, else to its window's.
func (b *book) adopt(p page, s survey) []errand {
	owner, source, url := s.owners[p.window], s.owners[p.from], p.address()
	if source != "" && source != owner && (owner != "" || s.crowd[p.window] > 1) {
		if url == "" {
			return nil
		}
		id, err := b.link(source, Link{URL: url})
		if err != nil {
			return nil
		}
		b.unwanted = append(b.unwanted, p.Target)
		return []errand{{purpose: rehome, session: source, tab: id}}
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

// arrange finds the session a home if it has lost its own, and puts the tabs there in the browser's order.
func (l *list) arrange(s survey) {
	if l.anchor() == nil {
		tabbed := func(e *entry) bool {
			return e.open() && !e.app && (!s.pages[e.target].Scripted || s.crowd[e.window] > 1)
		}
		if e := l.first(tabbed); e != nil {
			l.home = e.window
		}
	}
	var slots []int
	var atHome []*entry
	for i, e := range l.tabs {
		if e.open() && e.window == l.home {
			slots, atHome = append(slots, i), append(atHome, e)
		}
	}
	slices.SortStableFunc(atHome, func(a, b *entry) int { return s.pages[a.target].Strip.Index - s.pages[b.target].Strip.Index })
	for i, slot := range slots {
		l.tabs[slot] = atHome[i]
	}
}

// bind notes the page that was made for a tab, or has it closed if the tab no longer waits for it.
func (b *book) bind(session string, id TabID, made showing, now time.Time) {
	l := b.list(session)
	e := l.byID(id)
	if e == nil || !e.due() || e.Pinned != made.app || l.shelved {
		b.unwanted = append(b.unwanted, made.target)
		return
	}
	made.asked, made.since = e.URL, now
	if e.showing = made; !made.app {
		l.home = made.window
	}
}

// browserEnded leaves the tabs that were open to be loaded again.
func (b *book) browserEnded() {
	for _, l := range b.lists {
		b.releaseAll(l)
		l.home = 0
	}
	b.unwanted = nil
}
