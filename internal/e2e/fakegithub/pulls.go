//go:build e2e

package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"perch/internal/e2e/await"
)

// Pull is a pull request against main.
type Pull struct {
	Number              int
	Title, Body, Author string
	// Branch must have been pushed to the repository. Its tip is the head, so a later push moves that.
	Branch string
	// Fork, as owner/name, makes it a fork's branch. Its commits are then those pushed to refs/forks/BRANCH.
	Fork  string
	Draft bool
	// MergeQueue says that main has one.
	MergeQueue bool
	// These are as GraphQL spells them. The defaults are OPEN, no checks, no review and CLEAN.
	State, Checks, Review, MergeState string
	// Jobs count only if Checks is set.
	Jobs    []Job
	Threads []Thread
	// MergedBy is the method that it was merged with.
	MergedBy string
	Created  time.Time
}

// AddPull returns the number that the pull request was given.
func (f *Forge) AddPull(p Pull) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.addPull(p)
}

func (f *Forge) addPull(p Pull) int {
	p.Number, p.State, p.MergeState, p.Created = f.number(), cmp.Or(p.State, "OPEN"), cmp.Or(p.MergeState, "CLEAN"), cmp.Or(p.Created, time.Now())
	tip := "refs/heads/" + p.Branch
	if p.Fork != "" {
		tip = "refs/forks/" + p.Branch
	}
	_, err := f.git("symbolic-ref", p.ref(), tip)
	await.Must(f.server.t, err)
	f.pulls = append(f.pulls, &p)
	return p.Number
}

// Pull returns a pull request as it is now, or the zero one.
func (f *Forge) Pull(number int) Pull {
	f.mu.Lock()
	defer f.mu.Unlock()
	return *cmp.Or(f.pull(pullID(number)), &Pull{})
}

// AllowMerges sets the methods that the repository allows, the default one first: any of MERGE, SQUASH and REBASE.
func (f *Forge) AllowMerges(methods ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.methods = methods
}

func (p *Pull) ref() string { return fmt.Sprintf("refs/pull/%d/head", p.Number) }

func pullID(number int) string { return fmt.Sprint("PR_", number) }

func (f *Forge) pull(id string) *Pull {
	if i := slices.IndexFunc(f.pulls, func(p *Pull) bool { return pullID(p.Number) == id }); i >= 0 {
		return f.pulls[i]
	}
	return nil
}

func (f *Forge) ends(p *Pull) (base, head string) {
	out, _ := f.git("rev-parse", "main", p.ref()) // a branch that was never pushed shows as nonsense
	base, head, _ = strings.Cut(out, "\n")
	return base, head
}

func (f *Forge) pullNode(p *Pull) object {
	base, head := f.ends(p)
	stats, _ := f.git("diff", "--numstat", base+"..."+head)
	var files, added, removed int
	for line := range strings.Lines(stats) {
		plus, _ := strconv.Atoi(strings.Fields(line)[0]) // a binary file has dashes
		minus, _ := strconv.Atoi(strings.Fields(line)[1])
		files, added, removed = files+1, added+plus, removed+minus
	}
	mergeable := "MERGEABLE"
	if p.MergeState == "DIRTY" {
		mergeable = "CONFLICTING"
	}
	return object{
		"id": pullID(p.Number), "number": p.Number, "title": p.Title, "body": p.Body, "url": fmt.Sprintf("https://%s/%s/pull/%d", Host, f.name, p.Number),
		"author": orNull(p.Author, object{"login": p.Author}), "state": p.State, "isDraft": p.Draft, "createdAt": stamp(p.Created), "updatedAt": stamp(p.Created),
		"headRefName": p.Branch, "headRefOid": head, "baseRefName": "main", "baseRefOid": base,
		"isCrossRepository": p.Fork != "", "headRepository": object{"nameWithOwner": cmp.Or(p.Fork, f.name)},
		"additions": added, "deletions": removed, "changedFiles": files,
		"isMergeQueueEnabled": p.MergeQueue, "isInMergeQueue": false,
		"mergeable": mergeable, "mergeStateStatus": p.MergeState, "reviewDecision": orNull(p.Review, p.Review),
		"commits": object{"nodes": []object{{"commit": object{"oid": head, "statusCheckRollup": orNull(p.Checks, object{"state": p.Checks})}}}},
	}
}

func (f *Forge) listPulls(v variables) (object, *failure) {
	open := slices.DeleteFunc(slices.Clone(f.pulls), func(p *Pull) bool { return p.State != "OPEN" })
	slices.Reverse(open)
	return object{"pullRequests": connection(open, v, f.pullNode)}, nil
}

// readAliased answers a query for several pull requests at once, each under an alias.
func (f *Forge) readAliased(query string) object {
	data := object{}
	for _, match := range regexp.MustCompile(`(\w+): repository.*?number: (\d+)`).FindAllStringSubmatch(query, -1) {
		number, _ := strconv.Atoi(match[2]) // the pattern has checked it
		repository, _ := f.readPull(variables{Number: number})
		data[match[1]] = asked(repository, query)
	}
	return data
}

func (f *Forge) readPull(v variables) (object, *failure) {
	p := f.pull(pullID(v.Number))
	if p == nil {
		return object{"pullRequest": nil}, unresolved(fmt.Sprint("a PullRequest with the number of ", v.Number))
	}
	return object{
		"mergeCommitAllowed": slices.Contains(f.methods, "MERGE"), "squashMergeAllowed": slices.Contains(f.methods, "SQUASH"),
		"rebaseMergeAllowed": slices.Contains(f.methods, "REBASE"), "viewerDefaultMergeMethod": f.methods[0],
		"isArchived": false, "viewerPermission": "WRITE", "pullRequest": f.pullNode(p),
	}, nil
}

func (f *Forge) merge(v variables) (object, *failure) {
	p := f.pull(v.ID)
	if p == nil {
		return unknownNode("mergePullRequest", v.ID)
	}
	refused := object{"mergePullRequest": nil}
	switch _, head := f.ends(p); {
	case v.Head != "" && v.Head != head:
		return refused, &failure{Type: "UNPROCESSABLE", Message: "Head branch was modified. Review and try the merge again."}
	case p.State != "OPEN" || p.Draft || !slices.Contains([]string{"CLEAN", "UNSTABLE"}, p.MergeState) || !slices.Contains(f.methods, v.Method):
		return refused, &failure{Type: "UNPROCESSABLE", Message: "Pull Request is not mergeable"}
	}
	p.State, p.MergedBy = "MERGED", v.Method
	return object{"mergePullRequest": object{"pullRequest": f.pullNode(p)}}, nil
}

// compare gives a diff, unless it has more than the 20,000 lines that GitHub allows.
func (f *Forge) compare(w http.ResponseWriter, r *http.Request, _ string) {
	f.calls = append(f.calls, "compare")
	diff, err := f.git("diff", "--end-of-options", r.PathValue("range"))
	switch {
	case err != nil || !strings.HasSuffix(r.Header.Get("Accept"), ".diff"):
		send(w, http.StatusNotFound, object{"message": "Not Found"})
	case strings.Count(diff, "\n") >= 20_000:
		send(w, http.StatusNotAcceptable, object{
			"message": "Sorry, the diff exceeded the maximum number of lines (20000)",
			"errors":  []object{{"resource": "Comparison", "field": "diff", "code": "too_large"}},
		})
	default:
		w.Header().Set("Content-Type", "application/vnd.github.diff; charset=utf-8")
		if diff != "" {
			fmt.Fprintln(w, diff)
		}
	}
}
