package pullowner

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"perch/persist"
)

func TestOwnersThatAreReadLateKeepTheirPullRequests(t *testing.T) {
	const first, second = "https://github.com/example/orchard/pull/1", "https://github.com/example/orchard/pull/2"
	home := persist.HomeAt(t.TempDir())
	path := filepath.Join(home.State, "pull-requests.json")
	before := NewStore(home)
	before.Bind("old", first)
	if err := errors.Join(before.Flush(), os.Rename(path, path+".away"), os.Mkdir(path, 0o700)); err != nil {
		t.Fatal(err)
	}
	s := NewStore(home)
	if s.Load() == nil {
		t.Error("a folder was read")
	}
	s.Bind("new", first)
	s.Bind("new", second)
	after := NewStore(home)
	if err := errors.Join(os.Remove(path), os.Rename(path+".away", path), s.Flush(), after.Load()); err != nil {
		t.Fatal(err)
	}
	if snapshot := after.Snapshot().Get(); len(snapshot.Of("old")) != 1 || len(snapshot.Of("new")) != 1 || snapshot.Of("new")[0].URL != second {
		t.Errorf("got %+v", snapshot)
	}
}
