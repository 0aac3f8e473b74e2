package persist

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"
)

func TestAFolderHasOneHolderAndKeepsNoTraceOfIt(t *testing.T) {
	dir := t.TempDir()
	for range 2 {
		unlock, err := LockFolder(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		brief, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		if _, err := LockFolder(brief, dir); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a second holder got %v", err)
		}
		cancel()
		unlock()
	}
	if files, err := os.ReadDir(dir); len(files) > 0 || err != nil {
		t.Errorf("the folder has %v, %v", files, err)
	}
}
