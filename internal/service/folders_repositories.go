package service

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"perch/internal/base/confine"
	"perch/internal/feature/workspace"
	"perch/persist"
)

const (
	maxRepositories = 20
	// maxSearched bounds the folders that one search reads.
	maxSearched = 3000
)

// codeFolders are where people keep repositories, below their home. Desktop and
// Documents are left out, as macOS asks for permission before they are read.
func codeFolders() []string {
	return []string{"code", "src", "dev", "projects", "repos", "git", "github", "work", "workspace", "developer", "source", "sites", "ghq"}
}

// FindRepositories returns the main checkouts in the usual places whose names contain text, the
// best match first. It looks in the home folder, beside the workspaces, and three deep in folders such as ~/code.
func (f *Folders) FindRepositories(ctx context.Context, text string) ([]string, error) {
	search := repositorySearch{text: strings.ToLower(strings.TrimSpace(text))}
	if home, err := os.UserHomeDir(); err == nil {
		search.in(ctx, home, 1)
		entries, _ := os.ReadDir(home) // the other places may still be read
		for _, entry := range entries {
			if slices.Contains(codeFolders(), strings.ToLower(entry.Name())) {
				search.in(ctx, filepath.Join(home, entry.Name()), 3)
			}
		}
		search.in(ctx, filepath.Join(home, "go", "src"), 3)
	}
	for _, w := range f.state.Workspaces.Get() {
		search.in(ctx, filepath.Dir(w.Dir), 1)
	}
	slices.SortFunc(search.found, func(a, b string) int {
		return cmp.Or(cmp.Compare(search.index(a), search.index(b)), cmp.Compare(len(filepath.Base(a)), len(filepath.Base(b))), cmp.Compare(a, b))
	})
	found := slices.Compact(search.found)
	return found[:min(len(found), maxRepositories)], ctx.Err()
}

type repositorySearch struct {
	text     string
	found    []string
	searched int
}

// index is where the text is in dir's name, or -1.
func (s *repositorySearch) index(dir string) int {
	return strings.Index(strings.ToLower(filepath.Base(dir)), s.text)
}

func (s *repositorySearch) in(ctx context.Context, parent string, depth int) {
	if s.searched++; depth == 0 || s.searched > maxSearched || ctx.Err() != nil || confine.Check(parent) != nil {
		return
	}
	entries, _ := os.ReadDir(parent) // what cannot be read is not offered
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" {
			continue
		}
		matches := s.index(dir) >= 0
		if !matches && depth == 1 {
			continue
		}
		switch info, err := os.Lstat(filepath.Join(dir, ".git")); {
		case err != nil:
			s.in(ctx, dir, depth-1)
		case matches && info.IsDir():
			s.found = append(s.found, dir)
		}
	}
}

// SuggestCommands guesses the commands of the project in dir, for the user to accept or not.
func (*Folders) SuggestCommands(_ context.Context, dir string) (workspace.Commands, error) {
	if err := cmp.Or(confine.Check(dir), persist.CheckFolder(dir)); err != nil {
		return workspace.Commands{}, err
	}
	return workspace.Suggest(dir), nil
}
