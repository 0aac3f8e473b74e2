//go:build e2e

package fakegithub

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

func (f *Forge) openFrom(branch string) []*Pull {
	return slices.DeleteFunc(slices.Clone(f.pulls), func(p *Pull) bool { return p.State != "OPEN" || p.Branch != branch })
}

func (f *Forge) branchPulls(v variables) (object, *failure) {
	return object{"pullRequests": connection(f.openFrom(v.Head), variables{First: 100}, f.pullNode)}, nil
}

func (f *Forge) createPull(v variables) (object, *failure) {
	if v.ID != f.name {
		return unknownNode("createPullRequest", v.ID)
	}
	p, tip := Pull{Title: v.Title, Body: v.Body, Author: v.login, Branch: v.Head, Draft: v.Draft}, "refs/heads/"+v.Head
	if owner, branch, forked := strings.Cut(v.Head, ":"); forked {
		p.Fork, p.Branch, tip = owner+"/"+path.Base(f.name), branch, "refs/forks/"+branch
		_, _ = f.git("fetch", filepath.Join(f.server.dir, p.Fork+".git"), branch+":"+tip) // without it there are no commits
	}
	if own, _ := f.git("rev-list", "refs/heads/"+v.Base+".."+tip); own == "" || v.Title == "" || len(f.openFrom(p.Branch)) > 0 {
		return object{"createPullRequest": nil}, &failure{Type: "UNPROCESSABLE", Message: "It has no commits or no title, or exists already."}
	}
	number := f.addPull(p)
	return object{"createPullRequest": object{"pullRequest": object{"number": number}}}, nil
}
