package github

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"perch/internal/base/plain"
)

const (
	// maxLogs is how many logs are downloaded. A matrix of jobs mostly fails in one way.
	maxLogs    = 8
	logLines   = 40
	maxLogLine = 300
)

// FailedCheck is a check that did not pass.
type FailedCheck struct {
	Name string `json:"name"`
	// Outcome is such as "failure" or "timed out".
	Outcome string `json:"outcome"`
	// URL is the page that the check names for itself, if any.
	URL string `json:"url,omitempty"`
	// Log is the end of a GitHub Actions job's log, or else what the check reports of itself.
	Log string `json:"log,omitempty"`
	// NoLog is a sentence on why a job's log is missing.
	NoLog string `json:"no_log,omitempty"`
}

// checkNode is a CheckRun, or the older kind of check, a StatusContext.
type checkNode struct {
	DatabaseID                                   int64
	Name, Conclusion, DetailsURL, Title, Summary string
	CheckSuite                                   struct {
		App         struct{ Slug string }
		WorkflowRun struct {
			Event    string
			Workflow struct{ Name string }
		}
	}
	Context, State, Description, TargetURL string
}

func (n *checkNode) fullName() string {
	return strings.TrimPrefix(n.CheckSuite.WorkflowRun.Workflow.Name+" / "+n.Name+n.Context, " / ")
}

func (n *checkNode) failed() bool {
	return slices.Contains([]string{"FAILURE", "ERROR", "TIMED_OUT", "CANCELLED", "STARTUP_FAILURE", "ACTION_REQUIRED"}, n.Conclusion+n.State)
}

// rerunOf reports whether n has replaced an earlier run, which GitHub goes on listing.
func (n *checkNode) rerunOf(earlier *checkNode) bool {
	return n.DatabaseID > earlier.DatabaseID && n.Name == earlier.Name && n.CheckSuite == earlier.CheckSuite
}

func (c Client) checkNodes(ctx context.Context, commit string) ([]*checkNode, error) {
	const query = `query PerchChecks($owner: String!, $name: String!, $head: GitObjectID!, $first: Int!, $after: String) { repository(owner: $owner, name: $name) {
		object(oid: $head) { ... on Commit { statusCheckRollup { contexts(first: $first, after: $after) { ` + pageFields + ` nodes {
		... on CheckRun { databaseId name conclusion detailsUrl title summary checkSuite { app { slug } workflowRun { event workflow { name } } } }
		... on StatusContext { context state description targetUrl } } } } } } } }`
	type reply struct {
		Object *struct {
			StatusCheckRollup struct{ Contexts connection[checkNode] }
		}
	}
	return allNodes(c, func(after string) (*connection[checkNode], error) {
		r, _, err := read[reply](ctx, c, query, variables{Head: commit, First: 2 * PageSize, After: after})
		if r.Object == nil {
			return nil, err
		}
		return &r.Object.StatusCheckRollup.Contexts, err
	})
}

func (c Client) failedChecks(ctx context.Context, commit string) ([]FailedCheck, error) {
	all, err := c.checkNodes(ctx, commit)
	var failed, cancelled []*checkNode
	for _, n := range all {
		switch {
		case !n.failed() || slices.ContainsFunc(all, func(other *checkNode) bool { return other.rerunOf(n) }):
		case n.Conclusion == "CANCELLED": // as a rule, because another failed
			cancelled = append(cancelled, n)
		default:
			failed = append(failed, n)
		}
	}
	failed = append(failed, cancelled...)
	checks, logs := make([]FailedCheck, len(failed)), 0
	var downloads sync.WaitGroup
	for i, n := range failed {
		checks[i] = FailedCheck{
			Name: plain.Line(n.fullName(), maxTitle), Outcome: strings.ToLower(strings.ReplaceAll(n.Conclusion+n.State, "_", " ")),
			URL: plain.Line(cmp.Or(n.DetailsURL, n.TargetURL), 2*maxTitle), Log: logEnd(n.Title + "\n" + n.Summary + n.Description),
		}
		if n.CheckSuite.App.Slug != "github-actions" {
			continue
		}
		if logs++; logs > maxLogs {
			checks[i].NoLog = fmt.Sprintf("Only the first %d logs are read.", maxLogs)
			continue
		}
		downloads.Go(func() {
			if log, err := c.download(ctx, fmt.Sprintf("repos/%s/actions/jobs/%d/logs", c.Repo, n.DatabaseID)); err != nil {
				checks[i].NoLog = "Its log could not be read. " + plain.Sentence(err.Error())
			} else {
				checks[i].Log = logEnd(string(log))
			}
		})
	}
	downloads.Wait()
	return checks, err
}

// logEnd returns a log's last lines, without their times and colours. It ends at the
// last error that the runner marked, as only the job's cleaning up follows that.
func logEnd(log string) string {
	if at := strings.LastIndex(log, "##[error]"); at >= 0 {
		line, _, _ := strings.Cut(log[at:], "\n")
		log = log[:at+len(line)]
	}
	noise := regexp.MustCompile(`^\x{FEFF}?\d{4}-\d\d-\d\dT[\d:.]+Z ?|\x1b\[[\d;?]*[A-Za-z]|##\[(end)?group\]`)
	var lines []string
	for log != "" && len(lines) < logLines {
		start := strings.LastIndexByte(log, '\n')
		line := strings.TrimRight(noise.ReplaceAllString(log[start+1:], ""), " \t\r")
		line = line[strings.LastIndexByte(line, '\r')+1:] // a progress bar's last state
		if log = log[:max(start, 0)]; line != "" {
			lines = append(lines, clip(line, maxLogLine))
		}
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}

// clip cuts text to so many characters, and marks the cut.
func clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
