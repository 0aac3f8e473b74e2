// Package gh stands in for gh, and for GitHub behind it, in the demo. It answers the calls that
// Perch makes and no others. A merge, or a change to an issue, lasts until the demo ends.
package gh

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"perch/internal/base/confine"
)

type request struct {
	OperationName, Query string
	Variables            struct {
		Name, ID, Title, Body, Reason, Head string
		Number                              int
		States, Labels                      []string
	}
}

// Main answers one call.
func Main(args []string, in io.Reader, out io.Writer) error {
	if len(args) < 2 || args[0] != "api" {
		return errors.New("the demo has no GitHub account")
	}
	s, answer := ServerIn(os.Getenv(confine.Variable)), ""
	var err error
	if compare := regexp.MustCompile(`^repos/example/(\w+)/compare/(\w+\.\.\.\w+)$`).FindStringSubmatch(args[1]); compare != nil {
		answer, err = GitAt("git", os.Environ())(context.Background(), s.Bare(compare[1]), "diff", compare[2])
	} else {
		var r request
		if err = json.NewDecoder(in).Decode(&r); err == nil {
			answer, err = s.operate(r)
		}
	}
	if err != nil {
		return err
	}
	if slices.Contains(args, "--include") {
		answer = "HTTP/2.0 200 OK\r\n\r\n" + answer
	}
	_, err = io.WriteString(out, answer)
	return err
}

func reply[T any](data map[string]T) (string, error) {
	text, err := json.Marshal(struct{ Data map[string]T }{data})
	return string(text), err
}

func (s Server) operate(q request) (string, error) {
	if q.OperationName == "" {
		return s.standings(q.Query)
	}
	v := q.Variables
	name, number, _ := strings.Cut(cmp.Or(v.ID, v.Name), "#")
	r, err := s.load(name)
	if err != nil {
		return "", err
	}
	if q.OperationName == "PerchFileIssue" {
		last := 0
		for _, i := range r.items() {
			last = max(last, i.Number)
		}
		issue := r.newItem("issues", last+1, v.Title, v.Body, "example-picker", 0)
		r.Issues.Nodes = slices.Insert(r.Issues.Nodes, 0, issue)
		return s.changed(r, issue)
	}
	subject, err := r.find(cmp.Or(number, strconv.Itoa(v.Number)))
	switch {
	case err != nil && (number != "" || v.Number != 0):
		return "", err
	case q.OperationName == "PerchMerge":
		subject.State = "MERGED"
	case q.OperationName == "PerchCloseIssue":
		subject.State, subject.StateReason = "CLOSED", v.Reason
	case q.OperationName == "PerchReopenIssue":
		subject.State, subject.StateReason = "OPEN", ""
	default: // every query gets the whole repository, and reads what it asked for
		r.PullRequest, r.Issue, r.Object = subject, subject, r.checksOf(v.Head)
		r.PullRequests = matching(r.PullRequests, []string{"OPEN"}, nil)
		r.Issues = matching(r.Issues, v.States, v.Labels)
		return reply(map[string]*repository{"repository": r})
	}
	return s.changed(r, subject)
}

func (s Server) changed(r *repository, subject *item) (string, error) {
	subject.UpdatedAt = time.Now()
	if err := s.save(r); err != nil {
		return "", err
	}
	return reply(map[string]repository{"createIssue": {Issue: subject}}) // of the other changes, Perch reads no more than their success
}

func (r *repository) find(number string) (*item, error) {
	for _, i := range r.items() {
		if strconv.Itoa(i.Number) == number {
			return i, nil
		}
	}
	return nil, fmt.Errorf("%s has no #%s", r.ID, number)
}

func (r *repository) checksOf(commit string) (checks commitChecks) {
	for _, p := range r.PullRequests.Nodes {
		if p.HeadRefOID == commit && len(p.Commits.Nodes) > 0 {
			checks.StatusCheckRollup.Contexts = listOf(check{"test", p.Commits.Nodes[0].Commit.StatusCheckRollup.State, "1 of 48 tests failed"})
		}
	}
	return checks
}

func matching(all list[*item], states, labels []string) list[*item] {
	return listOf(slices.DeleteFunc(all.Nodes, func(i *item) bool {
		wanted := func(l label) bool { return slices.Contains(labels, l.Name) }
		return !slices.Contains(states, i.State) || len(labels) > 0 && !slices.ContainsFunc(i.Labels.Nodes, wanted)
	})...)
}

// standings answers the query about the pull requests that sessions made.
func (s Server) standings(query string) (string, error) {
	data := map[string]repository{}
	for _, asked := range regexp.MustCompile(`(\w+): repository\(.*?name: "(\w+)"\) { pullRequest\(number: (\d+)`).FindAllStringSubmatch(query, -1) {
		r, err := s.load(asked[2])
		if err == nil {
			r.PullRequest, err = r.find(asked[3])
		}
		if err != nil {
			return "", err
		}
		data[asked[1]] = *r
	}
	return reply(data)
}
