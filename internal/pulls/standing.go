package pulls

import (
	"encoding/json"
	"fmt"
	"strings"

	"perch/internal/github"
	"perch/internal/plain"
)

// Standing is how a pull request stood when it was last read. It is zero until then.
type Standing struct {
	Title  string `json:"title,omitempty"`
	State  State  `json:"state,omitempty"`
	Checks Checks `json:"checks,omitempty"`
	Review Review `json:"review,omitempty"`
	// Head is the commit that Checks are of.
	Head string `json:"head,omitempty"`
	// Fault is why the last reading failed. The rest is then from the one before.
	Fault string `json:"fault,omitempty"`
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
type Checks = github.Checks

// Review is the reviewers' verdict.
type Review = github.Review

// Their values.
const (
	NoChecks = github.NoChecks
	Pending  = github.Pending
	Passing  = github.Passing
	Failing  = github.Failing

	Approved         = github.Approved
	ChangesRequested = github.ChangesRequested
	ReviewRequired   = github.ReviewRequired
)

// Over reports whether the pull request is merged or closed.
func (s Standing) Over() bool { return s.State == Merged || s.State == Closed }

// Failed reports whether its checks want the user's attention.
func (s Standing) Failed() bool { return s.Checks == Failing && !s.Over() }

// query asks for all of refs at once. Their names have only letters, digits and ._-, so %q quotes them as GraphQL does.
func query(refs []Ref) string {
	var q strings.Builder
	q.WriteString("query PerchPullRequests {")
	for i, r := range refs {
		fmt.Fprintf(&q, " p%d: repository(owner: %q, name: %q) { pullRequest(number: %d) { title state isDraft %s } }",
			i, r.Repo.Owner, r.Repo.Name, r.Number, github.VerdictFields)
	}
	return q.String() + " }"
}

type pullNode struct {
	github.Verdicts
	Title, State string
	IsDraft      bool
}

// standings reads the reply to query. One pull request that cannot be seen leaves the others readable.
func standings(refs []Ref, reply []byte) map[Ref]Standing {
	var content struct {
		Data map[string]struct{ PullRequest *pullNode }
	}
	_ = json.Unmarshal(reply, &content) // what is not in it is reported as unread
	found := map[Ref]Standing{}
	for i, r := range refs {
		if node := content.Data[fmt.Sprintf("p%d", i)].PullRequest; node != nil {
			found[r] = node.standing()
		}
	}
	return found
}

func (n pullNode) standing() Standing {
	s := Standing{Title: plain.Line(n.Title, 200), State: State(strings.ToLower(n.State)), Review: n.Review()}
	s.Checks, s.Head = n.Checks()
	if s.State == Open && n.IsDraft {
		s.State = Draft
	}
	return s
}
