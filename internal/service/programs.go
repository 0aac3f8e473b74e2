package service

import (
	"cmp"
	"fmt"
	"path/filepath"

	"perch/internal/feature/board"
	"perch/internal/tool/gh"
	"perch/internal/tool/git"
	"perch/sessions/launch"
)

// FindGH returns the gh of a user with that environment.
func FindGH(env launch.Env) (gh.Program, error) {
	cwd, _ := filepath.Abs(".") // without one, only an absolute path is found
	path, err := env.Find(cmp.Or(env.Get("PERCH_GH"), "gh"), cwd)
	if err != nil {
		err = fmt.Errorf("%w; install GitHub's gh, or set PERCH_GH to its path", err)
	}
	return gh.Program{Path: path, Env: env}, err
}

// FindGit returns the git of a user with that environment. To it, a card is not a session's work.
func FindGit(env launch.Env) (git.Program, error) {
	path, err := env.Find("git", "")
	return git.Program{Path: path, Env: env, Aside: board.DefaultFolder}, err
}
