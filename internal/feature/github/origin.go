package github

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"perch/internal/tool/gh"
	"perch/internal/tool/git"
)

// Remote is a git remote that leads to GitHub.
type Remote struct {
	Name string
	Repo gh.Repo
}

// Remotes returns those of all that are on one of sites, the hosts that may be sent a token. The first is
// the repository that gh would work on: the one chosen as its default, else upstream, github or origin.
func Remotes(all []git.Remote, sites []string) (found []Remote, err error) {
	rank := func(r git.Remote) int {
		if r.Chosen {
			return 3
		}
		return slices.Index([]string{"origin", "github", "upstream"}, r.Name)
	}
	fit := regexp.MustCompile(`^[\w.-]+/[\w.-]+$`)
	var elsewhere string
	for _, remote := range slices.SortedStableFunc(slices.Values(all), func(a, b git.Remote) int { return rank(b) - rank(a) }) {
		repo, ok := gh.RepoOf(remote.URL)
		if !ok || repo.Host == "" || !fit.MatchString(repo.String()) {
			continue
		}
		if site, ok := hostOf(repo.Host, !strings.HasPrefix(remote.URL, "http"), sites); ok {
			repo.Host = site
			found = append(found, Remote{remote.Name, repo})
		} else {
			elsewhere = cmp.Or(elsewhere, repo.Host)
		}
	}
	switch {
	case len(found) > 0:
		return found, nil
	case elsewhere != "":
		return nil, &Error{
			Kind: NoAccount, Cause: "the workspace has no account on " + elsewhere + ", where its remote is",
			Fix: "if that is a GitHub, " + logIn(elsewhere) + " and give the workspace that account",
		}
	}
	return nil, &Error{Kind: NoRemote, Cause: "the workspace's folder has no remote on GitHub", Fix: "add one with git remote add origin URL"}
}

// hostOf sees through the usual SSH aliases, such as work and github.com-work.
func hostOf(host string, ssh bool, sites []string) (string, bool) {
	for _, site := range sites {
		name, _, _ := strings.Cut(site, ":")
		if host == name || ssh && (host == "ssh."+name || strings.HasPrefix(host, name+"-") || !strings.Contains(host, ".")) {
			return site, true
		}
	}
	return "", false
}
