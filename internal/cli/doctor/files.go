package doctor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"perch/internal/feature/board"
	"perch/internal/feature/prompts"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/persist"
)

// editedFiles checks the files in a home that people edit, for mistakes and unknown keys.
func editedFiles(home persist.Home) []Finding {
	findings := []Finding{checkFile(settings.NewStore(home).File())}
	for _, file := range []persist.Watched{
		workspace.NewStore(home).ListFile(), prompts.NewStore(home).File(), board.NewStore(home).Files()[0],
	} {
		if _, err := os.Lstat(file.Path()); !errors.Is(err, fs.ErrNotExist) {
			findings = append(findings, checkFile(file))
		}
	}
	return findings
}

func checkFile(file persist.Watched) Finding {
	topic := strings.TrimSuffix(filepath.Base(file.Path()), ".json")
	if err := file.Reread(); err != nil {
		return findingOf(topic, "", err, Broken, "Fix the file.")
	}
	return findingOf(topic, file.Path(), file.Warning().Get(), Limited, "Correct or remove the key.")
}
