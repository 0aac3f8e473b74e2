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
	Tabs     []savedTab `json:"tabs"`
	Declined []string   `json:"declined,omitempty"`
}

type savedTab struct {
	// URL is empty while a tab that the user opened has shown no web page. Such a tab is not saved.
	URL    string `json:"url"`
	Title  string `json:"title,omitempty"`
	Pinned bool   `json:"pinned,omitempty"`
	// Wanted says that it is open, or is to load when its session is selected.
	Wanted bool `json:"wanted,omitempty"`
}

func (b *book) saved() saved {
	content := saved{Sessions: map[string]savedList{}}
	for session, l := range b.lists {
		s := savedList{Declined: slices.Clone(l.declined)}
		for _, e := range l.tabs {
			if e.URL != "" {
				s.Tabs = append(s.Tabs, e.savedTab)
			}
		}
		if len(s.Tabs)+len(s.Declined) > 0 {
			content.Sessions[session] = s
		}
	}
	return content
}

func (b *book) restore(session string, s savedList) {
	l := b.list(session)
	l.declined = s.Declined
	for _, tab := range s.Tabs {
		if url, err := pageURL(tab.URL); err == nil { // it may end up on a command line
			e := b.add(l, url)
			e.Title, e.Pinned, e.Wanted = cleanTitle(tab.Title), tab.Pinned, tab.Wanted
		}
	}
}

// Load reads the saved tabs of these sessions, and drops any other's. The Browser works whatever the error.
func (b *Browser) Load(sessions []string) error {
	content, err := b.file.Load()
	b.edit(func(book *book) {
		for _, session := range sessions {
			book.restore(session, content.Sessions[session])
		}
	})
	return err
}

// Save writes each change, and passes on how that went, until ctx ends.
func (b *Browser) Save(ctx context.Context, outcome func(error)) {
	for ending := false; !ending; {
		select {
		case <-b.unsaved:
		case <-ctx.Done():
		}
		select {
		case <-time.After(saveAfter):
		case <-ctx.Done():
			ending = true
		}
		outcome(b.file.Save(b.toSave.Get()))
	}
}
