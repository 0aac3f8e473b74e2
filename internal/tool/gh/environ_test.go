//go:build unix

package gh

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// user has a home, and an ssh that only tells how it was called.
type user struct {
	t    *testing.T
	home string
	env  []string
}

func newUser(t *testing.T, env ...string) user {
	home := t.TempDir()
	u := user{t, home, append(env, "HOME="+home, "PATH="+home+":"+os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0")}
	u.write("ssh", "#!/bin/sh\nprintf '[%s]' \"$@\" >&2; echo >&2; case $* in *-G*) ;; *) false;; esac\n")
	return u
}

func (u user) write(name, content string) string {
	path := filepath.Join(u.home, name)
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		u.t.Fatal(err)
	}
	return path
}

// expect runs a script with the access, and looks for want in all that it prints.
func (u user) expect(access Access, script, want string) {
	u.t.Helper()
	access.Files = Files(filepath.Join(u.home, "files"))
	if err := access.Files.Make(); err != nil {
		u.t.Fatal(err)
	}
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = u.home, access.Environ(u.env)
	if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), want) {
		u.t.Errorf("%s\nwant %q in:\n%s", script, want, out)
	}
}

func ada(key string) Access {
	return Access{Account: Account{Login: "ada", SSHKey: key}, Token: "secret"}
}

func TestOnlyTheAccountsHostLosesTheUsersHelpers(t *testing.T) {
	u := newUser(t, "GIT_CONFIG_PARAMETERS='credential.helper=!echo username=me; echo password=mine; :'")
	const ask = "echo url=https://%s/a/b.git | git credential fill"
	u.expect(ada(""), fmt.Sprintf(ask, "github.com"), "password=secret\n")
	u.expect(ada(""), fmt.Sprintf(ask, "github.com.example.com"), "password=mine\n")
	u.expect(Access{Account: ada("").Account}, fmt.Sprintf(ask, "github.com"), "told us to quit")
	u.expect(ada(""), "git config --list | grep -c secret", "0\n")
}

func TestSSHUsesTheAccountsKeyOrNone(t *testing.T) {
	const key, ours, other = `/keys/it's "鍵"`, "git ls-remote git@github.com:a/b", "git ls-remote git@example.com:a/b"
	u := newUser(t)
	u.expect(ada(key), ours, "[-F][/dev/null][-o][IdentitiesOnly=yes][-i]["+key+"][-o][SendEnv=GIT_PROTOCOL][git@github.com]")
	u.expect(Access{Account: ada(key).Account}, ours, "ada is not attached")
	u.expect(ada(""), "git ls-remote --get-url git@github.com:a/b", "https://github.com/a/b")
	u.expect(ada(key), "echo; "+other, "\n[-o][SendEnv=GIT_PROTOCOL][git@example.com]")

	u.write(".gitconfig", "[core]\nsshCommand = ssh -i 'my key'\n[url \"git@github.com:\"]\ninsteadOf = https://github.com/\n")
	u.expect(ada(key), other, "[-i][my key]")
	u.expect(ada(""), "git ls-remote https://github.com/a/b", "ada has no SSH key")
	newUser(t, "GIT_SSH_COMMAND=ssh -i 'their key'").expect(ada(key), other, "[-i][their key]")
}

func TestClaudesEnvFileUndoesAShellProfile(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "CLAUDE_ENV_FILE="+u.write("it's mine", "export MINE=kept GH_TOKEN=theirs"))
	u.expect(ada(""), `export GITHUB_TOKEN=theirs GIT_AUTHOR_NAME=Them; . "$CLAUDE_ENV_FILE"; echo "$MINE $GH_TOKEN $GIT_AUTHOR_NAME $GITHUB_TOKEN."`,
		"kept secret ada .")
}

func TestWithoutATokenGHHasNothingToFallBackOn(t *testing.T) {
	u := newUser(t, "GH_TOKEN=theirs", "GITHUB_TOKEN=theirs", "GH_ENTERPRISE_TOKEN=theirs", "GH_CONFIG_DIR=/theirs")
	u.expect(Access{Account: ada("").Account}, `env | grep -c =/*theirs; ls -A "$GH_CONFIG_DIR"; echo "$GH_TOKEN"`, "0\n"+noToken+"\n")
}

func TestNoErrorQuotesAToken(t *testing.T) {
	u := newUser(t, "GH_TOKEN=secret")
	gh := Program{Path: u.write("gh", "#!/bin/sh\necho secret; echo 'bad secret' >&2; exit 1"), Env: append(u.env, "GH_CONFIG_DIR="+u.home)}
	_, runErr := gh.Run(t.Context(), u.home, nil, "api", "user")
	_, tokenErr := gh.Token(t.Context(), ada("").Account)
	u.write("hosts.yml", "github.com: secret")
	_, listErr := Accounts(gh.Env)
	for _, err := range []error{runErr, tokenErr, listErr} {
		if err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v", err)
		}
	}
}
