package board

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"perch/internal/base/plain"
	"perch/persist"
)

// maxSlug keeps a file's name within 255 bytes in any script.
const maxSlug = 50

// Draft is a card to be filed. Only its title is required.
type Draft struct {
	Title, Kind, Step, Body, FiledBy string
}

// Add files a card, and makes the board's folder if it is the first.
func (b Board) Add(draft Draft) (c Card, err error) {
	if _, err := checkTitle(draft.Title); err != nil {
		return c, err
	}
	err = b.madeAndLocked(func(b Board) error {
		c, err = b.add(draft)
		return err
	})
	return c, err
}

func (b Board) add(draft Draft) (c Card, err error) {
	layout, err := b.Layout()
	if err != nil {
		return c, err
	}
	id := persist.NewID(7)     // random, so that cards filed on two branches do not clash
	d, _ := parseDocument(nil) // an empty document is valid
	d.set(keyID, id)
	if err := (Edit{Title: &draft.Title, Kind: &draft.Kind, Step: &draft.Step, Body: &draft.Body}).apply(d, Card{}, layout); err != nil {
		return c, err
	}
	d.splice(d.end, d.end, keyCreated+": "+time.Now().Format("2006-01-02T15:04:05.000Z07:00")+d.eol)
	if by := plain.Line(draft.FiledBy, MaxTitle); by != "" {
		d.set(keyFiledBy, by)
	}
	// The id keeps the name from being one that Windows reserves, or another card's.
	name := cmp.Or(plain.Slug(strings.ToLower(draft.Title), maxSlug), "card") + "-" + id + ".md"
	c, err = save(filepath.Join(b.Dir, name), d, layout)
	return layout.canonicalize(c), err
}

// Edit is a change to a card. What is nil is left alone.
type Edit struct {
	Title, Kind, Step, Body *string
	// IfBody, if set, is the body that the card must still have, or else the error is ErrChanged.
	IfBody *string
}

// ErrChanged says that somebody else got to the card first.
var ErrChanged = errors.New("the card was changed elsewhere in the meantime")

// Edit changes a card, and returns it as it now is.
func (b Board) Edit(ref ID, edit Edit) (c Card, err error) {
	err = b.locked(func(b Board) error {
		var layout Layout
		c, layout, err = b.find(ref)
		if err == nil {
			c, err = rewrite(c, layout, layout, edit)
		}
		return err
	})
	return c, err
}

// Move puts a card in a step.
func (b Board) Move(ref ID, step string) (Card, error) {
	if fold(step) == "" {
		return Card{}, errors.New("the step is missing")
	}
	return b.Edit(ref, Edit{Step: &step})
}

// Finish puts a card in the first closing step.
func (b Board) Finish(ref ID) (c Card, err error) {
	err = b.locked(func(b Board) error {
		var layout Layout
		c, layout, err = b.find(ref)
		if err == nil {
			c, err = rewrite(c, layout, layout, Edit{Step: new(layout.Done())})
		}
		return err
	})
	return c, err
}

// PutBack returns a card to the step that Start took it from, unless it has left the working step since.
func (b Board) PutBack(ref ID, step string) error {
	return b.locked(func(b Board) error {
		c, layout, err := b.find(ref)
		if err != nil || c.Step != layout.Working() {
			return err
		}
		layout.Steps = append(layout.Steps, Step{Name: step}) // it may have been in one that the board lacks
		_, err = rewrite(c, layout, layout, Edit{Step: &step})
		return err
	})
}

// Remove deletes a card's file.
func (b Board) Remove(ref ID) error {
	return b.locked(func(b Board) error {
		c, _, err := b.find(ref)
		if err != nil {
			return err
		}
		return os.Remove(c.Path)
	})
}

// rewrite reads the file again just before writing, which narrows the race with
// editors, as they take no lock. It parses with the old layout and writes with the new
// one.
func rewrite(found Card, was, layout Layout, edit Edit) (Card, error) {
	data, err := readHead(found.Path)
	if err != nil {
		return found, err
	}
	c, d := parseCard(found.Path, data, was)
	c.Modified = found.Modified
	if d == nil {
		return found, c.Err()
	}
	c, before := layout.canonicalize(c), string(d.bytes())
	if err := edit.apply(d, c, layout); err != nil {
		return found, err
	}
	if string(d.bytes()) != before {
		c, err = save(c.Path, d, layout)
	}
	c.ID = found.ID
	return layout.canonicalize(c), err
}

// Err is the card's Error as an error, or nil.
func (c Card) Err() error {
	if c.Error == "" {
		return nil
	}
	return fmt.Errorf("%s cannot be read, and was left as it is: %s", c.Path, c.Error)
}

func (e Edit) apply(d *document, c Card, layout Layout) error {
	if e.IfBody != nil && *e.IfBody != c.Body {
		return ErrChanged
	}
	for _, field := range []struct {
		key, was string
		text     *string
		vet      func(string) (string, error)
	}{
		{keyTitle, c.Title, e.Title, checkTitle},
		{keyKind, c.Kind, e.Kind, func(kind string) (string, error) { return checkedName("kind", layout.Kinds, kind) }},
		{keyStatus, c.Step, e.Step, func(step string) (string, error) { return checkedName("step", layout.StepNames(), step) }},
	} {
		if field.text == nil || *field.text == field.was && field.was != "" { // even a kind that the layout lacks may stay
			continue
		}
		text, err := field.vet(*field.text)
		if err != nil {
			return err
		}
		if text != field.was {
			d.set(field.key, text)
		}
	}
	if e.Body != nil && normalizeBody(*e.Body) != c.Body {
		d.setBody(normalizeBody(*e.Body), layout)
	}
	return nil
}

func checkTitle(title string) (string, error) {
	title = plain.Line(title, MaxTitle+1)
	switch {
	case title == "":
		return "", errors.New("a card needs a title")
	case utf8.RuneCountInString(title) > MaxTitle:
		return "", fmt.Errorf("a title can have at most %d characters; put the rest in the body", MaxTitle)
	}
	return title, nil
}

// save writes nothing that it could not read back.
func save(path string, d *document, layout Layout) (Card, error) {
	data := d.bytes()
	if len(data) > MaxBytes {
		return Card{}, errTooLong
	}
	c, _ := parseCard(path, data, layout)
	if c.Error != "" {
		return Card{}, fmt.Errorf("the card would be unreadable: %s", c.Error)
	}
	c.Modified = time.Now()
	return c, write(path, data)
}

// write is atomic. A file keeps its permissions, and a new one gets the usual ones, as it belongs to a project.
func write(path string, data []byte) error {
	_, missing := os.Lstat(path)
	// Only by making a file can the umask be learned. It also gives a refusal its system error, which WriteFile does not keep.
	probe := filepath.Join(filepath.Dir(path), ".new-"+rand.Text())
	if err := os.WriteFile(probe, nil, 0o666); err != nil {
		return fmt.Errorf("save %s: %w", path, errors.Unwrap(err))
	}
	usual, err := os.Lstat(probe)
	if err := cmp.Or(err, os.Remove(probe)); err != nil {
		return err
	}
	if err := persist.WriteFile(path, data); err != nil || !errors.Is(missing, fs.ErrNotExist) {
		return err
	}
	_ = os.Chmod(path, usual.Mode().Perm()) // the card is saved, and some drives keep no modes
	return nil
}
