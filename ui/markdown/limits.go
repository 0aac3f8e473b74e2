package markdown

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The parser's time grows with the square of some of these, and anyone may have written the text.
const (
	// maxMarkdown is twice what GitHub allows a description.
	maxMarkdown = 128 << 10
	maxLines    = 10_000
	// maxNesting counts quotes and lists. The marks of deeper ones stay text.
	maxNesting = 16
	// maxMarkup bounds the sum, over all paragraphs, of length times the number of markup characters.
	maxMarkup = 50_000_000
	maxCells  = 20_000
	maxShown  = 2 << 20
)

// excess says which limit keeps a text from being formatted, or nothing if none does.
func excess(source string) string {
	switch {
	case len(source) > maxShown:
		return "This text is too long to show whole. Here are its first 2 MB."
	case len(source) > maxMarkdown:
		return "This text is too long to format: the limit is 128 KB."
	case strings.Count(source, "\n") > maxLines:
		return fmt.Sprintf("This text is too long to format: the limit is %d lines.", maxLines)
	case markup([]byte(source)) > maxMarkup:
		return "This text has too much markup in one paragraph to format."
	}
	return ""
}

// markup is the measure that maxMarkup bounds. It parses only the blocks, which is quick.
func markup(source []byte) (sum int64) {
	root := parser.NewParser(blockOptions()...).Parse(text.NewReader(source))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && n.Type() == ast.TypeBlock && !n.IsRaw() {
			content, marks := n.Lines().Value(source), 0
			for _, mark := range []byte("[]*_~<`") {
				marks += bytes.Count(content, []byte{mark})
			}
			sum += int64(marks) * int64(len(content))
		}
		return ast.WalkContinue, nil
	})
	return sum
}

func blockOptions() []parser.Option {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if block.Value == parser.NewBlockquoteParser() || block.Value == parser.NewListParser() {
			blocks[i].Value = boundedNesting{block.Value.(parser.BlockParser)}
		}
	}
	return []parser.Option{
		parser.WithBlockParsers(blocks...),
		parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(), util.Prioritized(&boundedTables{}, 200))...),
	}
}

// boundedNesting opens no quote or list past maxNesting.
type boundedNesting struct{ parser.BlockParser }

func (b boundedNesting) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		if n.Kind() == ast.KindBlockquote || n.Kind() == ast.KindListItem {
			depth++
		}
	}
	if depth >= maxNesting {
		return nil, parser.NoChildren
	}
	return b.BlockParser.Open(parent, r, pc)
}

// boundedTables leaves tables as text once they would have maxCells between them. Short rows
// are padded to the header's length, so a small text could ask for gigabytes.
type boundedTables struct{ cells int }

func (b *boundedTables) Transform(p *ast.Paragraph, r text.Reader, pc parser.Context) {
	columns := 0
	for _, line := range p.Lines().Sliced(0, p.Lines().Len()) {
		columns = max(columns, bytes.Count(line.Value(r.Source()), []byte("|")))
	}
	b.cells += columns * p.Lines().Len()
	if b.cells <= maxCells {
		extension.NewTableParagraphTransformer().Transform(p, r, pc)
	}
}
