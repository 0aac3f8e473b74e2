package board

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"perch/persist"
)

// maxMovedBytes lets a card that has grown too long move with the others.
const maxMovedBytes = 64 << 20

// A transfer is one file on its way to another folder.
type transfer struct {
	from, to string
	info     fs.FileInfo
	// read is what the file held, and written what its copy holds.
	read, written []byte
	// duplicate says that the same file is there already.
	duplicate bool
}

// moveCardsTo moves the cards and board.json to another board, and counts the cards. It
// copies them all before it calls switched, and deletes them only after, so after any
// failure the board in use has every card.
func (b Board) moveCardsTo(to Board, switched func() error) (cards int, err error) {
	if persist.Resolve(b.Dir) == persist.Resolve(to.Dir) {
		return 0, switched()
	}
	if err := b.Check(); err != nil {
		return 0, err
	}
	if !b.Exists() { // it cannot be locked, so a first card may yet get in ahead of the switch
		if err := switched(); err != nil || !b.Exists() {
			return 0, err
		}
	}
	err = b.locked(func(Board) error {
		s := b.Read()
		transfers, err := s.transfersTo(to)
		if err != nil {
			return err
		}
		if err := to.make(); err != nil {
			return err
		}
		if err := copyAll(transfers, switched); err != nil {
			return err
		}
		for _, t := range transfers {
			err = errors.Join(err, t.finish())
		}
		cards = len(s.Cards)
		return err
	})
	return cards, err
}

// transfersTo changes nothing, and fails unless every file can go.
func (s Snapshot) transfersTo(to Board) (transfers []transfer, err error) {
	if s.Error != "" {
		return nil, s.Err()
	}
	own := to.isDefault()
	for _, c := range s.Cards {
		t, err := newTransfer(c.Path, to, func(data []byte) ([]byte, error) {
			if own {
				return data, nil
			}
			return withCardFields(c.Path, data, s.Layout)
		})
		if err != nil {
			return nil, err
		}
		transfers = append(transfers, t)
	}
	t, err := newTransfer(filepath.Join(s.Dir, LayoutFile), to, func(data []byte) ([]byte, error) { return data, nil })
	if errors.Is(err, fs.ErrNotExist) {
		return transfers, nil
	}
	return append(transfers, t), err
}

// withCardFields makes sure that a plain note is still a card in a folder where notes are not.
func withCardFields(path string, data []byte, layout Layout) ([]byte, error) {
	c, d := parseCard(path, data, layout)
	switch {
	case hasCardFields(path, data, d, layout):
		return data, nil
	case d == nil:
		return nil, fmt.Errorf("%w; fix or remove it first", c.Err())
	}
	c = layout.canonicalize(c)
	d.set(keyKind, c.Kind)
	d.set(keyStatus, c.Step)
	return d.bytes(), nil
}

func newTransfer(path string, to Board, convert func([]byte) ([]byte, error)) (t transfer, err error) {
	t = transfer{from: path, to: filepath.Join(to.Dir, filepath.Base(path))}
	t.info, err = os.Lstat(path)
	if err != nil {
		return t, err
	}
	t.read, err = persist.ReadFile(path, maxMovedBytes)
	if err != nil {
		return t, err
	}
	t.written, err = convert(t.read)
	if err != nil {
		return t, err
	}
	theirs, err := os.Lstat(t.to)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return t, nil
	case err != nil:
		return t, err
	case !theirs.Mode().IsRegular() || !holds(t.to, t.written):
		return t, fmt.Errorf("%s has a different %s already; rename or remove one of them", to.Dir, theirs.Name())
	}
	t.duplicate = true
	return t, nil
}

func holds(path string, data []byte) bool {
	there, err := persist.ReadFile(path, maxMovedBytes)
	return err == nil && bytes.Equal(there, data)
}

// copyAll deletes its copies if it fails, so that they do not block a retry.
func copyAll(transfers []transfer, switched func() error) (err error) {
	var copies []string
	for _, t := range transfers {
		if err == nil && !t.duplicate {
			copies, err = append(copies, t.to), t.copy()
		}
	}
	if err == nil {
		return switched() // it may fail after taking effect, so the copies stay
	}
	for _, path := range copies {
		_ = os.Remove(path) // the last may not have been made
	}
	return err
}

func (t transfer) copy() error {
	if err := persist.WriteFile(t.to, t.written); err != nil {
		return err
	}
	return cmp.Or(os.Chmod(t.to, t.info.Mode().Perm()), os.Chtimes(t.to, t.info.ModTime(), t.info.ModTime()))
}

// finish deletes the original, unless an editor, which takes no lock, has saved it since it was copied.
func (t transfer) finish() error {
	if !holds(t.from, t.read) {
		return fmt.Errorf("the board has moved, but %s was changed meanwhile and is left where it was", t.from)
	}
	return os.Remove(t.from)
}
