package vt

import (
	"strings"
	"testing"
)

func TestAnAddressThatClaudeCutOpensWhole(t *testing.T) {
	const url = "https://example.com/orchard/pears?ripe=1"
	for name, screen := range map[string]string{
		"a tool":         "● Bash(curl https://example.co\n      m/orchard/pears?ripe=1)",
		"its dot is off": "  Bash(curl https://example.co\n  m/orchard/pears?ripe=1 -s)",
		"three rows":     "⏺ Bash(curl -s --fail 'https:/\n      /example.com/orchard/pea\n      rs?ripe=1')",
		"a reply":        "● Done.\n\n  See https://example.com/orch\n  ard/pears?ripe=1.",
		"output":         "  ⎿  https://example.com/\n     orchard/pears?ripe=1",
		"a dialog":       " │ curl https://example.com/o\n │ rchard/pears?ripe=1",
		"an old dialog":  "   │ https://example.com/o\n   │ rchard/pears?ripe=1",
	} {
		term := newTerminal(30, 9, strings.ReplaceAll(screen, "\n", "\r\n"))
		start, end := term.Find("https:")[0].Start, term.Find("=1")[0].Start
		for _, at := range []Pos{start, end} {
			if got, r := term.LinkAt(at); got != url || r.Start != start || r.End != (Pos{end.Line, end.Col + 2}) {
				t.Errorf("%s: %v gave %q over %v", name, at, got, r)
			}
		}
	}
}

func TestLinesThatAreNotOneAddressStayApart(t *testing.T) {
	for name, c := range map[string]struct{ screen, want string }{
		"short of the margin":      {"● Bash(curl https://example.c\n      something-that-is-long)", "https://example.c"},
		"it would have moved down": {"● Bash(curl https://example.co\n      next)", "https://example.co"},
		"a flag":                   {"● Bash(curl https://example.co\n      --remote-header-name)", "https://example.co"},
		"another address":          {"● Bash(curl https://example.co\n      https://example.org)", "https://example.co"},
		"another style":            {"● Bash(curl https://example.co\n      \x1b[2mWaiting-for-a-long-time", "https://example.co"},
		"the tool's output":        {"● Bash(curl https://example.co\n  ⎿  something-that-is-long", "https://example.co"},
		"no indent":                {"● Bash(curl https://example.co\nsomething-that-is-very-long", "https://example.co"},
		"not Claude's":             {"$ make\nfetching: https://example.com/\n  something-that-is-long", "https://example.com/"},
		"its end is not shown":     {"● Bash(curl https://example.co\n      m/orchard/pea…)", ""},
	} {
		term := newTerminal(30, 9, strings.ReplaceAll(c.screen, "\n", "\r\n"))
		if got, _ := term.LinkAt(term.Find("https:")[0].Start); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
