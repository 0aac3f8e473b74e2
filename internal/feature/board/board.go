// Package board is a task board kept as Markdown files in a folder.
//
// The folder is the only truth: people, editors and other processes change it at any
// time, and every call reads it afresh. A write changes only its own field of a card,
// is atomic, and is made under a lock on the folder. A damaged file is never written to.
package board

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"perch/internal/base/plain"
	"perch/persist"
)

// Snapshot is a board at one moment. One that was published is never modified.
type Snapshot struct {
	Dir    string
	Layout Layout
	// Cards are oldest first.
	Cards []Card
	// Notes counts the Markdown files that are no cards.
	Notes int
	// Error is why the folder or its board.json cannot be read. The Layout is then the default one, and writes fail.
	Error string
	// Warning names the keys of board.json that mean nothing to Perch.
	Warning string
}

// Err is the error as an error, or nil.
func (s Snapshot) Err() error {
	if s.Error == "" {
		return nil
	}
	return errors.New(s.Error)
}

// Read returns the board as it is now.
func (b Board) Read() Snapshot {
	s := (&reader{board: b}).read()
	if now, err := b.current(); err == nil && now != b { // its cards may have been moving to another folder
		return now.Read()
	}
	return s
}

// reader reads a board again and again, and parses only the files that have changed.
type reader struct {
	board    Board
	files    map[string]file // by name
	allCards bool            // every file is a card
	last     Snapshot
}

type file struct {
	card Card // as written
	size int64
	// note says that it has no card fields, in a folder where a card needs some. Its content is not kept.
	note bool
	// stable is true if the file was old enough when it was read for any later edit to change its time stamp.
	stable bool
}

// mtimeResolution is the coarsest time stamp resolution of any file system.
const mtimeResolution = 2 * time.Second

func (r *reader) read() Snapshot {
	r.refresh()
	return r.last
}

func (r *reader) refresh() (changed bool) {
	layout, layoutErr := r.board.Layout()
	names, err := r.board.names()
	now := Snapshot{Dir: r.board.Dir, Layout: layout}
	if err := cmp.Or(err, layoutErr); err != nil {
		now.Error = plain.Line(err.Error(), 1000)
	} else if err := r.board.UnknownKeys(); err != nil {
		now.Warning = plain.Line(err.Error(), 1000)
	}
	if own := r.board.isDefault(); own != r.allCards || !layout.Equal(r.last.Layout) { // both decide how a file is read
		r.files, r.allCards = nil, own
	}
	changed = r.files == nil || len(names) != len(r.files) || now.Error != r.last.Error || now.Warning != r.last.Warning
	files := make(map[string]file, len(names))
	for i, f := range r.rereadAll(names, layout) {
		changed = changed || f.card != r.files[names[i]].card
		if f.card.Path != "" {
			files[names[i]] = f
		}
	}
	r.files = files
	if !changed {
		return false
	}
	now.Cards = make([]Card, 0, len(files))
	for _, f := range files {
		if f.note {
			now.Notes++
		} else {
			now.Cards = append(now.Cards, layout.canonicalize(f.card))
		}
	}
	slices.SortFunc(now.Cards, func(a, b Card) int { return cmp.Or(a.Created.Compare(b.Created), strings.Compare(a.Path, b.Path)) })
	resolveDuplicateIDs(now.Cards)
	r.last = now
	return true
}

// rereadAll shares a large board among the processors.
func (r *reader) rereadAll(names []string, layout Layout) []file {
	const leastShare = 500
	files, share := make([]file, len(names)), max(leastShare, len(names)/runtime.GOMAXPROCS(0)+1)
	var readers sync.WaitGroup
	for first := 0; first < len(names); first += share {
		readers.Go(func() {
			for i := first; i < min(first+share, len(names)); i++ {
				files[i] = reread(filepath.Join(r.board.Dir, names[i]), r.files[names[i]], layout, r.allCards)
			}
		})
	}
	readers.Wait()
	return files
}

