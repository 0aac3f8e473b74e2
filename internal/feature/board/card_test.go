package board

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"perch/internal/base/plain"
)

// TestMain makes the property tests repeatable. To explore, pass -rapid.seed=0.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// boardWith makes a board of files, given as a name and then its content.
func boardWith(t testing.TB, files ...string) Board {
	t.Helper()
	b := Location{}.In(t.TempDir())
	must(t, b.make())
	for i := 0; i < len(files); i += 2 {
		must(t, os.WriteFile(filepath.Join(b.Dir, files[i]), []byte(files[i+1]), 0o644))
	}
	return b
}

func content(t testing.TB, b Board, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(b.Dir, name))
	must(t, err)
	return string(data)
}

const clean = "---\nid: k1\ntitle: Prune the pears\nkind: bug\nstatus: doing\n---\n\nBefore the frost.\nAll rows.\n"

func TestCardsAsPeopleSaveThemReadAsACleanOne(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	swap := func(old, with string) string { return strings.ReplaceAll(clean, old, with) }
	for name, text := range map[string]string{
		"clean": clean, "CRLF": swap("\n", "\r\n"), "CR": swap("\n", "\r"), "BOM": byteOrderMark + clean, "UTF-16": utf16,
		"capitals": swap("kind: bug\nstatus: doing", "Kind: BUG\nStatus: Doing"), "blank lines": "\n\n" + swap("kind:", "\n\nkind:") + "\n\n",
		"spaces": swap("---\n", "--- \t\n"), "no space": swap(": ", ":"), "space first": swap(": ", " :\t"), "no last line end": strings.TrimSpace(clean),
		"quotes": swap("title: Prune the pears", `"title": 'Prune the pears'`), "comments": swap("status: doing", "# mine\nstatus: doing # since Monday"),
		"folded": swap("Prune the", ">\n  Prune\n  the"), "wrapped": swap("Prune the", "Prune\n  the"), "a list of one": swap(" bug", "\n  - bug"),
		"indented": swap("id: k1\ntitle: Prune the pears\nkind: bug\n", "  id: k1\n  title: Prune the pears\n  kind: bug\n  "), "dots": swap("doing\n---", "doing\n..."),
		"other keys": swap("kind:", "tags: [a,\n  b]\nsee: a: b\nowner:\n  status: away\nlinks:\n- one\nkind:"),
	} {
		c := boardWith(t, "a.MD", text).Read().Cards[0]
		if c.ID != "k1" || c.Title != "Prune the pears" || c.Kind != "bug" || c.Step != "doing" || c.Body != "Before the frost.\nAll rows." || c.Error != "" {
			t.Errorf("%s: %+v", name, c)
		}
	}
}

func TestTitlesThatYAMLRejectsOrCutsAreReadAsTheyLook(t *testing.T) {
	for _, title := range []string{"Fix: the login", "Undo #418", "[WIP] Prune", "`make` fails", `"Pears" are late`, "@bo: ask", "* is not escaped", "404", "yes", "50% done:"} {
		if c := boardWith(t, "a.md", "---\ntitle: "+title+"\n---\n").Read().Cards[0]; c.Title != title || c.Error != "" {
			t.Errorf("%s: %+v", title, c)
		}
	}
}

func TestANoteWithNoFrontMatterIsACard(t *testing.T) {
	b := boardWith(t, "Old trees.md", "Fell them.\r\n", "pears.md", "# Prune the pears\n\nSoon.", "README.md", "About this folder", ".draft.md", "", "a.txt", "")
	must(t, os.Symlink(filepath.Join(b.Dir, "a.txt"), filepath.Join(b.Dir, "link.md")))
	cards := b.Read().Cards
	if len(cards) != 2 || cards[0].ID != "Old trees" || cards[0].Title != "Old trees" || cards[1].Title != "Prune the pears" || cards[1].Step != "todo" || cards[1].Kind != "task" {
		t.Fatalf("%+v", cards)
	}
	_, err := b.Move("old trees", "Done")
	if got := content(t, b, "Old trees.md"); err != nil || got != "---\r\nstatus: done\r\n---\r\nFell them.\r\n" {
		t.Errorf("%q, %v", got, err)
	}
}

func TestADamagedCardShowsItsFaultAndIsNeverWritten(t *testing.T) {
	for text, problem := range map[string]string{
		"---\ntitle: Pears\n\nNo end":                   "line 1 opens the front matter",
		"---\nstatus: todo\nStatus: done\n---\n":        "status is on both line 2 and line 3",
		"---\n<<<<<<< HEAD\nstatus: todo\n---\n":        "line 2: a merge conflict",
		"<<<<<<< HEAD\n---\nstatus: todo\n---\n":        "line 1: a merge conflict",
		"---\ntitle: [unclosed\n---\n":                  "line 2: title begins with [",
		"---\nstatus: [todo, done]\n---\n":              "status must be one value",
		"---\njust words\n---\n":                        `line 2: it is not of the form "key: value"`,
		"---\ntags:\n  - a\n b: c\n---\n":               "not valid YAML",
		"---\ntitle: Caf\xe9\n---\n":                    "not UTF-8",
		byteOrderMark + "Caf\xe9":                       "not UTF-8",
		"# Long\n" + strings.Repeat("words ", MaxBytes): "at most 1 MB",
	} {
		b := boardWith(t, "a.md", text)
		_, err := b.Move("a", "done")
		if c := b.Read().Cards[0]; !strings.Contains(c.Error, problem) || err == nil || !strings.Contains(err.Error(), problem) || content(t, b, "a.md") != text {
			t.Errorf("%.40q: fault %q, error %v", text, c.Error, err)
		}
	}
}

