//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/fakegithub"
	"perch/internal/e2e/rig"
)

// githubRig is a user whom gh knows as ada and bo, and as cy on an enterprise host. Whatever
// does not name an account acts as the stranger: gh's active account, the shell's
// token, a credential helper, askpass and the commit identity are all theirs.
type githubRig struct {
	*rig.Rig
	t      testing.TB
	github *fakegithub.Server
	tokens map[string]string
	// remote is the folder of the repository at orchardURL.
	remote string
}

const (
	stranger   = "stranger"
	orchardURL = "https://github.com/example/orchard.git"
	ghHosts    = ".config/gh/hosts.yml"
)

func newGitHubRig(t testing.TB, options rig.Options) githubRig {
	github := fakegithub.Start(t)
	options.Env = append(options.Env, github.Env()...)
	g := githubRig{Rig: rig.New(t, options), t: t, github: github, tokens: map[string]string{}, remote: github.AddRepository("example/orchard")}
	for _, login := range []string{"ada", "bo", "cy", stranger} {
		g.tokens[login] = github.AddUser(login)
	}
	gh := filepath.Join(filepath.Dir(rig.Current.Path()), "../../../gh/bin/gh")
	if _, err := os.Stat(gh); err != nil {
		t.Fatalf("%v: make e2e installs it", err)
	}
	g.WriteFile(".config/gh/config.yml", "version: \"1\"\n")
	g.WriteFile(ghHosts, g.fill(`github.com:
    user: stranger
    oauth_token: <stranger>
    users:
        stranger: {oauth_token: <stranger>}
        ada: {oauth_token: <ada>}
        bo: {oauth_token: <bo>}
        locked:
git.example.com:
    user: cy
    oauth_token: <cy>
    users:
        cy: {oauth_token: <cy>}
`))
	// With BASH_ENV every bash reads it, as every zsh reads .zshenv.
	exports := g.WriteFile(".bashrc", g.fill("export GH_TOKEN=<stranger> GITHUB_TOKEN=<stranger> GH_ENTERPRISE_TOKEN=<stranger> GIT_AUTHOR_NAME=Stranger\n"))
	askpass := g.WriteFile("askpass", g.fill("#!/bin/sh\necho <stranger>\n"))
	g.WriteFile(".bash_profile", fmt.Sprintf("PATH='%s:%s:/usr/bin:/bin'\nexport BASH_ENV='%s' GIT_ASKPASS='%s'\n. ~/.bashrc\n",
		filepath.Dir(rig.Binary()), filepath.Dir(gh), exports, askpass))
	g.WriteFile(".git-credentials", g.fill("https://stranger:<stranger>@github.com\n"))
	g.WriteFile(".gitconfig", "[user]\nname = Stranger\nemail = stranger@example.com\n[credential]\nhelper = store\n"+
		"[credential \"https://github.com\"]\nhelper = store\nusername = stranger\n")
	g.sh(g.Home, "git init -q -b main seed; cd seed; git commit -q --allow-empty -m Plant; git push -q '"+g.remote+"' main")
	return g
}

// fill replaces each <login> with that user's token.
func (g githubRig) fill(text string) string {
	for login, token := range g.tokens {
		text = strings.ReplaceAll(text, "<"+login+">", token)
	}
	return text
}

func (g githubRig) sh(dir, script string) string {
	g.t.Helper()
	cmd := g.Command(g.t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		g.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// workspace adds a clone of the orchard that has url as its remote.
func (g githubRig) workspace(name, url string, flags ...string) string {
	g.t.Helper()
	dir := g.Project(name)
	g.sh(dir, "git clone -q '"+g.remote+"' .; git remote set-url origin "+url)
	// Claude's trust in the projects folder does not reach into a repository below it.
	g.sh(g.Home, `[ ! -e .claude.json ] || sed -i 's|"projects": {|&"`+dir+`": {"hasTrustDialogAccepted": true},|' .claude.json`)
	g.Perch(append([]string{"workspace", "add", dir}, flags...)...)
	return dir
}

// publish is a shell command that asks who it is, commits, pushes to a branch, and leaves the outcome in a file.
func publish(branch string) string {
	return `{ echo "api: $(gh api user --jq .login)"; git commit -q --allow-empty -m Prune; git log -1 --format='commit: %an <%ae>, %cn <%ce>';` +
		` git push -q origin HEAD:refs/heads/` + branch + `; echo "push: $?"; } >.git/partial 2>&1; mv .git/partial .git/outcome`
}

func (g githubRig) awaitOutcome(dir string, want ...string) {
	g.t.Helper()
	path := filepath.Join(dir, ".git", "outcome")
	outcome := await.Value(g.t, path, func() (string, bool) {
		content, err := os.ReadFile(path)
		return string(content), err == nil
	})
	await.Must(g.t, os.Remove(path))
	for _, text := range want {
		if !strings.Contains(outcome, text) {
			g.t.Errorf("want %q in:\n%s", text, outcome)
		}
	}
}

func (g githubRig) expectPublished(dir, login, identity string) {
	g.t.Helper()
	g.awaitOutcome(dir, "api: "+login+"\n", "commit: "+identity+", "+identity, "push: 0")
}

// expectVisitors checks who has been seen by requests whose path ends so.
func (g githubRig) expectVisitors(suffix string, want ...string) {
	g.t.Helper()
	var seen []string
	for _, visit := range g.github.Visits() {
		if visit.Login != "" && strings.HasSuffix(visit.Path, suffix) {
			seen = append(seen, visit.Login)
		}
	}
	slices.Sort(seen)
	seen = slices.Compact(seen)
	if !slices.Equal(seen, want) {
		g.t.Errorf("GitHub has seen %q at *%s, want %q", seen, suffix, want)
	}
}

// expectNoTokenAstray searches every file of the rig but gh's own, and every command line.
func (g githubRig) expectNoTokenAstray() {
	g.t.Helper()
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	await.Must(g.t, filepath.WalkDir(filepath.Dir(g.Home), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && path != filepath.Join(g.Home, ghHosts) {
			paths = append(paths, path)
		}
		return nil // it was removed meanwhile
	}))
	if !slices.Contains(paths, filepath.Join(g.PerchHome(), "workspaces.json")) {
		g.t.Fatal("the search missed Perch's files")
	}
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		for login, token := range g.tokens {
			header := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))
			if login != stranger && (strings.Contains(string(content), token) || strings.Contains(string(content), header)) {
				g.t.Errorf("%s holds %s's token", path, login)
			}
		}
	}
}
