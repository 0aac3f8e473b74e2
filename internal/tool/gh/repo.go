package gh

import (
	"net/url"
	"strings"
)

// Repo names a repository. GitHub ignores letter case, so its parts are kept in lower case.
type Repo struct {
	Host  string `json:"host"`
	Owner string `json:"owner"`
	Name  string `json:"name"`
}

// NewRepo returns the Repo with those parts, however they are spelled.
func NewRepo(host, owner, name string) Repo {
	return Repo{strings.TrimPrefix(strings.ToLower(host), "www."), strings.ToLower(owner), strings.ToLower(name)}
}

// RepoOf returns the repository that a git remote's address leads to.
func RepoOf(remote string) (Repo, bool) {
	host, path, _ := strings.Cut(remote[strings.IndexByte(remote, '@')+1:], ":") // git@host:owner/name
	if u, err := url.Parse(remote); err == nil && u.Host != "" {
		host, path = u.Hostname(), u.Path
	}
	owner, name, ok := strings.Cut(strings.Trim(path, "/"), "/")
	return NewRepo(host, owner, strings.TrimSuffix(name, ".git")), ok
}

// String returns owner/name.
func (r Repo) String() string { return r.Owner + "/" + r.Name }

// Is leaves out the host, which an SSH alias disguises.
func (r Repo) Is(other Repo) bool { return r.Owner == other.Owner && r.Name == other.Name }
