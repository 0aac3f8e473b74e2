package pullowner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/tool/gh"
)

// Summary is a pull request's state when it was last read. It is zero until then.
type Summary struct {
	Title  string `json:"title,omitempty"`
	State  State  `json:"state,omitempty"`
	Checks Checks `json:"checks,omitempty"`
	Review Review `json:"review,omitempty"`
	// Head is the commit that Checks are of.
	Head string `json:"head,omitempty"`
	// Queued says that it waits in a merge queue.
	Queued bool `json:"queued,omitempty"`
	// Error is why the last reading failed. The rest is then from the one before.
	Error string `json:"fault,omitempty"`
}

// State says whether a pull request is still open.
type State string

// The states.
const (
	Open   State = "open"
	Draft  State = "draft"
	Merged State = "merged"
	Closed State = "closed"
)

// Checks sums up a commit's checks.
type Checks = gh.Checks

// Review is the reviewers' verdict.
type Review = gh.Review

// Their values.
const (
	NoChecks = gh.NoChecks
	Pending  = gh.Pending
	Passing  = gh.Passing
	Failing  = gh.Failing

	Approved         = gh.Approved
	ChangesRequested = gh.ChangesRequested
	ReviewRequired   = gh.ReviewRequired
)

// Ended reports whether the pull request is merged or closed.
func (s Summary) Ended() bool { return s.State == Merged || s.State == Closed }

// IsAt reports whether its head is that commit.
func (s Summary) IsAt(commit string) bool { return s.Head != "" && strings.HasPrefix(commit, s.Head) }

// Failed reports whether its checks want the user's attention.
func (s Summary) Failed() bool { return s.Checks == Failing && !s.Ended() }

// query asks for all of pulls at once. Their names have only letters, digits and ._-, so %q quotes them as GraphQL does.
func query(pulls []Pull) string {
	var q strings.Builder
	q.WriteString("query PerchPullRequests {")
	for i, p := range pulls {
		fmt.Fprintf(&q, " p%d: repository(owner: %q, name: %q) { pullRequest(number: %d) { title state isDraft isInMergeQueue %s } }",
			i, p.Ref.Repo.Owner, p.Ref.Repo.Name, p.Ref.Number, gh.PullStatusFields)
	}
	return q.String() + " }"
}

type pullNode struct {
	gh.PullStatus
	Title, State            string
	IsDraft, IsInMergeQueue bool
}

// parseSummaries reads the reply to query. One pull request that cannot be seen leaves
// the others readable. What the reply leaves out stays as it was, and has an error.
func parseSummaries(pulls []Pull, reply []byte, err error) map[Ref]Summary {
	var content struct {
		Data   map[string]struct{ PullRequest *pullNode }
		Errors gh.Errors
	}
	_ = json.Unmarshal(reply, &content) // what is not in it is reported as unread
	found := map[Ref]Summary{}
	for i, pull := range pulls {
		alias := fmt.Sprint("p", i)
		now, errs := pull.Summary, content.Errors.Under(alias+".pullRequest")
		node := content.Data[alias].PullRequest
		if node != nil {
			now = node.summary(pull.Summary, errs)
		}
		switch {
		case len(errs) > 0 && len(content.Data) > 0:
			now.Error = "GitHub says: " + errs[0].Message
		case node == nil:
			now.Error = cmp.Or(err, errors.New("GitHub does not show it to this account")).Error()
		}
		now.Error = plain.Line(now.Error, 200)
		found[pull.Ref] = now
	}
	return found
}

func (n pullNode) summary(before Summary, errs gh.Errors) Summary {
	s := Summary{Title: plain.Line(n.Title, 200), State: State(strings.ToLower(n.State)), Review: n.Review(errs), Queued: n.IsInMergeQueue}
	if s.Review == gh.UnknownReview {
		s.Review = before.Review
	}
	s.Checks, s.Head = n.Checks(errs)
	if s.Checks == gh.UnknownChecks {
		s.Checks = ""
		if s.Head == "" || s.Head == before.Head {
			s.Checks, s.Head = before.Checks, before.Head
		}
	}
	if s.State == Open && n.IsDraft {
		s.State = Draft
	}
	return s
}
