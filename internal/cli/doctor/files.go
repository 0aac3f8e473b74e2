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
	findings := []Finding{examineFile(settings.NewStore(home).File())}
	for _, file := range []persist.Watched{
		workspace.NewStore(home).ListFile(), prompts.NewStore(home).File(), board.NewStore(home).Files()[0],
	} {
		if _, err := os.Lstat(file.Path()); !errors.Is(err, fs.ErrNotExist) {
			findings = append(findings, examineFile(file))
		}
	}
	return findings
}

func examineFile(file persist.Watched) Finding {
	topic := strings.TrimSuffix(filepath.Base(file.Path()), ".json")
	if err := file.Reread(); err != nil {
		return graded(topic, "", err, Broken, "Mend the file.")
	}
	return graded(topic, file.Path(), file.Warning().Get(), Limited, "Correct or remove the key.")
}
