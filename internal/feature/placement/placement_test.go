package placement

import (
	"image"
	"os"
	"slices"
	"testing"

	"perch/persist"
)

func TestPlacesThatCouldNotBeReadAreKeptAndJoinTheNewOnes(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	old := Window{Session: "old", Frame: image.Rect(10, 20, 810, 620), Open: true}
	added := Window{Session: "added", Frame: image.Rect(0, 0, 400, 300), Open: true}
	for name, damaged := range map[string]string{"newer": `{"version": 99}`, "truncated": `{"version": 1, "wind`} {
		home := persist.HomeAt(t.TempDir())
		before := NewStore(home)
		must(before.Load())
		before.Put(old)
		must(before.table.Flush())
		path := before.table.File.Path
		whole, err := os.ReadFile(path)
		must(err)
		must(os.RemoveAll(path + ".bak"))
		must(os.WriteFile(path, []byte(damaged), 0o600))

		during := NewStore(home)
		loadErr := during.Load()
		during.Put(added)
		saveErr := during.table.Flush()
		if now, _ := os.ReadFile(path); loadErr == nil || saveErr == nil || string(now) != damaged {
			t.Fatalf("%s: loading gave %v, saving gave %v, and the file holds %q", name, loadErr, saveErr, now)
		}

		must(os.WriteFile(path, whole, 0o600))
		must(during.table.Flush())
		after := NewStore(home)
		must(after.Load())
		if got := after.Current().Get().Windows; !slices.Equal(got, []Window{old, added}) {
			t.Errorf("%s: the windows are %v", name, got)
		}
	}
}
