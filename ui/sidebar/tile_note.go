package sidebar

import (
	"fmt"
	"strings"

	"perch/sessions/status"
	"perch/ui/kit"
	"perch/ui/popup"
	"perch/ui/present"
)

// note is what the tile cannot show whole or spell out, which may be nothing.
func (t *tile) note() popup.Note {
	var note popup.Note
	asking := t.drawer.sheet != nil && t.drawer.panel.Visible()
	for _, n := range t.Notes {
		note.Warnings = append(note.Warnings, n.Text)
	}
	if t.HeldPrompt.Exists() {
		note.Warnings = append(note.Warnings, t.HeldPrompt.Reason()+"\n"+t.HeldPrompt.Quote())
	}
	if t.Gone || asking && !t.name.Truncated() {
		return note
	}
	note.Links = linksOf(t.Row)
	note.Lists, note.Footnote = present.Lists(t.Activity, t.list.sidebar.now()), present.Explain(t.Stats)
	if bytes := t.list.sidebar.hinted.memory; bytes > 0 {
		note.Footnote = strings.TrimSpace(fmt.Sprintf("%s\nMemory: %d MB", note.Footnote, bytes>>20))
	}
	note.Footnote = strings.TrimSpace(t.Settings + "\n" + note.Footnote)
	if t.density.tail && !t.name.Truncated() && !t.tail.Truncated() && t.Turn == (status.Turn{}) {
		return note
	}
	note.Title, note.Status, note.StatusInk = t.Name, t.State, kit.ToneInk(t.Tone)
	note.Footnote = strings.TrimSpace(t.Folder + "\n" + note.Footnote)
	if t.Tail != t.Folder && !asking {
		note.Body = t.Tail
	}
	note.Prompt = t.Turn.Prompt
	if t.Turn.Message != "" && t.Tone != present.Failed && !asking {
		note.Body = t.Turn.Message
	}
	return note
}

func linksOf(row present.Row) popup.Links {
	return popup.Links{Session: row.ID, Pulls: row.Pulls, Tabs: row.Tabs}
}
