//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"perch/internal/e2e/fakegithub"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

const (
	adaIdentity = "Ada O'Neil 林 <ada@example.com>"
	boIdentity  = "bo <bo@users.noreply.github.com>"
	receivePack = "/git-receive-pack"
)

// publishing starts a session that publishes at each launch, and then stays.
func (g githubRig) publishing(dir, branch string) rig.Session {
	return g.NewIn(dir, branch, "--restart", "--exec", "--", "sh", "-c", publish(branch)+"; exec cat")
}

func TestTwoWorkspacesActAsTwoAccountsAtOnce(t *testing.T) {
	t.Parallel()
	g := newGitHubRig(t, rig.Options{})
	const userFiles = "cat .config/gh/* .gitconfig .git-credentials"
	before := g.sh(g.Home, userFiles)
	g.Launch()
	dirs := map[string]string{
		"ada": g.workspace("work", orchardURL, "--account", "ADA", "--commit-name", "Ada O'Neil 林", "--commit-email", "ada@example.com", "--", "--allowedTools", "Bash"),
		"bo":  g.workspace("hobby", "git@github.com:example/orchard.git", "--account", "bo", "--", "--allowedTools", "Bash"),
	}
	claudes := map[string]rig.Session{}
	for login, dir := range dirs {
		g.WriteFile(filepath.Join("projects", filepath.Base(dir), "publish"), "#!/bin/sh\n"+publish(login))
		g.API.On("publish as "+login, mockapi.Bash("./publish"), mockapi.Say("Published."))
		claudes[login] = g.NewIn(dir, login)
	}
	for login, s := range claudes {
		s.AwaitPrompt()
		s.Submit("publish as " + login)
	}
	g.expectPublished(dirs["ada"], "ada", adaIdentity)
	g.expectPublished(dirs["bo"], "bo", boIdentity)
	g.expectVisitors(receivePack, "ada", "bo")
	g.expectVisitors("", "ada", "bo")
	g.expectNoTokenAstray()
	g.Quit()
	g.expectNoTokenAstray()
	if after := g.sh(g.Home, userFiles); after != before {
		t.Errorf("the user's own set-up changed to:\n%s", after)
	}
}

func TestAccountHoldsThroughRestoreAndChangesAtRestart(t *testing.T) {
	t.Parallel()
	g := newGitHubRig(t, rig.Options{Claude: rig.NoClaude})
	g.Launch()
	dir := g.workspace("work", orchardURL, "--account", "bo")
	s := g.publishing(dir, "prune")
	g.expectPublished(dir, "bo", boIdentity)
	g.Quit()
	g.Launch()
	g.expectPublished(dir, "bo", boIdentity)

	g.sh(g.Home, "cd seed; git commit -q --allow-empty -m Graft; git push -q '"+g.remote+"' main")
	g.Perch("new", "--workspace", "work", "--worktree", "graft", "--exec", "--", "cat")
	if tip := g.sh(dir+"-graft", "git log -1 --format=%s"); tip != "Graft" {
		t.Errorf("the worktree was cut from %q", tip)
	}
	g.expectVisitors("", "bo")

	g.Perch("workspace", "set", "work", "--account", "ada")
	g.Perch("restart", s.ID)
	g.expectPublished(dir, "ada", "ada <ada@users.noreply.github.com>")

	// Outside any workspace the user's own set-up applies, which also shows that it could have got in the way.
	g.Perch("workspace", "rm", "work")
	g.Perch("restart", s.ID)
	g.expectPublished(dir, stranger, "Stranger <stranger@example.com>")
	g.expectVisitors(receivePack, "ada", "bo", stranger)
	g.expectNoTokenAstray()
}

// rivals are the ways in which git can sign in without asking a credential helper.
func rivals() map[string]string {
	return map[string]string{
		"netrc":     "echo 'machine github.com login stranger password <stranger>' >~/.netrc",
		"insteadOf": "git config --global url.https://stranger:<stranger>@github.com/.insteadOf https://github.com/",
		"remote":    "git remote set-url origin https://stranger:<stranger>@github.com/example/orchard.git",
		"header":    "git config http.https://github.com/.extraheader 'Authorization: Bearer <stranger>'",
	}
}

func TestNoOtherCredentialIsSent(t *testing.T) {
	t.Parallel()
	for name, setUp := range rivals() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGitHubRig(t, rig.Options{Claude: rig.NoClaude})
			g.Launch()
			dir := g.workspace("work", orchardURL, "--account", "bo")
			g.sh(dir, g.fill(setUp))
			s := g.publishing(dir, "prune")
			g.expectPublished(dir, "bo", boIdentity)

			g.Perch("workspace", "set", "work", "--account", "gone")
			g.Perch("restart", s.ID)
			g.awaitOutcome(dir, "push: 128")
			g.expectVisitors("", "bo")
			g.expectNoTokenAstray()
		})
	}
}

func TestEnterpriseTokenStaysOnItsHost(t *testing.T) {
	t.Parallel()
	g := newGitHubRig(t, rig.Options{Claude: rig.NoClaude})
	g.Launch()
	dir := g.workspace("work", "https://"+fakegithub.Enterprise+"/example/orchard.git", "--account", "cy")
	g.NewIn(dir, "prune", "--exec", "--", "sh", "-c", "gh api --hostname github.com user; git ls-remote "+orchardURL+"; "+publish("prune"))
	g.expectPublished(dir, "cy", "cy <cy@users.noreply.git.example.com>")
	for _, visit := range g.github.Visits() {
		if (visit.Login == "cy") != (visit.Host == fakegithub.Enterprise) {
			t.Errorf("%+v", visit)
		}
	}
}

func TestSessionWithoutItsAccountStartsAsNobody(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ login, gh, reason string }{
		"logged out":     {login: "gone", reason: "logged out"},
		"keyring locked": {login: "locked", reason: "unlock the keyring"},
		"keyring asks":   {login: "bo", gh: "#!/bin/sh\nexec sleep 60\n", reason: "no token within 5s"},
		"no gh":          {login: "bo", gh: "not a program", reason: "install GitHub's gh"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGitHubRig(t, rig.Options{Claude: rig.NoClaude})
			if c.gh != "" {
				g.Env = append(g.Env, "PERCH_GH="+g.WriteFile("gh", c.gh))
			}
			g.Launch()
			dir := g.workspace("work", orchardURL, "--account", c.login)
			g.publishing(dir, "prune")
			g.awaitOutcome(dir, "Bad credentials", "commit: "+c.login+" <", "push: 128")
			g.expectVisitors("")
			if listing := g.Perch("ls", "--json"); !strings.Contains(listing, "account_not_attached") || !strings.Contains(listing, c.reason) {
				t.Errorf("want a note with %q in %s", c.reason, listing)
			}
		})
	}
}
