package launch

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Find resolves a program as a shell in dir would, with e's PATH.
func (e Env) Find(program, dir string) (string, error) {
	candidates := []string{program}
	switch {
	case !strings.ContainsAny(program, `/\`):
		candidates = nil
		for _, folder := range slices.DeleteFunc(e.Path(), func(folder string) bool { return !filepath.IsAbs(folder) }) {
			candidates = append(candidates, filepath.Join(folder, program))
		}
	case !filepath.IsAbs(program):
		candidates[0] = filepath.Join(dir, program)
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s was not found, or is not a program", program)
}
