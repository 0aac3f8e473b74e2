package board

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"perch/internal/plain"
)

// The limits are far above real use.
const (
	MaxTitle = 300
	MaxBytes = 1 << 20
	MaxCards = 50_000
)

// The keys of the front matter that Perch reads.
const (
	keyID      = "id"
	keyTitle   = "title"
	keyKind    = "kind"
	keyStatus  = "status"
	keyCreated = "created"
	keyFiledBy = "filed_by"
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
	// Fault is why the file cannot be read, if it cannot. Such a card is never changed.
	Fault string
}

// bareCard is what a file's name alone tells.
func bareCard(path string) Card {
	name := filepath.Base(path)
	stem := plain.Line(strings.TrimSuffix(name, filepath.Ext(name)), MaxTitle)
	return Card{ID: ID(stem), Title: stem, Path: path}
}

// parseCard leaves Kind and Step as written. The document is nil if the card has a fault.
func parseCard(path string, data []byte) (Card, *document) {
	c := bareCard(path)
	d, err := parseDocument(data)
	if err != nil {
		c.Fault = err.Error()
		return c, nil
	}
	fields, err := d.fields(keyID, keyTitle, keyKind, keyStatus, keyCreated, keyFiledBy)
	for i := range fields {
		fields[i] = plain.Line(fields[i], MaxTitle)
	}
	c.Body = d.body()
	c.ID, c.Title = cmp.Or(ID(fields[0]), c.ID), cmp.Or(fields[1], heading(c.Body), c.Title)
	c.Kind, c.Step, c.Created, c.FiledBy = fields[2], fields[3], parseTime(fields[4]), fields[5]
	if err != nil {
		c.Fault, d = plain.Line(err.Error(), MaxTitle), nil
	}
	return c, d
}

// heading returns the heading that the body begins with, if it does.
func heading(body string) string {
	line := plain.FirstLine(body)
	if text, spaced := strings.CutPrefix(strings.TrimLeft(line, "#"), " "); spaced {
		return plain.Line(text, MaxTitle)
	}
	return ""
}

// parseTime serves only to order cards, so a date that it cannot read is no fault.
func parseTime(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04", time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.Local() // a zone made by Parse would keep two readings of a card from being equal
		}
	}
	return time.Time{}
}

func (id ID) folded() string { return strings.ToLower(string(id)) }

// namesFile reports whether name is one that Add could have given to the card.
func (id ID) namesFile(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), "-"+id.folded()+".md")
}
