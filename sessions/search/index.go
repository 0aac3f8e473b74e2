// Package search finds prompts and replies in every transcript on the machine.
//
// Its index is a copy of just those, in a private file for each 4 MB of a transcript, with a filter in memory that
// rules most files out. A search builds whatever is missing, old or damaged, so the folder can be deleted at any time.
// A hit is read from the transcript itself, so the index can never show what is no longer there.
package search

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"perch/sessions/agent"
	"perch/sessions/history"
)

// partSize is small enough that the newest part of any transcript is built in a moment.
const partSize = 4 << 20

// Source is a transcript, and the agent that wrote it.
type Source struct {
	agent.Transcript
	Kind   agent.Kind
	Format agent.Transcripts
}

// transcript is a Source as one search found it.
type transcript struct {
	Source
	stamp stamp
	parts int
}

func (t *transcript) timeOf(m agent.Message) time.Time {
	if m.At.IsZero() {
		return time.Unix(0, t.stamp.Modified)
	}
	return m.At
}

type partKey struct {
	path   string
	number int
}

// Index is safe for concurrent use.
type Index struct {
	dir      string
	partSize int64

	mu    sync.Mutex // guards the fields below
	parts map[partKey]*part
	// kept has the number of parts of each transcript at the last Prune. It is nil before the first.
	kept map[string]int
}

// NewIndex returns the index in dir, which the first search makes.
func NewIndex(dir string) *Index {
	return &Index{dir: dir, partSize: partSize, parts: map[partKey]*part{}}
}

// Exists reports whether there has ever been a search.
func (x *Index) Exists() bool {
	_, err := os.Stat(x.dir)
	return err == nil
}

func (x *Index) path(key partKey) string {
	sum := sha256.Sum256([]byte(key.path))
	return filepath.Join(x.dir, fmt.Sprintf("%x-%d", sum[:12], key.number))
}

// stat returns the sources that are files, the last written first.
func (x *Index) stat(sources []Source) (found []*transcript, failure error) {
	for _, source := range sources {
		info, err := os.Stat(source.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			failure = cmp.Or(failure, err)
		case info.Mode().IsRegular():
			found = append(found, &transcript{source, stamp{info.Size(), info.ModTime().UnixNano()}, int((info.Size() + x.partSize - 1) / x.partSize)})
		}
	}
	slices.SortFunc(found, func(a, b *transcript) int { return cmp.Compare(b.stamp.Modified, a.stamp.Modified) })
	return found, failure
}

// Prune forgets all but the sources. A search does so too.
func (x *Index) Prune(sources []Source) error {
	found, err := x.stat(sources)
	return errors.Join(err, x.prune(found))
}

func (x *Index) prune(transcripts []*transcript) (failure error) {
	kept := make(map[string]int, len(transcripts))
	for _, t := range transcripts {
		kept[t.Path] = t.parts
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	lost := x.kept == nil
	for path, parts := range x.kept {
		lost = lost || kept[path] < parts
	}
	x.kept = kept
	if !lost {
		return nil
	}
	maps.DeleteFunc(x.parts, func(key partKey, _ *part) bool { return key.number >= kept[key.path] })
	entries, _ := os.ReadDir(x.dir) // if it is there but unusable, saving says so
	if len(entries) == 0 {
		return nil
	}
	wanted := map[string]bool{}
	for path, parts := range kept {
		for number := range parts {
			wanted[x.path(partKey{path, number})] = true
		}
	}
	for _, entry := range entries {
		if path := filepath.Join(x.dir, entry.Name()); !wanted[path] {
			failure = cmp.Or(failure, os.Remove(path))
		}
	}
	if failure != nil {
		x.kept = nil // so that the next tries again
	}
	return failure
}

// current returns a part if it is in memory and up to date.
func (x *Index) current(t *transcript, number int) *part {
	if p := x.remembered(partKey{t.Path, number}); p != nil && p.Stamp == t.stamp {
		return p
	}
	return nil
}

func (x *Index) remembered(key partKey) *part {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.parts[key]
}

func (x *Index) remember(key partKey, p *part) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.parts[key] = p
}

// update returns a part that is up to date. If it had to build one, it returns the text too, even if that could not be saved.
func (x *Index) update(t *transcript, number int) (*part, []byte, error) {
	key := partKey{t.Path, number}
	p := x.remembered(key)
	if p == nil {
		p, _ = loadPart(x.path(key)) // whatever is wrong with it, it is built again
	}
	if p == nil || p.Stamp != t.stamp && !x.onlyGrew(t, number, p) {
		return x.build(t, number)
	}
	checked := *p
	checked.Stamp = t.stamp
	x.remember(key, &checked)
	return &checked, nil, nil
}

// onlyGrew reports whether all that has changed in a transcript comes after a part.
func (x *Index) onlyGrew(t *transcript, number int, p *part) bool {
	if !p.Whole || t.stamp.Size <= p.Stamp.Size {
		return false
	}
	file, err := history.Open(t.Format, t.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	return file.Checksum(int64(number+1)*x.partSize) == p.Checksum
}

func (x *Index) build(t *transcript, number int) (*part, []byte, error) {
	file, err := history.Open(t.Format, t.Path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	p, text, err := buildPart(t, file, int64(number)*x.partSize, x.partSize)
	if err != nil {
		return nil, nil, err
	}
	key := partKey{t.Path, number}
	if err := p.save(x.path(key), text); err != nil {
		return p, text, fmt.Errorf("searches will be slow, as their index cannot be saved: %v", err) //nolint:errorlint // it must not pass for a deleted transcript
	}
	x.remember(key, p)
	return p, text, nil
}
