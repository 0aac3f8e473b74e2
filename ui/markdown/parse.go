package markdown

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"perch/ui/glyph"
	"perch/ui/kit"
)

// maxDepth is how far the margin goes in.
const maxDepth = 8

type kind uint8

const (
	prose kind = iota
	heading
	code
	rule
	tableRow
	// label is cut to one line.
	label
)

// block is a paragraph or the like. Nesting is flattened into its margin.
type block struct {
	kind kind
	// cells are the text. Only a table's row has more than one.
	cells [][]span
	table *table
	margin
	// marker or box stands before the first block of a list's item.
	marker string
	box    glyph.Shape
	// tight blocks follow the one before with hardly a gap.
	tight bool
	// starts has where each cell is in the plain text of its Item. It is nil elsewhere.
	starts []int
}

// margin is what a block is nested in, outermost first: '>' for a quote and '-' for a list.
type margin string

func (m margin) within(container margin) margin { return (m + container)[:min(len(m)+1, maxDepth)] }

type table struct {
	align []gfm.Alignment
	rows  [][][]span
}

func parse(source string) []block {
	source = strings.ReplaceAll(strings.TrimPrefix(source, "\uFEFF"), "\r\n", "\n")
	if note := excess(source); note != "" {
		return unformatted(source[:min(len(source), maxShown)], note)
	}
	r := reader{source: []byte(source), references: map[string]string{}}
	r.blocks(newParser().Parse(text.NewReader(r.source)), "")
	return r.found
}

func unformatted(source, note string) []block {
	blocks := []block{{cells: [][]span{{{note, style{muted: true, italic: true}}}}}}
	for line := range strings.Lines(source) {
		blocks = append(blocks, block{tight: len(blocks) > 1, cells: [][]span{{{visible(strings.TrimSuffix(line, "\n")), style{mono: true}}}}})
	}
	return blocks
}

func newParser() parser.Parser {
	return parser.NewParser(append(blockOptions(),
		parser.WithInlineParsers(append(parser.DefaultInlineParsers(),
			util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
			util.Prioritized(extension.NewStrikethroughParser(), 500),
			util.Prioritized(extension.NewLinkifyParser(), 999))...),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)...)
}

// reader flattens goldmark's tree.
type reader struct {
	source []byte
	found  []block
	// references has the web address of each label, as a long one may be used thousands of times.
	references map[string]string
}

func (r *reader) add(k kind, m margin, spans ...span) {
	r.found = append(r.found, block{kind: k, margin: m, cells: [][]span{spans}})
}

func (r *reader) lines(n ast.Node) string { return string(n.Lines().Value(r.source)) }

func (r *reader) blocks(parent ast.Node, m margin) {
	base := style{muted: strings.Contains(string(m), ">")}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Heading:
			r.add(heading, m, r.inlines(nil, n, style{bold: true, larger: uint8(max(8-2*n.Level, 0))})...)
		case *ast.ThematicBreak:
			r.add(rule, m)
		case *ast.Blockquote:
			r.blocks(n, m.within(">"))
		case *ast.List:
			r.list(n, m)
		case *gfm.Table:
			r.table(n, m, base)
		case *ast.CodeBlock:
			r.add(code, m, verbatim(r.lines(n), style{mono: true}))
		case *ast.FencedCodeBlock:
			var spans []span
			if n.Info != nil {
				spans = append(spans, span{visible(string(n.Info.Value(r.source))) + "\n", style{mono: true, muted: true}})
			}
			r.add(code, m, append(spans, verbatim(r.lines(n), style{mono: true}))...)
		case *ast.HTMLBlock:
			html := r.lines(n)
			if n.HasClosure() {
				html += string(n.ClosureLine.Value(r.source))
			}
			r.add(prose, m, verbatim(html, style{mono: true, muted: true}))
		case *ast.LinkReferenceDefinition:
			r.add(prose, m, verbatim("["+string(n.Label)+"]: "+string(n.Destination)+" "+string(n.Title), style{mono: true, muted: true}))
		default:
			r.add(prose, m, r.inlines(nil, n, base)...)
		}
	}
}

func verbatim(text string, s style) span { return span{visible(strings.TrimRight(text, "\n")), s} }

func (r *reader) list(list *ast.List, m margin) {
	number := list.Start
	for item := list.FirstChild(); item != nil; item, number = item.NextSibling(), number+1 {
		first, inner := len(r.found), m.within("-")
		if _, nested := item.FirstChild().(*ast.List); nested || !item.HasChildren() {
			r.add(prose, inner)
		}
		r.blocks(item, inner)
		if len(r.found) == first {
			continue
		}
		b := &r.found[first]
		b.marker, b.tight = "•", list.IsTight && (item != list.FirstChild() || strings.HasSuffix(string(m), "-"))
		if list.IsOrdered() {
			b.marker = strconv.Itoa(number) + "."
		}
		if item.HasChildren() {
			if task, ok := item.FirstChild().FirstChild().(*gfm.TaskCheckBox); ok {
				b.marker, b.box = "", glyph.Square
				if task.IsChecked {
					b.box = glyph.CheckedSquare
				}
			}
		}
	}
}

func (r *reader) table(n *gfm.Table, m margin, base style) {
	t := &table{align: n.Alignments}
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		base.bold = row == n.FirstChild()
		var cells [][]span
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, r.inlines(nil, cell, base))
		}
		// The parser drops cells beyond the header's, but a model would read them.
		if last := row.LastChild().Lines(); last.Len() > 0 {
			rest, _, _ := bytes.Cut(r.source[last.At(0).Stop:], []byte("\n"))
			if extra := strings.Trim(string(rest), " \t|"); extra != "" {
				cells[len(cells)-1] = append(cells[len(cells)-1], verbatim(" | "+extra, style{muted: true}))
			}
		}
		t.rows = append(t.rows, cells)
		r.found = append(r.found, block{kind: tableRow, margin: m, cells: cells, table: t, tight: !base.bold})
	}
}

// style is how a span looks, and where it leads.
type style struct {
	bold, italic, struck, muted, failed bool
	// mono is for code, which within prose also has a chip behind it.
	mono, chip bool
	larger     uint8
	// link is an http or https address, or empty.
	link string
}

func (s style) size() float32 {
	if s.mono {
		return kit.TailSize + float32(s.larger)
	}
	return kit.NameSize + float32(s.larger)
}
