package transcript

import (
	"cmp"
	"slices"
	"time"

	"perch/internal/base/plain"
	"perch/sessions/agent"
	"perch/sessions/history"
	"perch/ui/markdown"
	"perch/ui/present"
)

// row is a message that has been read.
type row struct {
	history.Entry
	item *markdown.Item
	// A tool call and its result are one item, the call's, once both have been read.
	call, result *row
}

// newRows parses a page, and so is not for the UI thread.
func newRows(page history.Page, now time.Time) []*row {
	rows := make([]*row, len(page.Entries))
	for i, entry := range page.Entries {
		rows[i] = &row{Entry: entry}
	}
	pair(rows)
	for _, r := range rows {
		if r.call == nil {
			r.item = r.newItem(now)
		}
	}
	return rows
}

// pair ties results to their calls, and returns the calls that had none before.
func pair(rows []*row) (answered []*row) {
	waiting := map[string]*row{}
	for _, r := range rows {
		switch call := waiting[r.Call]; {
		case r.Call == "" || r.call != nil || r.result != nil:
		case r.Role == agent.ToolCall:
			waiting[r.Call] = r
		case call != nil:
			r.call, call.result, answered = call, r, append(answered, call)
			delete(waiting, r.Call)
		}
	}
	return answered
}

func (r *row) newItem(now time.Time) *markdown.Item {
	switch r.Role {
	case agent.User:
		heading := "You"
		if !r.At.IsZero() {
			heading = plain.Join(heading, present.ShortTime(r.At, now))
		}
		return markdown.NewPrompt(heading, r.Text)
	case agent.Assistant:
		return markdown.NewReply(r.Text)
	case agent.ToolCall:
		result := cmp.Or(r.result, &row{})
		return markdown.NewFold(r.Tool, r.Summary, result.Failed, r.Text, result.Text)
	case agent.ToolResult:
		return markdown.NewFold("Output", plain.Line(plain.Unstyled(plain.FirstLine(r.Text)), 200), r.Failed, r.Text)
	}
	return markdown.NewNote(r.Text, r.Failed)
}

func itemsOf(rows []*row) (items []*markdown.Item) {
	for _, r := range rows {
		if r.call == nil {
			items = append(items, r.item)
		}
	}
	return items
}

func rowAt(rows []*row, at history.Position) *row {
	if i, found := slices.BinarySearchFunc(rows, at, func(r *row, at history.Position) int { return r.Compare(at) }); found {
		return rows[i]
	}
	return nil
}