// reread returns the zero file for one that has gone.
func reread(path string, before file, layout Layout, own bool) file {
	info, err := os.Lstat(path)
	if err != nil {
		return file{}
	}
	if before.stable && info.Size() == before.size && info.ModTime().Equal(before.card.Modified) {
		return before
	}
	f := file{size: info.Size(), stable: time.Since(info.ModTime()).Abs() > mtimeResolution}
	data, err := readHead(path)
	c, d := cardFromName(path), (*document)(nil)
	if err != nil {
		c.Error, f.stable = plain.Line(err.Error(), 1000), false // chmod does not change a file's modification time
	} else {
		c, d = parseCard(path, data, layout)
	}
	f.note = err == nil && !own && !hasCardFields(path, data, d, layout)
	if f.note {
		c = Card{Path: path}
	}
	c.Modified = info.ModTime()
	f.card = c
	return f
}

// readHead reads a card's file, or enough of it to show that it is too long.
func readHead(path string) ([]byte, error) {
	f, err := persist.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxBytes+1))
}

var errTooLong = errors.New("a card can hold at most 1 MB")

// resolveDuplicateIDs handles cards that share an id, as copied files do. Each uses its file name
// as its id, except the file that is named for the id.
func resolveDuplicateIDs(cards []Card) {
	type claims struct{ all, named int }
	byID := make(map[string]claims, len(cards))
	for _, c := range cards {
		n := byID[c.ID.folded()]
		n.all++
		if c.ID.namesFile(c.Path) {
			n.named++
		}
		byID[c.ID.folded()] = n
	}
	for i, c := range cards {
		if n := byID[c.ID.folded()]; n.all > 1 && (n.named != 1 || !c.ID.namesFile(c.Path)) {
			cards[i].ID = ID(plain.Line(filepath.Base(c.Path), MaxTitle))
		}
	}
}

// Find returns the card that has ref as its id or as its file's name, and the layout that it was read by.
func (b Board) Find(ref ID) (Card, Layout, error) {
	c, layout, err := b.find(ref)
	if now, placeErr := b.current(); placeErr == nil && now != b {
		return now.Find(ref)
	}
	return c, layout, err
}

func (b Board) find(ref ID) (Card, Layout, error) {
	layout, err := b.Layout()
	if err != nil {
		return Card{}, layout, err
	}
	names, err := b.names()
	if err != nil {
		return Card{}, layout, err
	}
	// A card that Perch filed is found without reading the others.
	var likely file
	if named := slices.DeleteFunc(names, func(name string) bool { return !ref.namesFile(name) }); len(named) == 1 {
		likely = reread(filepath.Join(b.Dir, named[0]), file{}, layout, b.isDefault())
		if !likely.note && likely.card.ID.folded() == ref.folded() {
			return layout.canonicalize(likely.card), layout, nil
		}
	}
	r := reader{board: b}
	var sharing []string
	for _, c := range r.read().Cards {
		name := filepath.Base(c.Path)
		if c.ID.folded() == ref.folded() || name == string(ref) {
			return c, layout, nil
		}
		if r.files[name].card.ID.folded() == ref.folded() {
			sharing = append(sharing, string(c.ID))
		}
	}
	if len(sharing) > 0 {
		return Card{}, layout, fmt.Errorf("several cards have the id %q; name one by its file: %s", ref, strings.Join(sharing, ", "))
	}
	if err := likely.card.Err(); err != nil { // its id is lost in the damage
		return Card{}, layout, err
	}
	if name := strings.TrimSuffix(string(ref), ".md") + ".md"; r.files[name].note {
		return Card{}, layout, fmt.Errorf("%s is a note and not a card; to make it one, give its front matter the line: status: %s", filepath.Join(b.Dir, name), layout.Steps[0].Name)
	}
	return Card{}, layout, fmt.Errorf("there is no card %q in %s; perch task ls lists them", ref, b.Dir)
}
