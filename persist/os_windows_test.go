package persist

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestASaveOutlastsAReader(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "pears.json")
	if err := WriteFile(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(100*time.Millisecond, func() { reader.Close() })
	if err := WriteFile(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	if data, err := ReadFile(path, 10); string(data) != "new" {
		t.Errorf("it holds %q, %v", data, err)
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("the folder has %v", files)
	}
}
