package vt

import (
	"strings"
	"testing"
)

func TestAFileAndLineIsALink(t *testing.T) {
	for _, c := range []struct{ line, under, want string }{
		{"see cart/total.go:22.", "total", "cart/total.go:22"},
		{"./main.go:7:14: undefined: x", "14", "./main.go:7:14"},
		{"./main.go:7:14: undefined: x", "undefined", ""},
		{"a.go:3:func main()", "func", ""},
		{"Update(`src/é.ts:9-12`)", "src", "src/é.ts:9"},
		{"at bin/run:4", "bin", "bin/run:4"},
		{"on localhost:4120 at 12:30", "local", ""},
		{"on 127.0.0.1:4120", "127", ""},
		{"on postgres://db.example:5432", "db", ""},
		{"on http://db.example:5432", "db", "http://db.example:5432"},
		{"total.go has it", "total", ""},
	} {
		term := New(Options{Cols: 60, Rows: 2})
		_, _ = term.Write([]byte(c.line))
		if got, _ := term.LinkAt(Pos{Col: strings.Index(c.line, c.under)}); got != c.want {
			t.Errorf("under %q in %q is %q, want %q", c.under, c.line, got, c.want)
		}
	}
}
