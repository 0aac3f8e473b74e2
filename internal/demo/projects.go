package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"perch/internal/demo/fixtures"
	"perch/internal/demo/gh"
)

// createRepos makes a project's checkout, and its repository on the stand-in for GitHub.
func (s scratch) createRepos(ctx context.Context, git gh.Git, p fixtures.Project) (err error) {
	dir, server := s.path(p.Name), gh.ServerIn(string(s))
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	run := func(args ...string) {
		if err == nil {
			_, err = git(ctx, dir, args...)
		}
	}
	commit := func(message string, edits []fixtures.Edit) {
		for _, e := range edits {
			if err == nil {
				_, err = e.Apply(dir)
			}
		}
		run("add", "--all")
		run("commit", "--message", message)
	}
	run("config", "--global", "user.name", "Example Picker")
	run("config", "--global", "user.email", "picker@example.com")
	run("config", "--global", "url."+filepath.ToSlash(string(server))+"/.insteadOf", fixtures.Site)
	run("init", "--template=", "--initial-branch=main")
	run("init", "--template=", "--initial-branch=main", "--bare", server.Bare(p.Name))
	run("remote", "add", "origin", fixtures.Site+p.Name+".git")

	var files []fixtures.Edit
	for path, content := range p.Files {
		files = append(files, fixtures.Edit{File: path, New: content})
	}
	commit("Start "+p.Name, files)
	run("push", "--set-upstream", "origin", "main")
	for _, pull := range p.Pulls {
		run("checkout", "--detach", "main")
		commit(pull.Title, pull.Edits)
		run("push", "origin", "HEAD:refs/heads/"+pull.Branch, fmt.Sprintf("HEAD:refs/pull/%d/head", pull.Number))
	}
	run("checkout", "main")
	if err != nil {
		return err
	}
	return server.Publish(ctx, git, p)
}
