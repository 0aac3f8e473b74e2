package ports

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"perch/persist"
)

// rivals returns two folders whose first choice is the same.
func rivals(t *testing.T) (a, b string) {
	root, seen := t.TempDir(), map[int]string{}
	for n := 0; a == ""; n++ {
		b = filepath.Join(root, strconv.Itoa(n))
		a, seen[nthChoice(b, 0)] = seen[nthChoice(b, 0)], b
	}
	for _, dir := range []string{a, b} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return a, b
}

func TestEachCheckoutKeepsPortsOfItsOwn(t *testing.T) {
	home := persist.Home{State: t.TempDir()}
	first := func(dir string) int {
		port, err := NewStore(home).First(dir)
		if err != nil {
			t.Fatal(err)
		}
		return port
	}
	a, b := rivals(t)
	ofA, ofB := first(a), first(b)
	if max(ofA-ofB, ofB-ofA) < blockSize {
		t.Errorf("the blocks at %d and %d overlap", ofA, ofB)
	}
	if err := os.Remove(a); err != nil {
		t.Fatal(err)
	}
	first(t.TempDir())
	if again := first(b); again != ofB {
		t.Errorf("the port went from %d to %d", ofB, again)
	}
}

func TestAFileThatCannotBeReadStaysAndStillGivesAPort(t *testing.T) {
	const newer = `{"version": 99}`
	store := NewStore(persist.Home{State: t.TempDir()})
	if err := os.WriteFile(store.file.Path(), []byte(newer), 0o600); err != nil {
		t.Fatal(err)
	}
	port, err := store.First(t.TempDir())
	if content, _ := os.ReadFile(store.file.Path()); err == nil || port < lowest || string(content) != newer {
		t.Errorf("got the port %d, the error %v and the file %s", port, err, content)
	}
}
