package persist

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

type note struct {
	Text string `json:"text"`
	Size int    `json:"size"`
}

func noteFile(t *testing.T) File[note] {
	return File[note]{Path: filepath.Join(t.TempDir(), "note.json"), Version: 2, Default: func() note { return note{Size: 13} }}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func save(f File[note], value note) error {
	return (&Store[note]{File: f}).Change(func(n *note) error { *n = value; return nil })
}

func load(f File[note]) (note, error) {
	table := Table[note]{File: f}
	err := table.Load()
	return table.Current().Get(), err
}

func TestWhatIsSavedIsPrivateVersionedAndLoadsAgain(t *testing.T) {
	f := noteFile(t)
	if got, err := load(f); err != nil || got.Size != 13 {
		t.Fatalf("a missing file gave %v, %v", got, err)
	}
	check(t, save(f, note{Text: "hi"}))
	if got, err := load(f); err != nil || got != (note{Text: "hi"}) || !strings.Contains(content(t, f.Path), `"version": 2`) {
		t.Fatalf("got %v, %v from %s", got, err, content(t, f.Path))
	}
	if info, _ := os.Stat(f.Path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Fatalf("mode %v", info.Mode())
	}
}

func TestAFileAsEditorsSaveItReadsTheSame(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(`{"text":"hi"}`, ""), "\x00") + "\x00"
	for _, text := range []string{`{"text":"hi"}`, "\ufeff{\r\n\r\n\"Text\": \"hi\"\r\n}\r\n", utf16} {
		f := noteFile(t)
		check(t, os.WriteFile(f.Path, []byte(text), 0o600))
		if got, err := f.Read(); err != nil || got != (note{Text: "hi", Size: 13}) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestADamagedFileIsSetAsideAndTheLastGoodCopyUsed(t *testing.T) {
	f := noteFile(t)
	check(t, save(f, note{Text: "first"}))
	check(t, save(f, note{Text: "second"}))
	const damage = "{\n\"text\": \"sec"
	check(t, os.WriteFile(f.Path, []byte(damage), 0o600))

	got, err := load(f)
	report, ok := errors.AsType[*DamagedError](err)
	if !ok || got.Text != "second" || !report.Recovered || content(t, report.MovedTo) != damage || !strings.Contains(err.Error(), "line 2") {
		t.Fatalf("got %v, %v", got, err)
	}
	if got, err := load(f); err != nil || got.Text != "second" {
		t.Fatalf("the next load gave %v, %v", got, err)
	}
}

func TestAFileFromANewerVersionIsNeverRewritten(t *testing.T) {
	f := noteFile(t)
	const newer = `{"version":3,"text":["now a list"]}`
	check(t, os.WriteFile(f.Path, []byte(newer), 0o600))
	_, loadErr := load(f)
	if saveErr := save(f, note{}); !errors.Is(loadErr, ErrNewer) || !errors.Is(saveErr, ErrNewer) || content(t, f.Path) != newer {
		t.Fatalf("load: %v, save: %v", loadErr, saveErr)
	}
}

func TestALockHasOneHolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	release, err := Lock(path)
	check(t, err)
	if _, err := Lock(path); !errors.Is(err, ErrLocked) || !Locked(path) {
		t.Fatalf("a second holder got %v", err)
	}
	release()
	if Locked(path) {
		t.Fatal("still locked")
	}
}
