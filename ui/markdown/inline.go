package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"perch/internal/base/plain"
	"perch/internal/feature/browser"
)

// span is text in one style. Its only control character is the line feed.
type span struct {
	text string
	style
}

// inlines appends the text within a node.
func (r *reader) inlines(spans []span, parent ast.Node, s style) []span {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		inner := s
		switch n := n.(type) {
		case *ast.Text:
			text := string(n.Value(r.source))
			if n.IsRaw() {
				text = strings.ReplaceAll(text, "\n", " ")
			} else {
				text = unescape(n.Value(r.source))
			}
			if n.SoftLineBreak() || n.HardLineBreak() { // GitHub keeps both in issues
				text += "\n"
			}
			spans = append(spans, span{visible(text), s})
			continue
		case *ast.RawHTML:
			inner.mono, inner.muted = true, true
			spans = append(spans, verbatim(string(n.Segments.Value(r.source)), inner))
		case *ast.AutoLink:
			inner.link = webURL(string(n.URL(r.source)))
			spans = append(spans, verbatim(string(n.Label(r.source)), inner))
		case *ast.Link:
			spans = r.link(spans, n, s, "", n.Destination, n.Title, n.Reference)
			continue
		case *ast.Image:
			spans = r.link(spans, n, s, "Image: ", n.Destination, n.Title, n.Reference)
			continue
		case *ast.CodeSpan:
			inner.mono, inner.chip = true, true
		case *ast.Emphasis:
			inner.italic, inner.bold = s.italic || n.Level == 1, s.bold || n.Level == 2
		case *gfm.Strikethrough:
			inner.struck = true
		}
		spans = r.inlines(spans, n, inner)
	}
	return spans
}

// link appends a link's words and then its address, so that neither can disguise the other.
func (r *reader) link(spans []span, n ast.Node, s style, prefix string, destination, title []byte, ref *ast.ReferenceLink) []span {
	linked, aside := s, s
	linked.link, aside.muted = r.target(destination, ref), true
	spans = r.inlines(append(spans, span{prefix, linked}), n, linked)
	if ref != nil { // its definition is on the page, and may be used any number of times
		if ref.Type == ast.ReferenceLinkFull {
			spans = append(spans, verbatim(" ["+string(ref.Value)+"]", aside))
		}
		return spans
	}
	address := unescape(destination)
	if n.ChildCount() == 1 && spans[len(spans)-1].text == address {
		address = ""
	}
	if rest := strings.TrimSpace(address + " " + unescape(title)); rest != "" {
		spans = append(spans, verbatim(" ("+rest+")", aside))
	}
	return spans
}

func (r *reader) target(destination []byte, ref *ast.ReferenceLink) string {
	if ref == nil {
		return webURL(unescape(destination))
	}
	label := util.ToLinkReference(ref.Value)
	if _, known := r.references[label]; !known {
		r.references[label] = webURL(unescape(destination))
	}
	return r.references[label]
}

func webURL(address string) string {
	url, _ := browser.WebURL(address) // what it refuses stays text
	return url
}

func unescape(text []byte) string {
	return string(util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences(text))))
}

// visible spells out what would not show, except for other widths of space, and a joiner or selector that is ordinary writing.
func visible(text string) string {
	var last rune
	lines := strings.Split(strings.Map(func(r rune) rune {
		before := last
		last = r
		switch {
		case r < utf8.RuneSelf:
		case r == '\uFE0F' && (isShaped(before) || unicode.IsDigit(before)),
			(r == '\u200C' || r == '\u200D') && (isShaped(before) || before == '\uFE0F'):
			return -1
		case unicode.Is(unicode.Zs, r):
			return ' '
		}
		return r
	}, text), "\n")
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(plain.Visible(line), "\t", "    ")
	}
	return strings.Join(lines, "\n")
}

// isShaped reports whether a joiner or a selector is usual after r, as in emoji, Persian and Hindi.
func isShaped(r rune) bool {
	return r >= utf8.RuneSelf && unicode.IsPrint(r) && !unicode.In(r, unicode.Latin, unicode.Variation_Selector)
}
