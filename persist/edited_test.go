package persist

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type row struct {
	ID     string   `json:"id"`
	Paused bool     `json:"paused,omitempty"`
	Args   []string `json:"args,omitempty"`
	Look   note     `json:"look,omitzero"`
}

type sheet struct {
	Look note  `json:"look"`
	Rows []row `json:"rows"`
}

func (s sheet) check() error {
	for i, r := range s.Rows {
		if r.ID == "" {
			return At(At(errors.New("a row has no id"), "id"), "rows", strconv.Itoa(i))
		}
	}
	return nil
}

func sheetFile(path string) File[sheet] {
	return File[sheet]{Path: path, Version: 1, Edited: true, Check: sheet.check, Default: func() sheet { return sheet{Look: note{Size: 13}} }}
}

func editedStore(t *testing.T, text string) *Store[sheet] {
	s := &Store[sheet]{File: sheetFile(filepath.Join(t.TempDir(), "sheet.json"))}
	check(t, os.WriteFile(s.Path(), []byte(text), 0o600))
	return s
}

func TestAChangeToAnEditedFileTouchesOnlyWhatChanged(t *testing.T) {
	const before = `// mine
{
	"version": 1,
	"look.size": 16, // large
	"rows": [
		// the first
		{"id": "a", "colour": {"deep": [1.50]}}, // gone soon
		{
			"ID": "b",
			"paused": true, // over the holidays
			"pasued": 1,
		}, // the second
	],
}
`
	const after = `// mine
{
	"version": 1,
	"look.size": 18, // large
	"rows": [
		{
			"ID": "b",
			// over the holidays
			"pasued": 1,
		}, // the second
		// the first
		{"id": "a", "colour": {"deep": [1.50]}, "paused": true}, // gone soon
		{
		  "id": "<c>"
		},
	],
	"look": {
	  "text": "hi"
	},
}
`
	for _, lineEnd := range []string{"\n", "\r\n"} {
		s := editedStore(t, strings.ReplaceAll(before, "\n", lineEnd))
		check(t, s.Change(func(v *sheet) error {
			v.Look = note{Text: "hi", Size: v.Look.Size + 2}
			v.Rows = []row{{ID: "b"}, {ID: "a", Paused: true}, {ID: "<c>"}}
			return nil
		}))
		if got := content(t, s.Path()); got != strings.ReplaceAll(after, "\n", lineEnd) {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestAMistakeInAnEditedFileIsNamedByLineAndLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "it is empty",
		"// nothing":                          "line 2",
		"null":                                "does not begin with {",
		"{\n\"rows\": [":                      "line 3",
		"{\n\"rows\": [],,\n}":                "line 2, column 12",
		"{\n\"look.size\": \"big\"}":          "line 2: look.size cannot be a string",
		"{\"rows\": [\n{\"id\": 1}]}":         "line 2: rows.0.id cannot be a number",
		"{\"rows\": [\n{\n\"id\": \"\"}]}":    "line 3: a row has no id",
		"{\"rows\": [],\n\"Rows\": []}":       `line 2: "rows" is on line 1 too`,
		`{"version": 2, "rows": 3}`:           "newer Perch",
		`{"a":` + strings.Repeat("[", 1<<22):  "nested more than 100 deep",
		strings.Repeat(" ", MaxEditedBytes+1): "over the limit of 8 MB",
	} {
		s := editedStore(t, text)
		check(t, os.WriteFile(s.Path()+".bak", []byte(`{"rows": [{"id": "old"}]}`), 0o600))
		err := s.Change(func(*sheet) error { t.Error("it was edited"); return nil })
		if err == nil || !strings.Contains(err.Error(), want) || s.Loaded() || content(t, s.Path()) != text || len(s.Current().Get().Rows) > 0 {
			t.Errorf("%.40q gave %v", text, err)
		}
	}
}

func TestUnknownKeysAreReportedWithTheNearestKnownOne(t *testing.T) {
	s := editedStore(t, "{\"size\": 1,\n\"rows\": [{\"id\": \"a\", \"pause\": true, \"ids\": 2,\n\"look\": {\"remark\": 1}}]}")
	keys, err := s.File.ReadWithUnknownKeys()
	check(t, err)
	want := []UnknownKey{
		{In: []string{"rows", "0", "look"}, Name: "remark", Line: 3, Nearest: "text"},
		{In: []string{"rows", "0"}, Name: "pause", Line: 2, Nearest: "paused", Misspelt: true},
		{In: []string{"rows", "0"}, Name: "ids", Line: 2, Nearest: "id"},
		{Name: "size", Line: 1, Nearest: "look.size", Misspelt: true},
	}
	if !reflect.DeepEqual(keys, want) {
		t.Errorf("got %#v", keys)
	}
	check(t, s.Reread())
	if !strings.Contains(fmt.Sprint(s.Warning().Get()), `line 2: unknown key "pause"; the nearest known one is "paused"`) {
		t.Error(s.Warning().Get())
	}
}

func TestAnyChangeKeepsTheCommentsAndUnknownKeysOfWhatRemains(t *testing.T) {
	rows := rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) row {
		return row{
			ID: rapid.StringMatching("[a-e]").Draw(t, "id"), Paused: rapid.Bool().Draw(t, "paused"),
			Args: rapid.SliceOfN(rapid.SampledFrom([]string{"x", "// y", "\"\n"}), 0, 2).Draw(t, "args"),
			Look: note{Size: rapid.IntRange(0, 1).Draw(t, "size")},
		}
	}), 0, 4, func(r row) string { return r.ID })
	rapid.Check(t, func(t *rapid.T) {
		var marks []string
		gap := func() string {
			form := rapid.SampledFrom([]string{"", " ", "\n", " // #\n", "/* # */", "/* // #\n*/", "\n\n\t// /* #\n"}).Draw(t, "gap")
			mark := fmt.Sprintf("mark%d.", len(marks))
			if strings.Contains(form, "#") {
				marks = append(marks, mark)
			}
			return strings.Replace(form, "#", mark, 1)
		}
		comma := func() string { return rapid.SampledFrom([]string{"", ","}).Draw(t, "comma") }
		before, after := rows.Draw(t, "before"), sheet{Look: note{Size: 7}, Rows: rows.Draw(t, "after")}
		var written []string
		for _, r := range before {
			outside, text := gap(), ""
			inside := len(marks)
			text = fmt.Sprintf(`{%s"paused"%s:%s%v%s,%s"id":%q,"own_%s":0%s%s}`, gap(), gap(), gap(), r.Paused, gap(), gap(), r.ID, r.ID, comma(), gap())
			marks = append(marks, "own_"+r.ID)
			if !slices.ContainsFunc(after.Rows, func(kept row) bool { return kept.ID == r.ID }) {
				marks = marks[:inside]
			}
			written = append(written, outside+text+gap())
		}
		list := strings.Join(written, ",")
		if list != "" {
			list += comma()
		}
		text := gap() + "{" + gap() + `"rows":[` + list + gap() + "]" + comma() + gap() + "}" + gap()
		f := sheetFile("")
		got, err := f.patch([]byte(text), after)
		if err != nil || len(got.value.Rows) != len(after.Rows) || len(after.Rows) > 0 && !f.same(got.value, after) {
			t.Fatalf("%v\n%s\nbecame\n%s", err, text, got.data)
		}
		for _, mark := range marks {
			if !strings.Contains(string(got.data), mark) {
				t.Fatalf("%s is lost from\n%s\nin\n%s", mark, text, got.data)
			}
		}
	})
}
