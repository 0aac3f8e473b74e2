package persist

import (
	"context"
	"os"
	"path/filepath"
	"testing"
)

func TestATableThatCouldNotBeSavedIsTriedAgainAtTheEnd(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "absent")
	table := Table[tally]{File: File[tally]{Path: filepath.Join(dir, "tally.json"), Version: 1}}
	if err := table.Load(); err != nil {
		t.Fatal(err)
	}
	table.Edit(func(tally) tally { return tally{[]int{7}} })
	ctx, end := context.WithCancel(t.Context())
	table.Save(ctx, 0, func(error) { _ = os.Mkdir(dir, 0o700); end() })
	if got, err := table.File.Read(); len(got.Rows) != 1 {
		t.Errorf("got %v, %v", got, err)
	}
}
