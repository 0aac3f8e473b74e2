package drafts

import (
	"context"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"perch/persist"
)

func typed(key Key, text string) Draft { return Draft{key, []Field{{Name: "Text", Text: text}}} }

func onDisk(t *testing.T, home persist.Home, key Key) string {
	t.Helper()
	list, err := NewStore(home).table.File.Read()
	if err != nil {
		t.Fatal(err)
	}
	return list.Get(key).Field("Text").Text
}

// saving runs test while a store saves, and then stops it.
func saving(t *testing.T, home persist.Home, test func(*Store)) {
	synctest.Test(t, func(t *testing.T) {
		s := NewStore(home)
		ctx, quit := context.WithCancel(t.Context())
		go s.Save(ctx, func(error) {})
		synctest.Wait()
		test(s)
		quit()
		synctest.Wait()
	})
}

func TestADraftIsOnDiskSoonAfterAKeyAndAtTheEnd(t *testing.T) {
	home, key := persist.HomeAt(t.TempDir()), Key{Form: "card"}
	saving(t, home, func(s *Store) {
		s.Put(typed(key, "Pru"))
		time.Sleep(2 * pause)
		if onDisk(t, home, key) != "Pru" {
			t.Error("a crash would lose it")
		}
		s.Put(typed(key, "Prune"))
	})
	if got := onDisk(t, home, key); got != "Prune" {
		t.Errorf("after quitting it is %q", got)
	}
}

func TestDraftsThatCouldNotBeReadAreNotLost(t *testing.T) {
	home, key := persist.HomeAt(t.TempDir()), Key{Form: "card"}
	saving(t, home, func(s *Store) { s.Put(typed(key, "Old")) })
	path := NewStore(home).table.Path()
	good, err := os.ReadFile(path)
	write := func(data []byte) {
		if err != nil || os.WriteFile(path, data, 0o600) != nil {
			t.Fatal("the file cannot be changed")
		}
	}
	write([]byte(`{"version": 9}`))
	saving(t, home, func(s *Store) {
		s.Put(typed(key, "new"))
		time.Sleep(time.Minute)
		synctest.Wait()
		write(good)
	})
	if got := onDisk(t, home, key); got != "Old new" {
		t.Errorf("it is %q", got)
	}
}

func TestOnlyDraftsForSessionsThatAreGoneArePruned(t *testing.T) {
	s := &Store{}
	for _, session := range []string{"", "open", "gone"} {
		s.Put(typed(Key{Session: session}, "a"))
	}
	s.Prune(func(session string) bool { return session == "open" })
	if len(s.List().Get().Drafts) != 2 || s.Get(Key{Session: "gone"}).Changed() {
		t.Error(s.List().Get())
	}
}
