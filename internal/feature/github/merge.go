package github

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/tool/gh"
)

// Method is a way to merge.
type Method string

// The methods.
const (
	MergeCommit Method = "merge"
	Squash      Method = "squash"
	Rebase      Method = "rebase"
)

// ListMethods writes methods with commas between.
func ListMethods(methods []Method) string {
	names := make([]string, len(methods))
	for i, m := range methods {
		names[i] = string(m)
	}
	return strings.Join(names, ", ")
}

// PullDetail is all of one pull request but its diff.
type PullDetail struct {
	Pull
	// State is open, merged or closed.
	State string `json:"state"`
	// Body is its description, in Markdown.
	Body string `json:"body"`
	// Methods are those that the repository allows, the account's usual one first.
	Methods []Method `json:"methods"`
	// MergeBlocker is why it cannot be merged, such as "it is a draft", or is empty.
	MergeBlocker string `json:"obstacle"`

	node string
}

type pullReply struct {
	MergeCommitAllowed, SquashMergeAllowed, RebaseMergeAllowed, IsArchived bool
	ViewerPermission, ViewerDefaultMergeMethod                             string
	PullRequest                                                            struct {
		pullNode
		ID, Body, State, Mergeable, MergeStateStatus string
		IsMergeQueueEnabled, IsInMergeQueue          bool
	}
}

// Pull reads one pull request, open or not.
func (c Client) Pull(ctx context.Context, number int) (PullDetail, error) {
	const query = `query PerchPull($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) {
		mergeCommitAllowed squashMergeAllowed rebaseMergeAllowed isArchived viewerPermission viewerDefaultMergeMethod
		pullRequest(number: $number) { id body state mergeable mergeStateStatus isMergeQueueEnabled isInMergeQueue ` + pullFields + ` } } }`
	r, errs, err := read[pullReply](ctx, c, query, variables{Number: number})
	n, errs := r.PullRequest, errs.Under("pullRequest")
	if n.ID == "" || n.State == "" || n.HeadRefOID == "" {
		return PullDetail{}, c.noAnswer(err)
	}
	d := PullDetail{Pull: c.pull(n.pullNode, errs), State: strings.ToLower(n.State), Body: n.Body, Methods: r.methods(), node: n.ID}
	d.MergeBlocker = r.mergeBlocker(d)
	if d.MergeBlocker == "" && (errs.Hide("mergeStateStatus") || errs.Hide("isMergeQueueEnabled")) {
		d.MergeBlocker = "GitHub did not say whether its rules allow that" // and would let an administrator override them
	}
	return d, nil
}

func (r pullReply) methods() []Method {
	allowed := map[Method]bool{MergeCommit: r.MergeCommitAllowed, Squash: r.SquashMergeAllowed, Rebase: r.RebaseMergeAllowed}
	methods := []Method{}
	for _, m := range []Method{Method(strings.ToLower(r.ViewerDefaultMergeMethod)), MergeCommit, Squash, Rebase} {
		if allowed[m] && !slices.Contains(methods, m) {
			methods = append(methods, m)
		}
	}
	return methods
}

// mergeBlocker says why the pull request cannot be merged. It is empty while GitHub has not worked that out.
func (r pullReply) mergeBlocker(d PullDetail) string {
	status, base := r.PullRequest.MergeStateStatus, plain.Line(d.Base, maxName)
	switch {
	case d.State != "open":
		return "it is " + d.State
	case r.IsArchived:
		return "the repository is archived"
	case r.ViewerPermission == "READ" || r.ViewerPermission == "TRIAGE":
		return "this account may not write to the repository"
	case r.PullRequest.IsInMergeQueue:
		return "it is in the merge queue of " + base + " already"
	case d.Draft:
		return "it is a draft"
	case r.PullRequest.Mergeable == "CONFLICTING" || status == "DIRTY":
		return "it conflicts with " + base
	case r.PullRequest.IsMergeQueueEnabled:
		return fmt.Sprintf("its base, %s, has a merge queue; add it to that on GitHub, or with gh pr merge %d", base, d.Number)
	case status == "BEHIND":
		return "its branch must be brought up to date with " + base
	case len(d.Methods) == 0:
		return "the repository allows no way to merge"
	case status != "BLOCKED":
		return ""
	case d.Review == gh.ChangesRequested:
		return "a reviewer has asked for changes"
	case d.Review == gh.ReviewRequired:
		return "it needs an approving review"
	case d.Checks == gh.Failing:
		return "its checks fail"
	case d.Checks == gh.Pending:
		return "its checks are still running"
	}
	return "the rules of " + base + " block it"
}

// Merge merges a pull request if its head is still that commit, which may be abbreviated to seven
// digits. Without a method it uses the first of the Methods. It returns the one that it used.
func (c Client) Merge(ctx context.Context, number int, head string, method Method) (Method, error) {
	const mutation = `mutation PerchMerge($id: ID!, $head: GitObjectID!, $method: PullRequestMergeMethod!) {
		mergePullRequest(input: {pullRequestId: $id, expectedHeadOid: $head, mergeMethod: $method}) { pullRequest { state } } }`
	if len(head) < 7 {
		return "", fmt.Errorf("%q is too short to name a commit; give seven digits or more", head)
	}
	d, err := c.Pull(ctx, number)
	switch {
	case err != nil:
		return "", err
	case d.MergeBlocker != "":
		return "", fmt.Errorf("#%d cannot be merged: %s", number, d.MergeBlocker)
	case !strings.HasPrefix(d.Head, strings.ToLower(head)):
		return "", fmt.Errorf("#%d was not merged: its head is now %.7s, not %.7s; look at it again", number, d.Head, head)
	case method == "":
		method = d.Methods[0]
	case !slices.Contains(d.Methods, method):
		return "", fmt.Errorf("%s does not allow the method %q; it allows %s", c.Repo, method, ListMethods(d.Methods))
	}
	r, _, err := operate[mutationReply](ctx, c, mutation, variables{ID: d.node, Head: d.Head, Method: strings.ToUpper(string(method))})
	if r.MergePullRequest.PullRequest.State == "MERGED" {
		return method, nil
	}
	return method, confirm(ctx, fmt.Sprintf("#%d was merged", number), err, func() (bool, error) {
		now, err := c.Pull(ctx, number)
		return now.State == "merged" && now.Head == d.Head, err
	})
}
