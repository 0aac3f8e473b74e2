package diff

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestHeaders(t *testing.T) {
	for patch, want := range map[string]File{
		"a/old name b/new name\nsimilarity index 100%\nrename from old name\nrename to new name\n": {Path: "new name", From: "old name", Change: Renamed},
		"a/a b/b\nsimilarity index 100%\ncopy from a\ncopy to b\n":                                 {Path: "b", From: "a", Change: Copied},
		"a/run b/run\nold mode 100644\nnew mode 100755\n":                                          {Path: "run", OldMode: 0o100644, NewMode: 0o100755},
		"a/a.png b/a.png\nindex 1..2 100644\nBinary files a/a.png and b/a.png differ\n":            {Path: "a.png", OldMode: 0o100644, Binary: true},
		"a/gone b/gone\ndeleted file mode 100644\nindex e69de29..0000000\n":                        {Path: "gone", OldMode: 0o100644, Change: Deleted},
		`"a/caf\303\251\n\"" "b/caf\303\251\n\""` + "\nnew file mode 100644\n":                     {Path: "café\n\"", NewMode: 0o100644, Change: Created},
	} {
		want.Patch = fileMark + patch
		if d, err := Parse([]byte(want.Patch)); err != nil || !reflect.DeepEqual(d.Files, []File{want}) {
			t.Errorf("got %+v, %v, want %+v", d.Files, err, want)
		}
	}
}

func TestEndingsAreToldApart(t *testing.T) {
	d, _ := Parse([]byte("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -7,2 +9,2 @@ func f\n dos\r\n-end\n\\ No newline at end of file\n+end\n"))
	want := []Hunk{{"@@ -7,2 +9,2 @@ func f", []Line{{"dos", 7, 9, Context, CRLF}, {"end", 8, 0, Removed, NoNewline}, {"end", 0, 10, Added, LF}}}}
	if !reflect.DeepEqual(d.Files[0].Hunks, want) {
		t.Errorf("got %+v", d.Files[0].Hunks)
	}
}

func TestADamagedFileIsReportedAndCostsTheOthersNothing(t *testing.T) {
	d, err := Parse([]byte("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,5 +1,5 @@\n-x\ndiff --git a/b b/b\n--- a/b\n+++ b/b\n@@ -1 +1 @@\n-x\n+y\n"))
	if err != nil || len(d.Files) != 2 || d.Files[0].Err == nil || d.Files[1].LineCounts != (LineCounts{1, 1}) {
		t.Errorf("got %+v, %v", d, err)
	}
	if d, _ := Parse([]byte("<html>Sign in</html>")); len(d.Files) != 1 || d.Files[0].Err == nil {
		t.Errorf("something else passed for an empty diff: %+v", d)
	}
}

func TestPatchesOverTheLimitsAreRefused(t *testing.T) {
	for _, patch := range [][]byte{make([]byte, MaxBytes+1), bytes.Repeat([]byte("+\n"), MaxLines+1)} {
		if _, err := Parse(patch); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%d bytes: %v", len(patch), err)
		}
	}
}

// Two versions of a file are built along with the patch between them, of lines that look like parts of a patch.
func TestEveryNumberLeadsToItsLine(t *testing.T) {
	text := rapid.SampledFrom([]string{"", "x", "-- a/f", "++ b/f", "@@ -1 +1 @@", fileMark + "a/f b/f", `\ No newline at end of file`, "a\rb", "\xff"})
	rapid.Check(t, func(t *rapid.T) {
		var before, after []string
		var count LineCounts
		patch, written := fileMark+"a/f b/f\n--- a/f\n+++ b/f\n", 0
		for range rapid.IntRange(1, 4).Draw(t, "hunks") {
			skipped := make([]string, rapid.IntRange(1, 30).Draw(t, "skipped"))
			before, after = append(before, skipped...), append(after, skipped...)
			oldStart, newStart, body := len(before), len(after), ""
			for _, sign := range rapid.StringMatching(`[ +-]{0,5}[+-][ +-]{0,5}`).Draw(t, "signs") {
				line := fmt.Sprint(text.Draw(t, "text"), written)
				body, written = body+string(sign)+line+"\n", written+1
				if sign != '+' {
					before = append(before, line)
				}
				if sign != '-' {
					after = append(after, line)
				}
			}
			count.Added, count.Removed = count.Added+strings.Count("\n"+body, "\n+"), count.Removed+strings.Count("\n"+body, "\n-")
			patch += fmt.Sprintf("@@ -%d,%d +%d,%d @@\n%s", oldStart+1, len(before)-oldStart, newStart+1, len(after)-newStart, body)
		}
		d, err := Parse([]byte(patch))
		if err != nil || len(d.Files) != 1 || d.LineCounts != count {
			t.Fatalf("got %+v, %v", d, err)
		}
		for _, h := range d.Files[0].Hunks {
			for _, l := range h.Lines {
				written--
				if (l.Old == 0) != (l.Kind == Added) || (l.New == 0) != (l.Kind == Removed) ||
					l.Old > 0 && before[l.Old-1] != l.Text || l.New > 0 && after[l.New-1] != l.Text {
					t.Fatalf("%+v is misnumbered", l)
				}
			}
		}
		if written != 0 {
			t.Fatalf("%d lines are missing", written)
		}
	})
}
