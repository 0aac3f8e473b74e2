//go:build e2e

package fakegithub

import "slices"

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
	if own, _ := f.git("rev-list", "refs/heads/"+v.Base+"..refs/heads/"+v.Head); own == "" || v.Title == "" || len(f.openFrom(v.Head)) > 0 {
		return object{"createPullRequest": nil}, &failure{Type: "UNPROCESSABLE", Message: "It has no commits or no title, or exists already."}
	}
	number := f.addPull(Pull{Title: v.Title, Body: v.Body, Author: v.login, Branch: v.Head, Draft: v.Draft})
	return object{"createPullRequest": object{"pullRequest": object{"number": number}}}, nil
}
