package transcript

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"perch/sessions/agent"
)

// List returns the transcripts in a folder of projects, but not those of subagents. It is good even with an error.
func List(projects string) (all []agent.Transcript, failure error) {
	folders, err := os.ReadDir(projects)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	failure = err
	for _, folder := range folders {
		if folder.Type().IsRegular() {
			continue
		}
		dir := filepath.Join(projects, folder.Name())
		entries, err := os.ReadDir(dir)
		if folder.IsDir() && !errors.Is(err, fs.ErrNotExist) {
			failure = cmp.Or(failure, err)
		}
		for _, entry := range entries {
			// The id goes on Claude's command line, where it must not pass for a flag.
			if id, ok := strings.CutSuffix(entry.Name(), extension); ok && id != "" && id[0] != '-' {
				all = append(all, agent.Transcript{Conversation: id, Path: dir + string(filepath.Separator) + entry.Name()})
			}
		}
	}
	return all, failure
}
