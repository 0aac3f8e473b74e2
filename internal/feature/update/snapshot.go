package update

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"perch/persist"
)

// snapshot is the app's data files as they were before a new version touched them.
// Keepers' files are in folders below, and are written only by the keepers.
type snapshot struct {
	dirs  []string
	files map[string]dataFile // by path
}

type dataFile struct {
	content []byte
	// version is that of a file that people edit.
	version int
}

// takeSnapshot fails if a file cannot be read, as it could then not be put back.
func takeSnapshot(dirs []string) (snapshot, error) {
	s := snapshot{dirs: dirs, files: map[string]dataFile{}}
	paths, err := dataFiles(dirs)
	if err != nil {
		return s, err
	}
	for _, path := range paths {
		content, err := persist.ReadFile(path, persist.MaxStateBytes)
		if err != nil {
			return s, err
		}
		s.files[path] = dataFile{content: content, version: editedVersion(path)}
	}
	return s, nil
}

// dataFiles returns those that it could list, even with an error.
func dataFiles(dirs []string) (paths []string, failure error) {
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		failure = errors.Join(failure, err)
		for _, entry := range entries {
			if !entry.IsDir() && filepath.Ext(strings.TrimSuffix(entry.Name(), ".bak")) == ".json" {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths, failure
}

func edited(path string) bool {
	return slices.Contains([]string{"settings.json", "workspaces.json", "prompts.json", "boards.json"}, filepath.Base(path))
}

// editedVersion is 0 for a state file, and for one that does not tell.
func editedVersion(path string) int {
	if !edited(path) {
		return 0
	}
	header, _ := persist.File[struct{ Version int }]{Path: path, Version: math.MaxInt, Edited: true}.Read()
	return header.Version
}

func (s snapshot) restore() error {
	paths, err := dataFiles(s.dirs)
	for path := range s.files {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		err = errors.Join(err, s.restoreFile(path))
	}
	return err
}

// restoreFile does not touch a file that people edit, unless the new version raised its
// format beyond what this one reads. That newer file is then kept beside it, as it may
// hold an edit.
func (s snapshot) restoreFile(path string) error {
	before, existed := s.files[path]
	if edited(path) && editedVersion(path) <= max(before.version, 1) {
		return nil
	}
	now, err := persist.ReadFile(path, persist.MaxStateBytes)
	switch {
	case errors.Is(err, os.ErrNotExist) && existed:
		return persist.WriteFile(path, before.content)
	case err != nil:
		return err
	case existed && bytes.Equal(now, before.content):
		return nil
	case edited(path):
		if err := persist.WriteFile(path+".newer", now); err != nil {
			return err
		}
	}
	if !existed {
		return os.Remove(path)
	}
	return persist.WriteFile(path, before.content)
}
