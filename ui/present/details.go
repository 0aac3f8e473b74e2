package present

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/base/qualified"
	"perch/internal/feature/browser"
	"perch/internal/feature/github/pullowner"
	"perch/internal/service"
	"perch/sessions"
)

const longestPrompt = 1200

// Details is what other features keep about the sessions.
type Details struct {
	Notes map[sessions.ID][]service.Note
	Tabs  map[string][]browser.Tab
	Pulls pullowner.Snapshot
}

// HeldPrompt is a prompt that was stopped on its way to the wrong session.
type HeldPrompt struct {
	pullowner.HeldPrompt
	OwnerName string
}

// Exists reports whether there is a held prompt.
func (h HeldPrompt) Exists() bool { return h.Session != "" }

// Reason says why the prompt was held.
func (h HeldPrompt) Reason() string {
	return "Not sent: #" + strconv.Itoa(h.Pull.Number) + " belongs to " + h.OwnerName + "."
}

// Quote is the prompt as one line.
func (h HeldPrompt) Quote() string { return "“" + plain.Line(h.Prompt, longestPrompt) + "”" }

// Attach gives each row its session's details.
func (t Details) Attach(rows []Row) {
	for _, pull := range t.Pulls.Pulls {
		if i := Index(rows, sessions.ID(pull.Session)); i >= 0 {
			rows[i].Pulls = append(rows[i].Pulls, pull)
		}
	}
	for i := range rows {
		row, id := &rows[i], string(rows[i].ID)
		row.Notes, row.Tabs = t.Notes[row.ID], t.Tabs[id]
		if held, ok := t.Pulls.HeldIn(id); ok {
			row.HeldPrompt = HeldPrompt{held, "a session that has closed"}
			if owner := Index(rows, sessions.ID(held.Owner)); owner >= 0 {
				row.HeldPrompt.OwnerName = "“" + plain.Line(rows[owner].Name, longestName) + "”"
			}
		}
	}
}

// Chips returns all of a row's chips: its machine, its agent, its pull request and its tabs follow the branch.
func (r Row) Chips() []Chip {
	chips, at := Chips(r.Stats, r.Activity), 0
	if r.Stats.Branch != "" {
		at = 1
	}
	if len(r.Tabs) > 0 {
		chips = slices.Insert(chips, at, Chip{Kind: Tabs, Text: strconv.Itoa(len(r.Tabs))})
	}
	if pull, ok := r.PrimaryPull(); ok {
		chips = slices.Insert(chips, at, pullChip(pull, len(r.Pulls)-1))
	}
	if r.Agent != "" {
		chips = slices.Insert(chips, at, Chip{Text: r.Agent})
	}
	if machine := qualified.Machine(r.ID); machine != "" {
		chips = slices.Insert(chips, at, Chip{Kind: Machine, Text: machine})
	}
	return chips
}

// Warnings returns the chips for a row's notes: the first, and how many follow.
func (r Row) Warnings() []Chip {
	if len(r.Notes) == 0 {
		return nil
	}
	chips := []Chip{{Kind: Warning, Text: r.Notes[0].Label}}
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
