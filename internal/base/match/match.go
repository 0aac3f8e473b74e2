// Package match finds words in text as a reader would: in any script, whatever their case,
// accents or line breaks, and through Markdown's marks for emphasis and code.
package match

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Term is a word or a phrase, folded.
type Term string

// Span is a range of bytes in a text.
type Span struct{ From, To int }

// Phrase returns all of text as one Term, which is empty if there is nothing in it to look for.
func Phrase(text string) Term { return Term(strings.TrimSpace(string(AppendFolded(nil, text)))) }

// Terms returns the words of a query, longest first. Words in double quotes are one Term.
func Terms(query string) (terms []Term) {
	for i, part := range strings.Split(query, `"`) {
		words := []string{part}
		if i%2 == 0 {
			words = strings.Fields(part)
		}
		for _, word := range words {
			if term := Phrase(word); term != "" {
				terms = append(terms, term)
			}
		}
	}
	slices.SortStableFunc(terms, func(a, b Term) int { return len(b) - len(a) })
	return terms
}

// In returns where t is in text. The spans are in order, and do not overlap.
func (t Term) In(text string) (spans []Span) {
	folded := string(AppendFolded(make([]byte, 0, len(text)), text))
	var (
		walked []byte // the folded form of text[:at]
		at     int
	)
	// walk returns the letter that gave the nth folded byte.
	walk := func(n int) (letter Span) {
		letter = Span{at, at}
		for len(walked) <= n {
			r, size := utf8.DecodeRuneInString(text[at:])
			walked, letter, at = appendRune(walked, r), Span{at, at + size}, at+size
		}
		return letter
	}
	for t != "" {
		i := strings.Index(folded[len(walked):], string(t))
		if i < 0 {
			break
		}
		i += len(walked)
		spans = append(spans, Span{walk(i).From, walk(i + len(t) - 1).To})
	}
	return spans
}

// AppendFolded appends the form of text in which Terms are looked for. Its only white space is single spaces.
func AppendFolded(folded []byte, text string) []byte {
	for _, r := range text {
		switch {
		case 'a' <= r && r <= 'z':
			folded = append(folded, byte(r))
		case 'A' <= r && r <= 'Z':
			folded = append(folded, byte(r-'A'+'a'))
		default:
			folded = appendRune(folded, r)
		}
	}
	return folded
}

func appendRune(folded []byte, r rune) []byte {
	// In kana a mark makes another letter.
	if r >= utf8.RuneSelf && !unicode.In(r, unicode.Hiragana, unicode.Katakana) {
		if parts := norm.NFKD.PropertiesString(string(r)).Decomposition(); parts != nil {
			for _, part := range string(parts) {
				folded = appendLetter(folded, part)
			}
			return folded
		}
	}
	return appendLetter(folded, r)
}

func appendLetter(folded []byte, r rune) []byte {
	switch {
	case unicode.IsSpace(r):
		if len(folded) > 0 && folded[len(folded)-1] == ' ' {
			return folded
		}
		return append(folded, ' ')
	case r == '*', r == '`', unicode.IsControl(r), r >= utf8.RuneSelf && unicode.In(r, accents, unicode.Cf, unicode.Variation_Selector):
		return folded
	case r == 'ß', r == 'ẞ':
		return append(folded, "ss"...)
	case r == '‘', r == '’':
		return append(folded, '\'')
	case r == '“', r == '”':
		return append(folded, '"')
	}
	return utf8.AppendRune(folded, unicode.ToLower(unicode.ToUpper(r))) // both ways, for the two forms of σ and the like
}

// accents are the marks that people leave out when they type. Those of other scripts are vowels that they do not.
var accents = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x0300, Hi: 0x036F, Stride: 1}, // Latin, Greek and Cyrillic
	{Lo: 0x0591, Hi: 0x05BD, Stride: 1}, // Hebrew
	{Lo: 0x05C1, Hi: 0x05C2, Stride: 1},
	{Lo: 0x064B, Hi: 0x065F, Stride: 1}, // Arabic
}}
