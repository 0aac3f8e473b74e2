package history

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"perch/sessions/agent"
)

const (
	// window is how many bytes are read at a time.
	window = 128 << 10
	// A page ends at pageEntries, or at pageBytes if it has any entry.
	pageEntries, pageBytes = 80, 2 << 20
	// maxToolText is how much is kept of a tool's input, and of its output.
	maxToolText = 32 << 10
)

// Position is the place of a message in its transcript.
type Position struct {
	// Offset is where its line starts, and Index counts the messages before it in that line.
	Offset int64 `json:"offset"`
	Index  int   `json:"index"`
}

// Compare orders positions from the oldest.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Offset, other.Offset), cmp.Compare(p.Index, other.Index))
}

// Entry is a message and its place.
type Entry struct {
	Position
	agent.Message
}

// Page is the messages in a range of bytes, oldest first.
type Page struct {
	Entries []Entry `json:"entries"`
	From    int64   `json:"from"`
	To      int64   `json:"to"`
	// Last says that nothing followed it when it was read.
	Last bool `json:"last"`
}

// Read returns the page that has a range of bytes.
func (f *File) Read(from, to int64) (page Page, err error) {
	to = min(to, f.Size())
	page.From = from
	page.To, err = f.Lines(from, to, func(offset int64, line []byte) {
		if slices.Contains(f.content.seams, offset) {
			page.Entries = append(page.Entries, Entry{Position{Offset: offset}, agent.Message{Role: agent.Notice, Text: "Another conversation begins here"}})
		}
		for i, message := range f.format.ParseLine(line).Messages {
			if !message.Said() && len(message.Text) > maxToolText {
				message.Text = strings.ToValidUTF8(message.Text[:maxToolText], "") + "\n… the rest is left out"
			}
			page.Entries = append(page.Entries, Entry{Position{offset, i}, message})
		}
	})
	page.Last = page.To < to || to == f.Size()
	return page, err
}

// Before returns the page that ends at offset, or at the end of the file if that comes first.
func (f *File) Before(ctx context.Context, offset int64) (Page, error) {
	offset = min(max(offset, 0), f.Size())
	page := Page{From: offset, To: offset, Last: offset == f.Size()}
	for page.From > 0 && !page.full() {
		earlier, err := f.Read(max(page.From-window, 0), page.From)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return Page{}, err
		}
		if earlier.To < page.From {
			page.To, page.Last = earlier.To, true
		}
		page.From, page.Entries = earlier.From, slices.Concat(earlier.Entries, page.Entries)
	}
	return page, nil
}

// After returns the page that starts at offset.
func (f *File) After(ctx context.Context, offset int64) (Page, error) {
	offset = min(max(offset, 0), f.Size())
	page := Page{From: offset, To: offset}
	for !page.Last && !page.full() {
		later, err := f.Read(page.To, page.To+window)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return Page{}, err
		}
		page.To, page.Last, page.Entries = later.To, later.Last, append(page.Entries, later.Entries...)
	}
	return page, nil
}

// Around returns the pages on both sides of offset, as one.
func (f *File) Around(ctx context.Context, offset int64) (Page, error) {
	before, err := f.Before(ctx, offset)
	if err != nil {
		return Page{}, err
	}
	page, err := f.After(ctx, before.To)
	page.From, page.Entries = before.From, append(before.Entries, page.Entries...)
	return page, err
}

func (p Page) full() bool {
	return len(p.Entries) >= pageEntries || len(p.Entries) > 0 && p.To-p.From >= pageBytes
}
