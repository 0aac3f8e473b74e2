package github

import (
	"cmp"
	"context"
	"fmt"
)

// mutationReply is the reply to any of the mutations.
type mutationReply struct {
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
