package board

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"perch/persist"
)

// lockWait outlasts the renaming of a step that holds thousands of cards.
const lockWait = time.Minute

// Board is a folder of cards.
type Board struct {
	Dir string
	// root must exist for Dir to be made, so that cards never go where a drive ought to be mounted.
	root string
	// workspaceDir is the folder of the workspace that it belongs to.
	workspaceDir string
	// store, if set, gives the current folder of the workspace's board.
	store     *Store
	workspace string
}

// Exists reports whether the folder is there. The first card makes it.
func (b Board) Exists() bool { return persist.CheckFolder(b.Dir) == nil }

// InUse reports whether the user has chosen the folder, or it has anything in it.
func (b Board) InUse() bool {
	dir, err := os.Open(b.Dir)
	if err != nil {
		return false
	}
	defer dir.Close()
	_, err = dir.Readdirnames(1)
	return err == nil || b.Dir != Location{}.In(b.workspaceDir).Dir
}

// Check says why the folder cannot be used, if it cannot. Sessions read and write cards
// unasked, so a link that came with a clone must not lead them out of the workspace.
func (b Board) Check() error {
	if err := persist.CheckFolder(b.root); err != nil || !within(b.root, b.Dir) {
		return err
	}
	const advice = "remove the link, or choose a folder with: perch board folder DIR"
	for path := b.Dir; len(path) > len(b.root); path = filepath.Dir(path) {
		if target, err := os.Readlink(path); err == nil && persist.CheckFolder(path) != nil {
			return fmt.Errorf("%s is a link to %s, which is not a folder; %s", path, target, advice)
		}
	}
	if target := persist.Resolve(b.Dir); !within(persist.Resolve(b.root), target) {
		return fmt.Errorf("the board's folder %s leads outside the workspace, to %s; %s", b.Dir, target, advice)
	}
	return nil
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// linked reports whether a link in the workspace decides where the folder is.
func (b Board) linked() bool {
	rel, err := filepath.Rel(b.root, b.Dir)
	return err != nil || filepath.IsLocal(rel) && persist.Resolve(b.Dir) != filepath.Join(persist.Resolve(b.root), rel)
}

// isDefault reports whether the folder is the one that Perch makes. Any other may hold notes that are no cards.
func (b Board) isDefault() bool { return b.Dir == Location{}.In(b.workspaceDir).Dir && !b.linked() }

// WritableFrom returns the folder that a sandbox must let a session in dir write to, or nothing if there is none to add.
// It makes the folder, which such a session could not. A link is not followed: it could lead to .git.
func (b Board) WritableFrom(dir string) string {
	folder := persist.Resolve(b.Dir)
	if b.Check() != nil || b.linked() || !within(persist.Resolve(dir), folder) && b.make() != nil {
		return ""
	}
	return folder
}

// names returns those of the files that may be cards. Links are skipped, as one that
// came with a clone could point at any of the user's files.
func (b Board) names() (names []string, err error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(b.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if entry.Type().IsRegular() && strings.HasSuffix(name, ".md") && name[0] != '.' && name != "readme.md" {
			names = append(names, entry.Name())
		}
	}
	if len(names) > MaxCards {
		return nil, fmt.Errorf("%s has %d Markdown files, and the limit is %d", b.Dir, len(names), MaxCards)
	}
	return names, err
}

func (b Board) make() error {
	if err := b.Check(); err != nil {
		return err
	}
	return os.MkdirAll(b.Dir, 0o777)
}

// current returns the board at its current folder, which may have moved.
func (b Board) current() (Board, error) {
	if b.store == nil {
		return b, nil
	}
	places, err := b.store.ReadLocations()
	if err != nil {
		return b, err
	}
	return b.store.Board(b.workspace, b.workspaceDir, places.Of[b.workspace]), nil
}

// locked runs change while no other Perch process writes to the board. The board may have
// moved while the lock was awaited, so change is given the one to write to.
func (b Board) locked(change func(Board) error) error {
	for {
		unlock, err := b.lock()
		if err != nil {
			return err
		}
		now, err := b.current()
		if err == nil && now == b {
			defer unlock()
			return change(b)
		}
		unlock()
		if err != nil {
			return err
		}
		b = now
	}
}

// madeAndLocked is locked for a change that needs the folder to be there.
func (b Board) madeAndLocked(change func(Board) error) error {
	if err := b.make(); err != nil {
		return err
	}
	return b.locked(func(now Board) error {
		if err := now.make(); err != nil {
			return err
		}
		return change(now)
	})
}

func (b Board) lock() (unlock func(), err error) {
	if err := b.Check(); err != nil || !b.Exists() { // with no folder there is no card to contend for
		return func() {}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	unlock, err = persist.LockFolder(ctx, b.Dir)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("another process has kept %s locked for a minute", b.Dir)
	case err != nil:
		return nil, fmt.Errorf("lock %s: %w", b.Dir, err)
	}
	return unlock, nil
}
