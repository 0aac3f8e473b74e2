package git

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Branch is a local branch, or a remote's that has no local one.
type Branch struct {
	// Name begins with the remote's, if it is Remote.
	Name   string `json:"name"`
	Remote bool   `json:"remote,omitempty"`
	// Checkout is the folder that has it checked out, if one does.
	Checkout string `json:"checkout,omitempty"`
}

// Branches returns the branches as last fetched, the most recently changed first, and the name of
// the default one. With no default, that is the branch which c has checked out.
func (p Program) Branches(ctx context.Context, c Checkout) (branches []Branch, defaultName string, err error) {
	r := p.at(c.Root).readOnly()
	known, err := r.refs(ctx)
	if err != nil {
		return nil, "", err
	}
	out, err := r.run(ctx, "for-each-ref", "--sort=-committerdate", "--format=%(refname) %(symref) %(worktreepath)", local, remote)
	d := known.defaultBranch()
	defaultName = shortName(cmp.Or(d.local, d.tracking))
	for _, line := range lines(out) {
		f := strings.SplitN(line, " ", 3)
		if len(f) < 3 || f[1] != "" {
			continue
		}
		b := Branch{Name: shortName(f[0]), Remote: strings.HasPrefix(f[0], remote), Checkout: f[2]}
		if _, own, _ := strings.Cut(b.Name, "/"); !b.Remote || !known.has(local+own) {
			branches = append(branches, b)
		}
	}
	if i := slices.IndexFunc(branches, func(b Branch) bool { return b.Checkout == c.Root }); i >= 0 {
		defaultName = cmp.Or(defaultName, branches[i].Name)
	}
	return branches, defaultName, err
}

// CheckBranchName has the rules of git check-ref-format, and also refuses what git would take for an option or for HEAD.
func CheckBranchName(name string) error {
	if regexp.MustCompile(`[\x00-\x20\x7f~^:?*[\\]|\.\.|@\{|(^|/)([./]|$)|\.lock(/|$)|\.$|^-|^HEAD$|^@$`).MatchString(name) {
		return fmt.Errorf(`%q cannot be a branch's name: leave out spaces, "..", any of ~^:?*[\ and a leading dash or dot`, name)
	}
	return nil
}
