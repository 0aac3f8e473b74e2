package persist

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type tally struct{ Rows []int }

// keeping is a Store or a Table of a tally. add returns nil once the row is on disk.
type keeping struct {
	Watched
	add  func(row int) error
	rows func() []int
}

func inStore(f File[tally]) keeping {
	s := &Store[tally]{File: f}
	return keeping{s, func(row int) error {
		return s.Change(func(t *tally) error { t.Rows = append(t.Rows, row); return nil })
	}, func() []int { return s.Current().Get().Rows }}
}

func inTable(f File[tally]) keeping {
	t := &Table[tally]{File: f, Merge: func(saved, edited tally) tally { return tally{slices.Concat(saved.Rows, edited.Rows)} }}
	return keeping{t, func(row int) error {
		t.Edit(func(before tally) tally { return tally{append(slices.Clone(before.Rows), row)} })
		return t.Flush()
	}, func() []int { return t.Current().Get().Rows }}
}

// spoil gives a file an error, and returns what lifts it if the owner cannot.
func spoil(path, fault string) (lift func() error, err error) {
	good, _ := os.ReadFile(path)
	restore := func() error { return errors.Join(os.Remove(path), os.WriteFile(path, good, 0o600)) }
	switch fault {
	case "a folder":
		return restore, errors.Join(os.Remove(path), os.Mkdir(path, 0o700))
	case "newer":
		return restore, os.WriteFile(path, []byte(`{"version": 9}`), 0o600)
	case "no room":
		blocked := path + ".bak.new"
		return func() error { return os.Remove(blocked) }, os.Mkdir(blocked, 0o700)
	case "missing":
		return nil, os.Remove(path)
	case "empty":
		return nil, os.Truncate(path, 0)
	}
	return nil, os.Truncate(path, int64(len(good)/2))
}

func TestNoFaultLosesARowThatWasAcknowledged(t *testing.T) {
	newDir := t.TempDir
	rapid.Check(t, func(t *rapid.T) {
		must := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		f := File[tally]{Path: filepath.Join(newDir(), "tally.json"), Version: 1}
		open, table := inStore, rapid.Bool().Draw(t, "table")
		if table {
			open = inTable
		}
		k, acknowledged := open(f), []int{0}
		must(k.add(0))
		var lift func() error
		for row, step := range rapid.SliceOfN(rapid.SampledFrom([]string{"add", "add", "restart", "fault", "fault"}), 1, 10).Draw(t, "steps") {
			switch {
			case step == "restart":
				k = open(f)
				_ = k.Reread()
			case step == "fault" && lift != nil:
				must(lift())
				lift = nil
			case step == "fault":
				if sound, _ := f.Read(); len(sound.Rows) > 0 {
					var err error
					lift, err = spoil(f.Path, rapid.SampledFrom([]string{"a folder", "newer", "no room", "missing", "empty", "cut"}).Draw(t, "fault"))
					must(err)
				}
			case step == "add":
				err := k.add(row + 1)
				if (err == nil) != (lift == nil) || err != nil && !table && slices.Contains(k.rows(), row+1) {
					t.Fatalf("adding gave %v and %v", err, k.rows())
				}
				if err == nil {
					acknowledged = slices.Compact(slices.Sorted(slices.Values(slices.Concat(acknowledged, k.rows()))))
				}
			}
			if copied, err := (File[tally]{Path: f.backup(), Version: 1}).Read(); !slices.Equal(copied.Rows, acknowledged) {
				t.Fatalf("the copy has %v, not %v: %v", copied.Rows, acknowledged, err)
			}
		}
		if lift != nil {
			must(lift())
		}
		k = open(f)
		must(k.Reread())
		if !slices.Equal(k.rows(), acknowledged) {
			t.Fatalf("got %v, want %v", k.rows(), acknowledged)
		}
	})
}

func TestADamagedFileWithNoCopyIsUnknownUntilItIsMended(t *testing.T) {
	for _, open := range []func(File[tally]) keeping{inStore, inTable} {
		for _, damage := range []string{"", "null", `{"version": 1, "Rows": [1,`} {
			f := File[tally]{Path: filepath.Join(t.TempDir(), "tally.json"), Version: 1}
			check(t, os.WriteFile(f.Path, []byte(damage), 0o600))
			k := open(f)
			if err := k.add(2); !IsUnreadable(err) || k.Err().Get() == nil || content(t, f.Path) != damage {
				t.Errorf("%q gave %v", damage, err)
			}
			check(t, os.WriteFile(f.Path, []byte(`{"Rows": [1]}`), 0o600))
			check(t, k.add(3))
			if saved, _ := f.Read(); saved.Rows[0] != 1 || !slices.Contains(saved.Rows, 3) || k.Err().Get() != nil {
				t.Errorf("got %v and %v", saved, k.Err().Get())
			}
		}
	}
}

func TestNothingIsSavedThatCouldNotBeReadAgain(t *testing.T) {
	s := editedStore(t, "{}")
	for want, change := range map[string]func(*sheet){
		"over the limit of 8 MB": func(v *sheet) { v.Look.Text = strings.Repeat("x", MaxEditedBytes) },
		"a row has no id":        func(v *sheet) { v.Rows = []row{{}} },
	} {
		err := s.Change(func(v *sheet) error { change(v); return nil })
		if err == nil || !strings.Contains(err.Error(), want) || content(t, s.Path()) != "{}" {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
