package github

import (
	"context"
	"slices"
	"strings"

	"perch/internal/tool/gh"
)

// BranchPull returns the address of the open pull request from a branch of one of the repositories, or "" if there is none.
func (c Client) BranchPull(ctx context.Context, branch string, from ...gh.Repo) (string, error) {
	const query = `query PerchBranchPulls($owner: String!, $name: String!, $head: String!) { repository(owner: $owner, name: $name) {
		pullRequests(headRefName: $head, states: OPEN, first: 100) { nodes { number headRepository { nameWithOwner } } } } }`
	r, _, err := read[struct{ PullRequests *connection[pullNode] }](ctx, c, query, variables{Head: branch})
	if r.PullRequests == nil {
		return "", c.noAnswer(err)
	}
	for _, n := range r.PullRequests.Nodes {
		if n != nil && slices.ContainsFunc(from, func(repo gh.Repo) bool { return strings.EqualFold(repo.String(), n.HeadRepository.NameWithOwner) }) {
			return c.page("pull", n.Number), nil
		}
	}
	return "", err
}

// NewPull is a pull request to open, for a branch that has been pushed to the repository From.
type NewPull struct {
	From                      gh.Repo
	Branch, Base, Title, Body string
	Draft                     bool
}

// CreatePull opens a pull request, and returns its address.
func (c Client) CreatePull(ctx context.Context, p NewPull) (url string, err error) {
	const mutation = `mutation PerchCreatePull($id: ID!, $head: String!, $base: String!, $title: String!, $body: String, $draft: Boolean = false) {
		createPullRequest(input: {repositoryId: $id, headRefName: $head, baseRefName: $base, title: $title, body: $body, draft: $draft}) { pullRequest { number } } }`
	id, err := c.repositoryID(ctx)
	if err != nil {
		return "", err
	}
	head := p.Branch
	if !p.From.Is(c.Repo) {
		head = p.From.Owner + ":" + head
	}
	r, _, err := operate[mutationReply](ctx, c, mutation, variables{ID: id, Head: head, Base: p.Base, Title: p.Title, Body: p.Body, Draft: p.Draft})
	if number := r.CreatePullRequest.PullRequest.Number; number != 0 {
		return c.page("pull", number), nil
	}
	err = confirm(ctx, "the pull request was opened", err, func() (found bool, err error) {
		url, err = c.BranchPull(ctx, p.Branch, p.From)
		return url != "", err
	})
	return url, err
}
