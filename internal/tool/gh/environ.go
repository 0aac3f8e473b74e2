package gh

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"perch/internal/base/environ"
	"perch/internal/base/plain"
	"perch/persist"
)

const (
	// noToken stands in for a token that could not be had. With none at all, gh would
	// take the active account's from the keyring, even with an empty configuration.
	noToken = "perch-account-not-attached"
	// ownVariable holds the token where no shell profile will replace it.
	ownVariable = "PERCH_GH_TOKEN"
	// scriptVariable holds the shell commands that set the account's variables again.
	scriptVariable = "PERCH_ACCOUNT"
)

func tokenVariables() []string {
	return []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
}

// Files is a folder for the little that an account's environment needs on disk. None of it is secret.
type Files string

func (f Files) emptyConfig() string { return filepath.Join(string(f), "empty") }
func (f Files) script() string      { return filepath.Join(string(f), "env.sh") }

// Make creates the files, if they are not there.
func (f Files) Make() error {
	const script = `eval "$` + scriptVariable + `"` + "\n"
	if err := os.MkdirAll(f.emptyConfig(), 0o700); err != nil {
		return err
	}
	if _, err := os.Stat(f.script()); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return persist.WriteFile(f.script(), []byte(script))
}

// Access has what is needed to act as an account or, without a token, as nobody on its host.
type Access struct {
	Account Account
	Token   Token
	// ForceHeader sends the token with git's every request to the host, which overrides a netrc file and
	// a password in a URL. It is a last resort, because git config --list then shows the token.
	ForceHeader bool
	// Remotes are those of the session's repository.
	Remotes []string
	Files   Files
}

// Environ returns env as a program must have it to use the access.
func (x Access) Environ(env []string) []string {
	a, token := x.Account, cmp.Or(string(x.Token), noToken)
	name, email := cmp.Or(a.Name, a.Login), cmp.Or(a.Email, a.Login+"@users.noreply."+a.hostname())
	public := []string{
		"GH_HOST=" + a.NormalizedHost(), "GIT_SSH_COMMAND=" + x.sshCommand(env),
		"GIT_AUTHOR_NAME=" + name, "GIT_COMMITTER_NAME=" + name, "GIT_AUTHOR_EMAIL=" + email, "GIT_COMMITTER_EMAIL=" + email,
	}
	if x.Token == "" {
		public = append(public, "GH_CONFIG_DIR="+x.Files.emptyConfig())
	}

	// A shell reads the user's start-up files anew, which may export their own token. Claude Code
	// runs CLAUDE_ENV_FILE after those and before each command, on a command line: so no secret goes in it.
	script := fmt.Sprintf(`unset %s; export %s="$%s"`, strings.Join(tokenVariables(), " "), a.tokenVariable(), ownVariable)
	for _, entry := range public {
		script += " " + plain.ShellWord(entry)
	}
	if own := environ.Get(env, "CLAUDE_ENV_FILE"); own != "" && own != x.Files.script() {
		script = fmt.Sprintf("if [ -r %[1]s ]; then . %[1]s; fi; %s", plain.ShellWord(own), script)
	}

	// Unlike GIT_CONFIG_COUNT, this works in every git, and is read last. Git needs each
	// setting quoted, and the = in it ensures that.
	settings := strings.TrimSpace(environ.Get(env, "GIT_CONFIG_PARAMETERS"))
	for _, setting := range x.gitSettings() {
		settings = strings.TrimSpace(settings + " " + plain.ShellWord(setting))
	}
	return environ.With(environ.Without(env, tokenVariables()...), append(public,
		a.tokenVariable()+"="+token, ownVariable+"="+token, "GIT_CONFIG_PARAMETERS="+settings,
		scriptVariable+"="+script, "CLAUDE_ENV_FILE="+x.Files.script(),
	)...)
}

// tokenVariable follows gh help environment. Setting both would offer the token to other hosts.
func (a Account) tokenVariable() string {
	if host := a.NormalizedHost(); host == DefaultHost || host == "github.localhost" || strings.HasSuffix(host, ".ghe.com") {
		return "GH_TOKEN"
	}
	return "GH_ENTERPRISE_TOKEN"
}

// gitSettings leave other hosts as the user has them. An empty value clears a list, so
// the user's helpers are neither asked for a password nor given this one to store.
func (x Access) gitSettings() []string {
	site := "https://" + x.Account.NormalizedHost() + "/"
	helper, header := "credential."+strings.TrimSuffix(site, "/")+".helper=", "http."+site+".extraHeader="
	settings := []string{helper, header}
	if x.Token == "" {
		// Quitting prevents askpass and the terminal; a bare header stops curl from sending its own.
		settings = append(settings, helper+"!echo quit=1; :", header+"Authorization:")
	} else {
		settings = append(settings, helper+`!printf 'username=x-access-token\npassword=%s\n' "$`+ownVariable+`"; :`)
	}
	if x.Token != "" && x.ForceHeader {
		settings = append(settings, header+"Authorization: Basic "+base64.StdEncoding.EncodeToString([]byte("x-access-token:"+string(x.Token))))
	}
	if x.Account.SSHKey == "" {
		rewrite, host := "url."+site+".insteadOf=", x.Account.hostname()
		settings = append(settings, rewrite+"git@"+host+":", rewrite+"ssh://git@"+host+"/")
		// The user may send the whole host over SSH. The longest rule wins, so each remote gets one that changes nothing.
		for _, remote := range x.Remotes {
			if strings.HasPrefix(remote, site) && !strings.Contains(remote, "=") {
				settings = append(settings, "url."+remote+".insteadOf="+remote, "url."+remote+".pushInsteadOf="+remote)
			}
		}
	}
	return settings
}

// sshCommand reaches the account's host with its key or not at all, and any other host as the user would.
func (x Access) sshCommand(env []string) string {
	a := x.Account
	// The user's ssh configuration would add its own keys, and share connections opened with them.
	ours := "ssh -F /dev/null -o IdentitiesOnly=yes -i " + plain.ShellWord(a.SSHKey) + ` "$@"`
	if x.Token == "" {
		ours = "echo " + plain.ShellWord("perch: the account "+a.Login+" is not attached") + " >&2; false"
	} else if a.SSHKey == "" {
		ours = "echo " + plain.ShellWord("perch: the account "+a.Login+" has no SSH key; give its workspace one, or use HTTPS") + " >&2; false"
	}
	theirs := `eval "$(git config core.sshCommand || echo '"${GIT_SSH:-ssh}"')" '"$@"'`
	if command := environ.Get(env, "GIT_SSH_COMMAND"); command != "" {
		theirs = "eval " + plain.ShellWord(command) + ` '"$@"'`
	}
	return fmt.Sprintf(`perch_ssh() { case " $* " in *[@.\ ]%s\ *) %s;; *) %s;; esac; }; perch_ssh`, a.hostname(), ours, theirs)
}
