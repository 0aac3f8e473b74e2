package dialog

import (
	"os"
	"path/filepath"
	"testing"

	"perch/internal/base/confine"
	"perch/persist"
)

func TestInADemoOnlyItsOwnFoldersAreOffered(t *testing.T) {
	outside := persist.Resolve(t.TempDir())
	home := filepath.Join(outside, "scratch")
	if err := os.MkdirAll(filepath.Join(home, "orchard"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv(confine.Variable, home)
	f := folders{home: home, machine: fakeMachine()}
	if l := f.list("~/"); len(l.choices) != 1 || l.choices[0].name != "orchard" {
		t.Errorf("its home offers %+v", l)
	}
	for _, text := range []string{outside, outside + separator, "~/../", "../"} {
		if l := f.list(text); len(l.choices) > 0 || l.typed != "" {
			t.Errorf("%s offers %+v", text, l)
		}
	}
}
