package present

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/feature/browser"
	"perch/internal/feature/github/pullowner"
	"perch/internal/service"
	"perch/sessions"
)

const longestPrompt = 1200

// Ties is what other features keep about the sessions.
type Ties struct {
	Notes map[sessions.ID][]service.Note
	Tabs  map[string][]browser.Tab
	Pulls pullowner.Book
}

// Held is a prompt that was stopped on its way to the wrong session.
type Held struct {
	pullowner.Held
	OwnerName string
}

// Is reports whether there is a held prompt.
func (h Held) Is() bool { return h.Session != "" }

// Reason says why the prompt was held.
func (h Held) Reason() string {
	return "Not sent: #" + strconv.Itoa(h.Pull.Number) + " belongs to " + h.OwnerName + "."
}

// Quote is the prompt as one line.
func (h Held) Quote() string { return "“" + plain.Line(h.Prompt, longestPrompt) + "”" }

// Attach gives each row its session's ties.
func (t Ties) Attach(rows []Row) {
	for _, pull := range t.Pulls.Pulls {
		if i := Index(rows, sessions.ID(pull.Session)); i >= 0 {
			rows[i].Pulls = append(rows[i].Pulls, pull)
		}
	}
	for i := range rows {
		row, id := &rows[i], string(rows[i].ID)
		row.Notes, row.Tabs = t.Notes[row.ID], t.Tabs[id]
		if held, ok := t.Pulls.HeldIn(id); ok {
			row.Held = Held{held, "a session that has closed"}
			if owner := Index(rows, sessions.ID(held.Owner)); owner >= 0 {
				row.Held.OwnerName = "“" + plain.Line(rows[owner].Name, longestName) + "”"
			}
		}
	}
}

// Chips returns all of a row's chips: its pull request and its tabs follow the branch.
func (r Row) Chips() []Chip {
	chips, at := Chips(r.Facts, r.Activity), 0
	if r.Facts.Branch != "" {
		at = 1
	}
	if len(r.Tabs) > 0 {
		chips = slices.Insert(chips, at, Chip{Sign: Tabs, Text: strconv.Itoa(len(r.Tabs))})
	}
	if pull, ok := r.ForemostPull(); ok {
		chips = slices.Insert(chips, at, pullChip(pull, len(r.Pulls)-1))
	}
	return chips
}

// Warnings returns the chips for a row's notes: the first, and how many follow.
func (r Row) Warnings() []Chip {
	if len(r.Notes) == 0 {
		return nil
	}
	chips := []Chip{{Sign: Warning, Text: r.Notes[0].Label}}
	if more := len(r.Notes) - 1; more > 0 {
		chips = append(chips, Chip{Text: "+" + strconv.Itoa(more)})
	}
	return chips
}

// WantsRestart reports whether a restart would give the session its workspace's account, or this version's keeper.
func WantsRestart(notes []service.Note) bool {
	return slices.ContainsFunc(notes, func(n service.Note) bool {
		return n.Kind == service.AccountNotAttached || n.Kind == service.AccountChanged || n.Kind == service.OlderKeeper
	})
}

// TabTitle names a tab by its page's title, else by its address.
func TabTitle(tab browser.Tab) string {
	return plain.Line(cmp.Or(tab.Title, strings.TrimPrefix(strings.TrimPrefix(tab.URL, "https://"), "http://")), longestTitle)
}
