package update

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"perch/persist"
)

// snapshot is the app's data files as they were before a new version touched them.
// Keepers' files are in folders below, and are written only by the keepers.
type snapshot struct {
	dirs    []string
	content map[string][]byte // by path
}

func takeSnapshot(dirs []string) (snapshot, error) {
	s := snapshot{dirs: dirs, content: map[string][]byte{}}
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return s, err
		}
		for _, entry := range entries {
			if entry.IsDir() || filepath.Ext(strings.TrimSuffix(entry.Name(), ".bak")) != ".json" {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			if s.content[path], err = os.ReadFile(path); err != nil {
				return s, err
			}
		}
	}
	return s, nil
}

func (s snapshot) restore() error {
	now, err := takeSnapshot(s.dirs)
	for path := range now.content {
		if _, existed := s.content[path]; !existed {
			err = errors.Join(err, os.Remove(path))
		}
	}
	for path, before := range s.content {
		if after, exists := now.content[path]; !exists || !bytes.Equal(before, after) {
			err = errors.Join(err, persist.WriteFile(path, before))
		}
	}
	return err
}
