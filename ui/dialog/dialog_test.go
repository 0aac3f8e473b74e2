package dialog

import (
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestOnlyAgreeingAgrees(t *testing.T) {
	for _, c := range []struct {
		keys []fyne.KeyName
		want bool
	}{
		{[]fyne.KeyName{fyne.KeyReturn}, true},
		{[]fyne.KeyName{fyne.KeyEscape}, false},
		{[]fyne.KeyName{fyne.KeyLeft, fyne.KeyReturn}, false},
	} {
		asker := NewAsker(test.NewTempApp(t))
		agreed, answered := false, false
		asker.Ask(Question{Heading: "Quit?", Agree: "Quit", Agreed: func() { agreed = true }, Answered: func() { answered = true }})
		for _, key := range c.keys {
			asker.open["Quit?"].Canvas().OnTypedKey()(&fyne.KeyEvent{Name: key})
		}
		if agreed != c.want || !answered || len(asker.open) != 0 {
			t.Errorf("after %v: agreed %t, answered %t, %d open", c.keys, agreed, answered, len(asker.open))
		}
	}
}

func TestPickingAFolder(t *testing.T) {
	home := t.TempDir()
	in := func(path string) string { return filepath.Join(home, path) }
	for _, dir := range []string{"code/lantern", "code/orchard", "code/orchard-old", "notes", ".config"} {
		if err := os.MkdirAll(in(dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(in("file"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	recent := []string{in("deleted"), in("code/orchard-old"), in("code/lantern")}
	for name, c := range map[string]struct {
		typed string
		keys  []fyne.KeyName
		want  string
	}{
		"the newest recent one that exists": {want: in("code/orchard-old")},
		"another recent one":                {keys: []fyne.KeyName{fyne.KeyDown}, want: in("code/lantern")},
		"a recent one by part of its name":  {typed: "LANT", want: in("code/lantern")},
		"a whole path":                      {typed: in("code/orchard"), want: in("code/orchard")},
		"the start of a path":               {typed: "~/code/la", want: in("code/lantern")},
		"home":                              {typed: "~", want: home},
		"a hidden one":                      {typed: "~/.c", want: in(".config")},
		"by browsing":                       {typed: "~/co", keys: []fyne.KeyName{fyne.KeyTab, fyne.KeyDown, fyne.KeyDown, fyne.KeyDown}, want: in("code/orchard")},
		"not a file":                        {typed: "~/file"},
		"not a missing one":                 {typed: "~/code/nothing/"},
	} {
		t.Run(name, func(t *testing.T) {
			// The disk answers only after every key has been typed.
			var slow []func() func()
			picker := NewPicker(test.NewTempApp(t), home, fakeMachine())
			picker.async = func(work func() func()) { slow = append(slow, work) }
			var got string
			picker.Browse("", recent, func(dir string) { got = dir })
			window := picker.open
			test.Type(window.field, c.typed)
			for _, key := range append(c.keys, fyne.KeyReturn) {
				window.field.TypedKey(&fyne.KeyEvent{Name: key})
			}
			for ; len(slow) > 0; slow = slow[1:] {
				slow[0]()()
			}
			if got != c.want {
				t.Errorf("picked %q, want %q", got, c.want)
			}
			if got == "" && (picker.open == nil || window.listing.emptyReason == "") {
				t.Error("the picker did not stay and say why")
			}
		})
	}
}
