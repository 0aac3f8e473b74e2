package browser

import (
	"context"
	"slices"
	"time"
)

// saveAfter lets a page finish its redirects first.
const saveAfter = 100 * time.Millisecond

// saved is the content of tabs.json.
type saved struct {
	Sessions map[string]savedList `json:"sessions"`
}

type savedList struct {
	Tabs        []savedTab `json:"tabs"`
	RemovedPins []string   `json:"declined,omitempty"`
}

type savedTab struct {
	// URL is empty while a tab that the user opened has shown no web page. Such a tab is not saved.
	URL    string `json:"url"`
	Title  string `json:"title,omitempty"`
	Pinned bool   `json:"pinned,omitempty"`
	// Wanted says that it is open, or is to load when its session is selected.
	Wanted bool `json:"wanted,omitempty"`
}

func (b *registry) saved() saved {
	content := saved{Sessions: map[string]savedList{}}
	for session, l := range b.lists {
		s := savedList{RemovedPins: slices.Clone(l.removedPins)}
		for _, e := range l.tabs {
			if e.URL != "" {
				s.Tabs = append(s.Tabs, e.savedTab)
			}
		}
		if len(s.Tabs)+len(s.RemovedPins) > 0 {
			content.Sessions[session] = s
		}
	}
	return content
}

// restore adds saved tabs to the registry, which may have some of them already.
func (b *registry) restore(content saved, knows func(session string) bool) {
	for session, s := range content.Sessions {
		if !knows(session) {
			continue
		}
		l := b.list(session)
		for _, url := range s.RemovedPins {
			l.decline(url)
		}
		listed := &list{tabs: l.tabs}
		for _, tab := range s.Tabs {
			url, err := pageURL(tab.URL) // it may end up on a command line
			if err != nil {
				continue
			}
			e := listed.byURL(url)
			if e == nil {
				e = b.add(l, url)
				e.Title, e.Wanted = cleanTitle(tab.Title), tab.Wanted
			}
			e.Pinned = e.Pinned || tab.Pinned
		}
	}
}

func merge(old, edited saved) saved {
	var both registry
	all := func(string) bool { return true }
	both.restore(edited, all)
	both.restore(old, all)
	return both.saved()
}

// Load reads the saved tabs, and drops those of sessions that are known to be gone.
// The Browser works whatever the error, and Save goes on trying to read them.
func (b *Browser) Load(knows func(session string) bool) error {
	b.edit(func(*registry) { b.sessionExists = knows })
	defer b.edit(func(*registry) {})
	return b.table.Load()
}

// Flush returns nil once every tab is on disk.
func (b *Browser) Flush() error { return b.table.Flush() }

// Save writes each change and reports the result, until ctx ends.
func (b *Browser) Save(ctx context.Context, outcome func(error)) {
	b.table.Save(ctx, saveAfter, func(err error) {
		b.edit(func(*registry) {}) // the file may have been read just now
		outcome(err)
	})
}
