package worktree

import (
	"maps"
	"path/filepath"
	"slices"

	"perch/internal/tool/git"
)

// Edits is the files that one session has edited, placed in their checkouts.
type Edits struct {
	checkouts map[string]bool
	files     map[file]bool
}

// file is the same in every worktree of a repository.
type file struct{ repository, path string }

// LocateEdits works out where each of the absolute paths is. Those outside any checkout are left out.
func LocateEdits(paths []string) Edits {
	e := Edits{checkouts: map[string]bool{}, files: map[file]bool{}}
	for _, path := range paths {
		if c, relative, ok := git.Locate(path); ok {
			e.checkouts[c.Root], e.files[file{c.Repository(), filepath.ToSlash(relative)}] = true, true
		}
	}
	return e
}

// Overlap is how two sessions' edits meet. It is zero if they do not.
type Overlap struct {
	// Checkout is one that both have edited in.
	Checkout string
	// Files are those that both have edited, in that checkout or in two worktrees.
	Files []string
}

// Overlap compares two sessions' edits. It does no I/O.
func (e Edits) Overlap(other Edits) (o Overlap) {
	for _, root := range slices.Sorted(maps.Keys(e.checkouts)) {
		if other.checkouts[root] {
			o.Checkout = root
		}
	}
	for f := range e.files {
		if other.files[f] {
			o.Files = append(o.Files, f.path)
		}
	}
	slices.Sort(o.Files)
	return o
}
