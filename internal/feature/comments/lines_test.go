package comments

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"perch/internal/tool/diff"
)

func words(text string) Source { return SourceOf(strings.Join(strings.Fields(text), "\n")) }

func TestEqualLinesAreToldApartByTheirNeighbours(t *testing.T) {
	comment := Lines{File: "f", First: 5, Last: 5}.QuotedFrom(words("a } b c } d"))
	for later, want := range map[string]int{
		"a } b c } d":       5,
		"x y z a } b c } d": 8,
		"c } d a } b":       2,
		"a } b c ) d":       0,
		"a ) b c } d":       0, // it cannot be told which of the two was edited
		"":                  0,
	} {
		got := comment.Follow(words(later))
		if got.Outdated != (want == 0) || !got.Outdated && got.First != want {
			t.Errorf("in %q it is at %d, outdated %v; want %d", later, got.First, got.Outdated, want)
		}
	}
}

func TestLinesAreFollowedPastAnyNewLinesAndNeverToOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.SampledFrom([]string{"", "}", "a", "\xff", "b\r"}), 1, 30).Draw(t, "lines")
		source := func(lines []string) Source { return SourceOf(strings.Join(lines, "\n") + "\n") }
		first := rapid.IntRange(1, len(lines)).Draw(t, "first")
		l := Lines{First: first, Last: rapid.IntRange(first, len(lines)).Draw(t, "last")}.QuotedFrom(source(lines))
		if same := l.Follow(source(lines)); same.Outdated || same.First != first {
			t.Fatalf("it moved to %+v in the same file", same)
		}
		for i := range rapid.IntRange(1, 9).Draw(t, "added") {
			lines = slices.Insert(lines, 0, strconv.Itoa(i))
		}
		if moved := l.Follow(source(lines)); moved.Outdated || !slices.Equal(moved.QuotedFrom(source(lines)).Quote, l.Quote) {
			t.Fatalf("it was lost, or is on other lines: %+v", moved)
		}
	})
}

func TestThePromptHasEachPlaceWithItsLines(t *testing.T) {
	d, err := diff.Parse([]byte("diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -7,2 +9,3 @@\n a\n-b\n+c\n+d\n"))
	if err != nil {
		t.Fatal(err)
	}
	lines := d.Files[0].Hunks[0].Lines
	got := Prompt("it", []Comment{{Lines: Selected(d, "f", lines[1:]), Text: "Why?"}, {Lines: Selected(d, "f", lines[1:2]), More: []Lines{Selected(d, "f", lines[3:])}, Text: "Keep"}})
	want := "\n\n1. f:10-11\n> c\n> d\nRemoved there:\n> b\n\nWhy?\n\n2. f:8 (removed lines, with their old numbers)\n> b\nAnd f:11\n> d\n\nKeep"
	if !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}
