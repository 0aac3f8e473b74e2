package github

import (
	"cmp"
	"context"
	"fmt"
)

// mutationReply is the reply to any of the mutations.
type mutationReply struct {
	CreatePullRequest                    struct{ PullRequest struct{ Number int } }
	MergePullRequest                     struct{ PullRequest struct{ State string } }
	CreateIssue, CloseIssue, ReopenIssue struct{ Issue issueNode }
}

// confirm handles a change that GitHub's reply did not confirm. Unless GitHub refused
// it, the change may still have been made, so confirm calls made to check. what
// describes it, as in "#7 was merged".
func confirm(ctx context.Context, what string, err error, made func() (bool, error)) error {
	failure := AsError(err)
	if failure != nil && !failure.unsure || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	if ok, readErr := made(); ok && readErr == nil {
		return nil
	}
	cause := "GitHub did not confirm that " + what
	if failure != nil {
		cause = fmt.Sprintf("%s: %s", cause, failure.Cause)
	}
	return &Error{Kind: Unconfirmed, Cause: cause, Fix: "look there before you try again"}
}

// repositoryID is what a mutation knows the repository by.
func (c Client) repositoryID(ctx context.Context) (string, error) {
	const query = `query PerchRepository($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { id } }`
	repository, _, err := read[struct{ ID string }](ctx, c, query, variables{})
	return repository.ID, err
}
