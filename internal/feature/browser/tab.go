package browser

import (
	"time"

	"perch/internal/base/plain"
)

const maxTitle = 200

// TabID names a tab wherever it navigates, until the app ends.
type TabID int

// Tab is one page of a session.
type Tab struct {
	ID TabID `json:"id"`
	// URL follows the page, but a pin keeps the one that was pinned.
	URL string `json:"url"`
	// Title is one printable line of the page's own text. It is empty until the page has loaded once.
	Title  string `json:"title"`
	Pinned bool   `json:"pinned"`
	// Open says that the browser has it now. One that is only listed loads when it is raised.
	Open bool `json:"open"`
}

// Link is a request to open a page.
type Link struct {
	URL string
	// Pin gives it a window of its own.
	Pin bool
	// Quiet says that the user did not ask for it, so the keyboard must stay where it is.
	Quiet bool
}

// entry is all that is known of a tab.
type entry struct {
	savedTab
	id TabID
	location
	// lostAt is when its page went, until it is clear whether its whole window did.
	lostAt time.Time
}

// location is where the browser has a tab. It is zero for one that is only listed.
type location struct {
	target targetID
	window windowID
	// app says that the window is a pin's own.
	app bool
	// active says that it is the tab that shows in its window.
	active bool
	// asked is the URL that was loaded at since, for as long as the page stays where that landed.
	asked, landed string
	since         time.Time
}

func (e *entry) open() bool { return e.target != "" }

// needsLoad reports whether the tab waits to be loaded.
func (e *entry) needsLoad() bool { return e.Wanted && !e.open() && e.lostAt.IsZero() && e.URL != "" }

func cleanTitle(title string) string { return plain.Line(title, maxTitle) }
