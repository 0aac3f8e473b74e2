package codex

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"perch/persist"
	"perch/sessions/agent/cmdline"
)

// inheritsTrust reports whether dir is in a repository that the user trusts, and has no setting of its own.
//
// Codex trusts such a folder, be it a worktree. But as a client it asks about any folder that --cd names, which would hold
// up every new worktree. Without the flag it works in the server's folder, and the server decides what to trust.
func inheritsTrust(ctx context.Context, server caller, dir string) bool {
	var read struct {
		Config struct {
			Projects map[string]struct {
				Trust string `json:"trust_level"`
			} `json:"projects"`
		} `json:"config"`
	}
	if server.call(ctx, "config/read", struct{}{}, &read) != nil {
		return false
	}
	projects, folders := read.Config.Projects, upToCheckout(dir)
	root := folders[len(folders)-1]
	for _, own := range []string{dir, folders[0]} {
		if _, set := projects[own]; set {
			return false
		}
	}
	if _, set := projects[root]; !set {
		root = mainCheckout(root)
	}
	return projects[root].Trust == "trusted"
}

// upToCheckout returns dir and the folders above it, as far as the top of its checkout. Outside one, it returns only dir.
func upToCheckout(dir string) (folders []string) {
	for dir = persist.Resolve(dir); ; dir = filepath.Dir(dir) {
		folders = append(folders, dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return folders
		}
		if dir == filepath.Dir(dir) {
			return folders[:1]
		}
	}
}

// mainCheckout returns that of a worktree's repository, or nothing. Any folder can claim to be a worktree, so the repository must agree.
func mainCheckout(worktree string) string {
	follow := func(dir, name string) string {
		const maxPath = 4 << 10
		content, _ := persist.ReadFile(filepath.Join(dir, name), maxPath) // without it the two do not agree
		path := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		return persist.Resolve(path)
	}
	record := follow(worktree, ".git")
	main, _, found := strings.Cut(record, filepath.FromSlash("/.git/worktrees/"))
	if !found || follow(record, "gitdir") != filepath.Join(worktree, ".git") {
		return ""
	}
	return main
}

// distrusting returns a setting that keeps Codex from loading a checkout's own.
func distrusting(dir string) cmdline.Args {
	var entries []string
	for _, folder := range upToCheckout(dir) {
		quoted, _ := json.Marshal(folder) // a string always encodes, and TOML reads it
		entries = append(entries, string(quoted)+`={trust_level="untrusted"}`)
	}
	return parse([]string{"-c", "projects={" + strings.Join(entries, ",") + "}"})
}
