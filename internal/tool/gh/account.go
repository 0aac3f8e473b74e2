// Package gh borrows an account's token from gh, and makes the environment in
// which gh and git act as that account and as no other.
//
// It never writes to gh's configuration, and puts a token nowhere but in an environment.
package gh

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

// DefaultHost is the host of an account that names none.
const DefaultHost = "github.com"

// Account is who a workspace acts as. The zero Account leaves that to the user's own set-up.
type Account struct {
	Host  string `json:"host,omitempty"`
	Login string `json:"login,omitempty"`
	// Name and Email go on commits, in place of the login and its no-reply address.
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
	// SSHKey is the path of a private key. Without one, the host's SSH remotes go over HTTPS.
	SSHKey string `json:"ssh_key,omitempty"`
}

// IsZero reports whether there is no account.
func (a Account) IsZero() bool { return a == Account{} }

// String returns the login, followed by @ and the host if that is not the usual one.
func (a Account) String() string {
	if a.NormalizedHost() == DefaultHost {
		return a.Login
	}
	return a.Login + "@" + a.Host
}

// NormalizedHost returns the host, as gh spells it.
func (a Account) NormalizedHost() string { return cmp.Or(strings.ToLower(a.Host), DefaultHost) }

// hostname is the host without any port.
func (a Account) hostname() string {
	name, _, _ := strings.Cut(a.NormalizedHost(), ":")
	return name
}

// Check says what is wrong with a. What it passes is safe in a URL and on a command line.
func (a Account) Check() error {
	switch {
	case a.IsZero():
		return nil
	case a.Login == "":
		return errors.New("a host, a commit name or email and an SSH key belong to an account; give its login too")
	case regexp.MustCompile(`^(gh[pousr]_|github_pat_)\w{20,}$`).MatchString(a.Login):
		return errors.New("that is a token, which Perch never stores; give it to gh auth login, and the account's login to Perch")
	case !regexp.MustCompile(`^\w[\w.-]{0,99}(\[bot\])?$`).MatchString(a.Login):
		return fmt.Errorf("%q is not a GitHub login", a.Login)
	case !regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*(:\d+)?$`).MatchString(a.NormalizedHost()):
		return fmt.Errorf("%q is not a host's name, such as %s", a.Host, DefaultHost)
	case strings.ContainsAny(a.Name+a.Email, "<>") || strings.ContainsFunc(a.Name+a.Email+a.SSHKey, unicode.IsControl):
		return errors.New("a commit name or email cannot hold angle brackets or line breaks")
	case a.SSHKey != "" && !filepath.IsAbs(a.SSHKey):
		return fmt.Errorf("the SSH key %q is not an absolute path", a.SSHKey)
	}
	return nil
}

// Resolve returns a with the host and spelling that gh has for its login. An unknown login is left as it is.
// It refuses a host that gh cannot use, which Check has to allow in an account that is saved already.
func (a Account) Resolve(known []Account) (Account, error) {
	var found []Account
	for _, k := range known {
		if strings.EqualFold(k.Login, a.Login) && (a.Host == "" || k.NormalizedHost() == a.NormalizedHost()) {
			found = append(found, k)
		}
	}
	switch {
	case len(found) > 1:
		return a, fmt.Errorf("%s is logged in to both %s and %s; say which host", a.Login, found[0].Host, found[1].Host)
	case len(found) == 1:
		a.Host, a.Login = found[0].Host, found[0].Login
	case a.Login != "":
		a.Host = a.NormalizedHost()
	}
	return a, CheckHost(a.Host)
}

// CheckHost refuses a host with a port, as gh api and gh auth login do.
func CheckHost(host string) error {
	if strings.Contains(host, ":") {
		return fmt.Errorf("gh cannot use %s, a host with a port; give a name that answers on the usual port", host)
	}
	return nil
}
