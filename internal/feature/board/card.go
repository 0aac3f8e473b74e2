package board

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"perch/internal/base/plain"
)

// The limits are far above real use.
const (
	MaxTitle = 300
	MaxBytes = 1 << 20
	MaxCards = 50_000
)

// ID names a card on its board, in any letter case.
type ID string

// Card is one Markdown file. All its text but the body is one printable line.
type Card struct {
	// ID is the one in the front matter or, with none there, the file's name less ".md".
	ID    ID
	Title string
	// Kind and Step are spelled as in the Layout, and are its first if the card names none.
	// One that the Layout lacks is as the card has it: see Layout.Column.
	Kind, Step string
	// Body has LF line ends, whatever the file has.
	Body string
	Path string
	// FiledBy is set when a session filed the card.
	FiledBy string
	// Created is zero if the card does not say.
	Created, Modified time.Time
	// Error is why the file cannot be read, if it cannot. Such a card is never changed.
	Error string
	// Warning is an error that affects only the card's place in the order.
	Warning string
}

// cardFromName is what a file's name alone tells.
func cardFromName(path string) Card {
	name := filepath.Base(path)
	stem := plain.Line(strings.TrimSuffix(name, filepath.Ext(name)), MaxTitle)
	return Card{ID: ID(stem), Title: stem, Path: path}
}

// parseCard leaves Kind and Step as written. The document is nil if the card has an error.
func parseCard(path string, data []byte, layout Layout) (Card, *document) {
	c := cardFromName(path)
	d, err := parseDocument(data)
	if err == nil {
		err = c.read(d, layout)
	}
	if err != nil {
		c.Error, d = plain.Line(err.Error(), MaxTitle), nil
	}
	return c, d
}

// read fills in as many fields as it can, even for a damaged card.
func (c *Card) read(d *document, layout Layout) error {
	fields, fieldErr := d.fields(keyID, keyTitle, keyKind, keyStatus, keyCreated, keyFiledBy)
	id, title, kind, status, created, filedBy := fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]
	if title == "" {
		title = d.fallback(keyTitle, func(text string) bool { return text != "" })
	}
	if kind == "" {
		kind = d.fallback(keyKind, func(text string) bool { return isOneOf(layout.Kinds, text) })
	}
	if created == "" {
		created = d.fallback(keyCreated, func(text string) bool { t, _ := parseDate(text); return !t.IsZero() })
	}
	step, stepErr := d.step(status, layout)
	at, dateErr := parseDate(created)
	if dateErr != nil {
		c.Warning = fmt.Sprintf("created “%s” %v", plain.Line(created, maxName), dateErr)
	}
	c.Body = d.body()
	c.ID, c.Title = cmp.Or(ID(id), c.ID), cmp.Or(title, heading(c.Body), c.Title)
	c.Kind, c.Step, c.Created, c.FiledBy = kind, step, at, filedBy
	return cmp.Or(fieldErr, stepErr, d.strayFields(layout))
}

// heading returns the heading that the body begins with, if it does.
func heading(body string) string {
	line := plain.FirstLine(body)
	if text, spaced := strings.CutPrefix(strings.TrimLeft(line, "#"), " "); spaced {
		return plain.Line(text, MaxTitle)
	}
	return ""
}

func (id ID) folded() string { return strings.ToLower(string(id)) }

// namesFile reports whether name is one that Add could have given to the card.
func (id ID) namesFile(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), "-"+id.folded()+".md")
}