func TestAMoveChangesOnlyItsOwnValue(t *testing.T) {
	others := []string{"# a comment", "", "tags: [a, b]", "title: Fix: it #1", "owner:\n  status: away", "notes: |\n  one\n\n  two", "ID: 'k1'  # mine"}
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.Permutation(others).Draw(t, "lines")[:rapid.IntRange(0, len(others)).Draw(t, "count")]
		at := rapid.IntRange(0, len(lines)).Draw(t, "at")
		status := rapid.SampledFrom([]string{"status: VALUE", "Status: VALUE   # since Monday", "STATUS : VALUE"}).Draw(t, "status")
		body := rapid.SampledFrom([]string{"", "\n", "\n\nstatus: todo\n---\nno line end"}).Draw(t, "body")
		text := strings.Join(append(append(append([]string{"---"}, lines[:at]...), status), lines[at:]...), "\n") + "\n---" + body
		text = rapid.SampledFrom([]string{"", byteOrderMark, "\n"}).Draw(t, "start") + text
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol"))

		c, d := parseCard("a.md", []byte(strings.Replace(text, "VALUE", "Doing", 1)), DefaultLayout())
		if d == nil {
			t.Fatal(c.Error)
		}
		d.set(keyStatus, "done")
		if want := strings.Replace(text, "VALUE", "done", 1); string(d.bytes()) != want {
			t.Fatalf("got %q, want %q", d.bytes(), want)
		}
	})
}

func TestAValueOfSeveralLinesLeavesItsCommentsBehind(t *testing.T) {
	for before, after := range map[string]string{
		"status: # since Monday\n  - todo\n": "status: done # since Monday\n",
		"status: > # since Monday\n  todo\n": "status: done # since Monday\n",
		"status:\n  - todo # since Monday\n": "status: done # since Monday\n",
		"status:\n  # - parked\n  - todo\n":  "status: done\n  # - parked\n",
	} {
		b := boardWith(t, "a.md", "---\n"+before+"---\n")
		if _, err := b.Move("a", "done"); err != nil || content(t, b, "a.md") != "---\n"+after+"---\n" {
			t.Errorf("%q became %q, %v", before, content(t, b, "a.md"), err)
		}
	}
}

func TestWhatIsWrittenReadsBackHereAndAsYAML(t *testing.T) {
	tricky := rapid.StringOfN(rapid.RuneFrom([]rune("a1 :#-'\"\\[]{}|>&*!%@`~,?.\n\r\té林\u2028\x1b")), 0, 12, -1)
	rapid.Check(t, func(t *rapid.T) {
		title := plain.Line(rapid.OneOf(tricky, rapid.SampledFrom([]string{"null", "~", "true", "1e3", "---"})).Draw(t, "title"), MaxTitle)
		body := normalizeBody(rapid.SampledFrom([]string{"", "---\n", "<<<<<<< HEAD\n"}).Draw(t, "opening") + tricky.Draw(t, "body"))
		_, d := parseCard("a.md", []byte(rapid.SampledFrom([]string{"", "old", clean, "---\r\n---"}).Draw(t, "before")), DefaultLayout())
		d.setBody(body, DefaultLayout())
		if c, _ := parseCard("a.md", d.bytes(), DefaultLayout()); c.Body != body || c.Error != "" {
			t.Fatalf("%q reads as %+v", d.bytes(), c)
		}
		if title == "" {
			return
		}
		d.set(keyTitle, title)
		var front struct{ Title string }
		err := yaml.Unmarshal([]byte(strings.Join(d.lines[d.first:d.end], "")), &front)
		if c, _ := parseCard("a.md", d.bytes(), DefaultLayout()); c.Title != title || c.Body != body || err != nil || front.Title != title {
			t.Fatalf("%q reads as %+v, and as YAML %q, %v", d.bytes(), c, front.Title, err)
		}
	})
}

func TestAnyFileIsEitherACardThatCanBeMovedOrHasAFault(t *testing.T) {
	pieces := []string{"---", "\n", "\r\n", "\r", " ", "\t", "status", "title", ":", "- ", "#", "[", "]", "\"", "'", "|", "&a", "*a", "...", "x", "\xff", "? "}
	rapid.Check(t, func(t *rapid.T) {
		text := "---\n" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 14).Draw(t, "pieces"), "") + "\n---\nBody"
		before, d := parseCard("a.md", []byte(text), DefaultLayout())
		if (d == nil) != (before.Error != "") {
			t.Fatalf("%q: %+v", text, before)
		}
		if d == nil {
			return
		}
		d.set(keyStatus, "done")
		after, _ := parseCard("a.md", d.bytes(), DefaultLayout())
		before.Step = "done"
		if after != before {
			t.Fatalf("%q became %q: %+v", text, d.bytes(), after)
		}
	})
}
