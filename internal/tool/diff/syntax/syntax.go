// Package syntax finds the keywords, strings and comments in the lines of a diff.
//
// It uses chroma's engine without chroma's lexers package, whose init would cost every keeper and
// every command. The definitions of the common languages are in lexers.zip instead, and are read
// on first use. They are the work of chroma's authors (github.com/alecthomas/chroma), under the
// licence in LICENSE.chroma. Run go generate here after upgrading chroma.
package syntax

import (
	"archive/zip"
	_ "embed"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/chroma/v2"

	"perch/internal/tool/diff"
)

//go:generate go run generate.go

//go:embed lexers.zip
var definitions string

const (
	// longestLine keeps generated code, on which patterns may backtrack for long, from the lexer.
	longestLine = 1000
	// timeLimit is for one side of one call. What is not reached by then stays Plain.
	timeLimit = 2 * time.Second
)

// Class is what a piece of code is.
type Class uint8

// The classes.
const (
	Plain Class = iota
	Keyword
	Name
	String
	Number
	Comment
)

// Span gives a class to a line's bytes, from the end of the span before it up to End.
type Span struct {
	End   uint16
	Class Class
}

var registry = sync.OnceValue(func() *chroma.LexerRegistry {
	archive, err := zip.NewReader(strings.NewReader(definitions), int64(len(definitions)))
	if err != nil {
		panic("syntax: the bundled definitions are broken: " + err.Error())
	}
	r := chroma.NewLexerRegistry()
	for _, f := range archive.File {
		r.Register(chroma.MustNewXMLLexer(archive, f.Name))
	}
	return r
})

// Spans returns the spans of each of a run of lines from the file at path. What follows a line's
// last span is Plain. It is slow: tens of milliseconds for a few hundred lines.
func Spans(path string, lines []diff.Line) (spans [][]Span) {
	spans = make([][]Span, len(lines))
	lexer := registry().Match(path)
	if lexer == nil {
		return spans
	}
	defer func() {
		if cause := recover(); cause != nil { // how chroma reports an error in a definition
			slog.Warn("code left without colour", "language", lexer.Config().Name, "cause", cause)
		}
	}()
	// Each side is read alone, or a changed line that opens a string would open it twice.
	for _, kind := range []diff.Kind{diff.Removed, diff.Added} {
		var side []int
		var text strings.Builder
		needed := kind == diff.Added
		for i, line := range lines {
			if line.Kind != kind && line.Kind != diff.Context {
				continue
			}
			if len(line.Text) <= longestLine {
				text.WriteString(sameLength(line.Text))
			}
			text.WriteByte('\n')
			side, needed = append(side, i), needed || line.Kind == kind
		}
		if needed {
			for i, found := range lex(lexer, text.String()) {
				spans[side[i]] = found
			}
		}
	}
	return spans
}

// sameLength replaces the invalid bytes of text, which chroma would turn into longer runes.
func sameLength(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\uFFFD' {
			return '?'
		}
		return r
	}, strings.ReplaceAll(text, "\uFFFD", "???"))
}

// lex returns the spans of text's lines, as far as it gets.
func lex(lexer chroma.Lexer, text string) (lines [][]Span) {
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, text)
	if err != nil {
		panic(err)
	}
	var line []Span
	end, deadline := 0, time.Now().Add(timeLimit)
	for token := next(); token != chroma.EOF && time.Now().Before(deadline); token = next() {
		var inStep bool
		text, inStep = strings.CutPrefix(text, token.Value)
		if !inStep {
			break // the lexer dropped something, so all that follows would be out of place
		}
		class := classOf(token.Type)
		for piece := range strings.Lines(token.Value) {
			piece, endsLine := strings.CutSuffix(piece, "\n")
			end += len(piece)
			if len(line) > 0 && line[len(line)-1].Class == class {
				line = line[:len(line)-1]
			}
			line = append(line, Span{uint16(end), class})
			if endsLine {
				lines, line, end = append(lines, line), nil, 0
			}
		}
	}
	return lines
}

func classOf(t chroma.TokenType) Class {
	switch {
	case t.InSubCategory(chroma.CommentPreproc):
		return Keyword
	case t.InCategory(chroma.Comment):
		return Comment
	case t.InSubCategory(chroma.LiteralNumber), t == chroma.KeywordConstant, t == chroma.NameConstant:
		return Number
	case t.InSubCategory(chroma.LiteralString):
		return String
	case t == chroma.KeywordType, t == chroma.NameClass, t == chroma.NameTag, t == chroma.NameDecorator, t == chroma.NameAttribute,
		t.InSubCategory(chroma.NameFunction), t.InSubCategory(chroma.NameBuiltin):
		return Name
	case t.InCategory(chroma.Keyword), t == chroma.OperatorWord:
		return Keyword
	}
	return Plain
}
