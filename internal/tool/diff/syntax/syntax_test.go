package syntax

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"perch/internal/tool/diff"
)

// pieces returns the parts of a line that have a class.
func pieces(line diff.Line, spans []Span, class Class) (found []string) {
	var start uint16
	for _, s := range spans {
		if s.Class == class {
			found = append(found, line.Text[start:s.End])
		}
		start = s.End
	}
	return found
}

func TestCodeIsClassedByItsFileName(t *testing.T) {
	for _, c := range []struct {
		path, text string
		class      Class
		want       []string
	}{
		{"price/round.go", "\treturn c / 5 // down", Keyword, []string{"return"}},
		{"round.go", "\treturn c / 5 // down", Comment, []string{"// down"}},
		{"round.go", "s := `é` + x", String, []string{"`é`"}},
		{"round.go", "s := \"\xff\xfe\uFFFD\" + f(12)", Number, []string{"12"}},
		{"app.tsx", "const a = 1", Keyword, []string{"const"}},
		{"sync.py", "def retry(n):", Name, []string{"retry"}},
		{"Dockerfile", `RUN echo "a"`, String, []string{`"a"`}},
		{"README.md", "## Prices", Keyword, []string{"## Prices"}},
		{"README.md", "- Use `Round`, not `Floor", String, []string{"`Round`"}},
		{"README.md", "See [the list](a.md) [1].", Name, []string{"[the list](a.md)"}},
		{"notes.txt", "return 5", Keyword, nil},
		{"min.js", "return " + strings.Repeat("1+", longestLine), Keyword, nil},
	} {
		line := diff.Line{Kind: diff.Added, Text: c.text}
		if got := pieces(line, Spans(c.path, []diff.Line{line})[0], c.class); !slices.Equal(got, c.want) {
			t.Errorf("%s: %.40q has %q, want %q", c.path, c.text, got, c.want)
		}
	}
}

func TestEachSideIsReadAlone(t *testing.T) {
	lines := []diff.Line{
		{Kind: diff.Removed, Text: "a := `old"}, {Kind: diff.Added, Text: "a := `new"}, {Text: "if`"}, {Text: "return"},
	}
	spans := Spans("a.go", lines)
	for i, want := range [][]string{{"`old"}, {"`new"}, {"if`"}, nil} {
		if got := pieces(lines[i], spans[i], String); !slices.Equal(got, want) {
			t.Errorf("line %d has the strings %q, want %q", i, got, want)
		}
	}
}

func TestEveryLanguageGivesSpansWithinTheirLines(t *testing.T) {
	word := rapid.SampledFrom(strings.Split("if|x| |\t|\"|'|`|\\|/*|*/|//|#|<a|<script>|</script>|>|{|}|${|(|)|[|:|=|<<|1.5|é|\xff|\r", "|"))
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		for range 4 {
			text.WriteString(strings.Join(rapid.SliceOfN(word, 0, 8).Draw(t, "line"), "") + "\n")
		}
		source := strings.Split(text.String(), "\n")
		for _, lexer := range registry().Lexers {
			for i, spans := range lex(lexer, sameLength(text.String())) {
				if end := spans[len(spans)-1].End; int(end) != len(source[i]) {
					t.Fatalf("%s: the spans of %q end at %d", lexer.Config().Name, source[i], end)
				}
			}
		}
	})
}

func TestTheProgramLeavesOutChromasCostlyPackages(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-tags", "ci", "perch").Output()
	linked := strings.Fields(string(out))
	if err != nil || !slices.Contains(linked, "github.com/alecthomas/chroma/v2") {
		t.Fatalf("go list does not name chroma: %v", err)
	}
	for _, name := range linked {
		if strings.HasPrefix(name, "github.com/alecthomas/chroma/v2/") {
			t.Errorf("%s is linked in, so every keeper and command runs its init", name)
		}
	}
}
