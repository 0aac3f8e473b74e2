package prompts

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"perch/persist"
)

func TestEachDistinctPlaceholderIsOneField(t *testing.T) {
	p := Prompt{Text: "{{number}} {{ 番号 }} {{शाखा=main}} {{number = 7}} {{due date=}} {{शाखा=other}}"}
	want := []Field{{"number", "7", true}, {"番号", "", false}, {"शाखा", "main", true}, {"due date", "", true}}
	if got := p.Fields(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyPlaceholdersChange(t *testing.T) {
	const code = ` --"it's" {{.Title}} {{color: "red"}} ${{ secrets.KEY }} {{}} {{open ` + "\r\n"
	p := Prompt{Text: "{{a}}{{b=two}}{{a}}" + code}
	got, err := p.Fill([]Value{{"a", "$1 {{b}}"}})
	if want := "$1 {{b}}two$1 {{b}}" + code; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestALiteralNameIsNotAskedForAndStaysAsWritten(t *testing.T) {
	p := Prompt{Text: `Put {{ title }} and {{due date=x}} in C:\{{file}}`, Literal: SplitNames(" {{title}}, due date,")}
	got, err := p.Fill([]Value{{"file", "page"}})
	if want := `Put {{ title }} and {{due date=x}} in C:\page`; err != nil || got != want || len(p.Fields()) != 1 {
		t.Errorf("got %q, %v, with the fields %v", got, err, p.Fields())
	}
}

func TestFillNamesWhatIsMissingOrUnknown(t *testing.T) {
	p := Prompt{Text: "{{number}}"}
	if _, err := p.Fill(nil); !errors.Is(err, UnfilledError{"number"}) {
		t.Errorf("with no value: %v", err)
	}
	if _, err := p.Fill([]Value{{"numbr", "1"}}); err == nil || !strings.Contains(err.Error(), "no {{numbr}}") {
		t.Errorf("with a mistyped name: %v", err)
	}
}

func TestSavingKeepsWhatTheUserWroteInTheFile(t *testing.T) {
	s := NewStore(persist.Home{Config: t.TempDir()})
	const written = "\ufeff{\"prompts\": [\r\n{\"id\": \"own\", \"name\": \" By  hand \", \"text\": \"Prune\"}]}"
	if err := os.WriteFile(s.file.Path(), []byte(written), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Save(Prompt{Name: "BY HAND", Text: "Graft"}); err == nil {
		t.Error("two prompts have one name")
	}
	if _, err := s.Save(Prompt{Name: "Other", Text: "Graft"}); err != nil {
		t.Fatal(err)
	}
	if p, err := Find(s.List().Get(), "by hand"); err != nil || p.Text != "Prune" {
		t.Errorf("got %v, %v", p, err)
	}
}
