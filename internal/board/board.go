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
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"perch/internal/plain"
	"perch/persist"
)

// Board is a folder of cards.
type Board struct {
	Dir string
	// root must exist for Dir to be made, so that cards never go where a drive ought to be mounted.
	root string
}

// Snapshot is a board at one moment. One that was published is never modified.
type Snapshot struct {
	Dir    string
	Layout Layout
	// Cards are oldest first.
	Cards []Card
	// Fault is why the folder or its board.json cannot be read. The Layout is then the default one, and writes fail.
	Fault string
}

// Err is the Fault as an error, or nil.
func (s Snapshot) Err() error {
	if s.Fault == "" {
		return nil
	}
	return errors.New(s.Fault)
}

// Exists reports whether the folder is there. The first card makes it.
func (b Board) Exists() bool { return persist.CheckFolder(b.Dir) == nil }

// Read returns the board as it is now.
func (b Board) Read() Snapshot { return (&reader{board: b}).read() }

// reader reads a board again and again, and parses only the files that have changed.
type reader struct {
	board Board
	files map[string]file // by name
	last  Snapshot
}

type file struct {
	card Card // as written
	size int64
	// settled says that it was read long enough after its last change for another to show in its time stamp.
	settled bool
}

// stampGrain is the coarsest that file systems keep time.
const stampGrain = 2 * time.Second

func (r *reader) read() Snapshot {
	r.refresh()
	return r.last
}

func (r *reader) refresh() (changed bool) {
	layout, layoutErr := r.board.Layout()
	names, err := r.board.names()
	now := Snapshot{Dir: r.board.Dir, Layout: layout}
	if err := cmp.Or(err, layoutErr); err != nil {
		now.Fault = plain.Line(err.Error(), 1000)
	}
	changed = r.files == nil || len(names) != len(r.files) || now.Fault != r.last.Fault || !layout.Equal(r.last.Layout)
	files := make(map[string]file, len(names))
	for i, f := range r.rereadAll(names) {
		if changed = changed || f.card != r.files[names[i]].card; f.card.Path != "" {
			files[names[i]] = f
		}
	}
	if r.files = files; !changed {
		return false
	}
	now.Cards = make([]Card, 0, len(files))
	for _, f := range files {
		now.Cards = append(now.Cards, layout.place(f.card))
	}
	slices.SortFunc(now.Cards, func(a, b Card) int { return cmp.Or(a.Created.Compare(b.Created), strings.Compare(a.Path, b.Path)) })
	separate(now.Cards)
	r.last = now
	return true
}

// rereadAll shares a large board among the processors.
func (r *reader) rereadAll(names []string) []file {
	const leastShare = 500
	files, share := make([]file, len(names)), max(leastShare, len(names)/runtime.GOMAXPROCS(0)+1)
	var readers sync.WaitGroup
	for first := 0; first < len(names); first += share {
		readers.Go(func() {
			for i := first; i < min(first+share, len(names)); i++ {
				files[i] = reread(filepath.Join(r.board.Dir, names[i]), r.files[names[i]])
			}
		})
	}
	readers.Wait()
	return files
}

// names returns those of the cards' files. Links are passed over, as one that came with
// a clone could point at any of the user's files, and sessions may list cards unasked.
func (b Board) names() (names []string, err error) {
	entries, err := os.ReadDir(b.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, b.checkRoot()
	}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if entry.Type().IsRegular() && strings.HasSuffix(name, ".md") && name[0] != '.' && name != "readme.md" {
			names = append(names, entry.Name())
		}
	}
	if len(names) > MaxCards {
		return nil, fmt.Errorf("%s has %d cards, and the limit is %d", b.Dir, len(names), MaxCards)
	}
	return names, err
}

func (b Board) checkRoot() error { return persist.CheckFolder(b.root) }

// reread returns the zero file for one that has gone.
func reread(path string, before file) file {
	info, err := os.Lstat(path)
	if err != nil {
		return file{}
	}
	if before.settled && info.Size() == before.size && info.ModTime().Equal(before.card.Modified) {
		return before
	}
	f := file{size: info.Size(), settled: time.Since(info.ModTime()).Abs() > stampGrain}
	f.card, _ = load(path, info)
	f.settled = f.settled && f.card.Fault == "" // mending a file's permissions leaves its time alone
	return f
}

// load returns a card as written, and its document unless it has a fault.
func load(path string, info fs.FileInfo) (c Card, d *document) {
	c = bareCard(path)
	if info.Size() > MaxBytes {
		c.Fault = errTooLong.Error()
	} else if data, err := os.ReadFile(path); err != nil {
		c.Fault = plain.Line(err.Error(), 1000)
	} else {
		c, d = parseCard(path, data)
	}
	c.Modified = info.ModTime()
	return c, d
}

var errTooLong = errors.New("a card can hold at most 1 MB")

// separate gives cards that share an id, as a copied file does, their files' names instead.
// The one file that is named for the id keeps it.
func separate(cards []Card) {
	type claims struct{ all, named int }
	byID := make(map[string]claims, len(cards))
	for _, c := range cards {
		n := byID[c.ID.folded()]
		if n.all++; c.ID.namesFile(c.Path) {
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
		if likely = reread(filepath.Join(b.Dir, named[0]), file{}); likely.card.ID.folded() == ref.folded() {
			return layout.place(likely.card), layout, nil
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
	if err := likely.card.Damage(); err != nil { // its id is lost in the damage
		return Card{}, layout, err
	}
	return Card{}, layout, fmt.Errorf("there is no card %q in %s; perch task ls lists them", ref, b.Dir)
}
