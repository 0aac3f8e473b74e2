package palette

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/service"
	"perch/sessions/agent"
	"perch/sessions/search"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	maxHits        = 50
	longestWarning = 80
	// hitsPerConversation keeps one long conversation from hiding the others. Find has the rest.
	hitsPerConversation = 3
)

// An entry is a line of the palette: a command, or a place in a conversation.
type entry struct {
	kit.Command
	// These are of a place: its words in the Detail, its time, and who said it where.
	match, when, about string
}

// said is what a search of the conversations has found so far.
type said struct {
	entries []entry
	// note tells of a search that has not ended, or that left something out.
	note string
	// pending says that more is to come, and stale that the entries are those of an earlier search.
	pending, stale bool
}

func (e entry) sameAs(other entry) bool {
	return e.Label == other.Label && e.Detail == other.Detail && e.when == other.when
}

// worthSearching is false for one Latin letter, which every message has.
func worthSearching(query string) bool {
	return len(strings.TrimSpace(query)) > 1 && utf8.RuneCountInString(query) <= longestTitle
}

// searchSaid calls show on the UI thread as results come, until ctx ends.
func (p *Palette) searchSaid(ctx context.Context, words string, show func(said)) {
	go func() {
		last := search.Results{}
		deliver := func(results search.Results) { kit.DoAndWait(ctx, func() { show(p.said(results)) }) }
		for last = range api.Search.Watch(ctx, p.Machine, search.Query{Words: words, Limit: maxHits, PerConversation: hitsPerConversation}) {
			deliver(last)
		}
		if !last.Done {
			last.Done, last.Warning = true, "the search of conversations was cut off"
			deliver(last)
		}
	}()
}

func (p *Palette) said(results search.Results) said {
	found := said{note: plain.Line(results.Warning, longestWarning), pending: !results.Done}
	if !results.Done {
		found.note = fmt.Sprintf("Searching conversations… %d%%", results.Percent)
	}
	known := slices.Concat(p.State.Sessions.Get(), p.State.Closed.Get())
	for _, hit := range results.Hits {
		e := entry{
			Command: kit.Command{Label: hit.Title, Detail: hit.Snippet, Shape: glyph.Speech, Ink: kit.Idle, Run: func() { p.Commands.ShowHit(hit) }},
			match:   hit.Match, when: present.ShortTime(hit.At, time.Now()), about: "this reply, from ",
		}
		if hit.Role == agent.User {
			e.Shape, e.about = glyph.Person, "your prompt, from "
		}
		e.about += present.Folder(hit.Dir, p.Home)
		if s, found := service.InConversation(known, hit.Conversation); found {
			e.Label = s.Name
		}
		found.entries = append(found.entries, e)
	}
	return found
}

// closedHistories offers the conversation of each closed session.
func (p *Palette) closedHistories() (table kit.Commands) {
	for _, s := range p.State.Closed.Get() {
		table = append(table, kit.Command{
			Label: "History of " + s.Name, Detail: "closed", Disabled: !service.HasHistory(s), Run: func() { p.Commands.ShowHistory(s.ID) },
		})
	}
	return table
}
