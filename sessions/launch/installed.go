package launch

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
)

// ErrNotInstalled is why a Program is not found.
var ErrNotInstalled = errors.New("not installed")

// Find returns the path of p's program: the one that its Override names, or else the one on the PATH or in a usual place.
func (p Program) Find(env Env) (string, error) {
	if chosen := env.Get(p.Override); chosen != "" {
		cwd, _ := filepath.Abs(".") // without one, only an absolute path is found
		path, err := env.Find(chosen, cwd)
		if err != nil {
			return "", fmt.Errorf("%s is %w where %s says: %w", p.Title, ErrNotInstalled, p.Override, err)
		}
		return path, nil
	}
	// Installers put it in these places, and not all of them see to the PATH.
	var known Env
	for _, dir := range []string{".volta/bin", ".bun/bin", ".npm-global/bin", cmp.Or(p.OwnFolder, ".local/bin"), ".local/bin"} {
		known = known.WithPath(filepath.Join(env.Home(), dir))
	}
	path, err := known.WithPath(env.Path()...).Find(p.Name, "")
	if err != nil {
		return "", fmt.Errorf("%s is %w", p.Title, ErrNotInstalled)
	}
	return path, nil
}

// InstallAdvice is the fix for Find's error.
func (p Program) InstallAdvice() string {
	return fmt.Sprintf("Install it with: npm install -g %s, or set %s to its path.", p.Package, p.Override)
}
