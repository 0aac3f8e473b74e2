package gh

import "strings"

// Checks sums up a commit's checks.
type Checks string

// The outcomes. NoChecks is not a pass.
const (
	NoChecks Checks = "none"
	Pending  Checks = "pending"
	Passing  Checks = "passing"
	Failing  Checks = "failing"
	// UnknownChecks are those that GitHub did not give, as to a token that may not read them.
	UnknownChecks Checks = "unknown"
)

// Review is the reviewers' verdict, and is empty where none is asked for or given.
type Review string

// The verdicts.
const (
	Approved         Review = "approved"
	ChangesRequested Review = "changes_requested"
	ReviewRequired   Review = "review_required"
	UnknownReview    Review = "unknown"
)

// PullStatusFields asks GraphQL for a pull request's PullStatus.
const PullStatusFields = "reviewDecision commits(last: 1) { nodes { commit { oid statusCheckRollup { state } } } }"

// PullStatus is the part of a reply that answers PullStatusFields.
type PullStatus struct {
	ReviewDecision string
	Commits        struct {
		Nodes []struct {
			Commit struct {
				OID               string
				StatusCheckRollup struct{ State string }
			}
		}
	}
}

// Review returns the reviewers' verdict, given the errors about the pull request.
func (v PullStatus) Review(errs Errors) Review {
	if v.ReviewDecision == "" && errs.Hide("reviewDecision") {
		return UnknownReview
	}
	return Review(strings.ToLower(v.ReviewDecision))
}

// Checks returns the result of the checks, and their commit, given the errors about the pull request.
func (v PullStatus) Checks(errs Errors) (checks Checks, commit string) {
	none := NoChecks
	if errs.Hide("commits") {
		none = UnknownChecks
	}
	if len(v.Commits.Nodes) == 0 {
		return none, ""
	}
	last := v.Commits.Nodes[0].Commit
	switch last.StatusCheckRollup.State {
	case "":
		return none, last.OID
	case "SUCCESS":
		return Passing, last.OID
	case "FAILURE", "ERROR":
		return Failing, last.OID
	}
	return Pending, last.OID
}
