//go:build e2e

package fakegithub

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
)

// Job is a GitHub Actions job of the workflow CI, on a pull request's head.
type Job struct {
	ID int64
	// Conclusion is as GraphQL spells it. A job with no Log has one that has expired.
	Name, Conclusion, Log string
}

// Thread is a review comment.
type Thread struct {
	Path, Author, Body string
	Line               int
	Resolved           bool
}

func (f *Forge) listChecks(v variables) (object, *failure) {
	for _, p := range f.pulls {
		if _, head := f.ends(p); head == v.Head {
			return object{"object": object{"statusCheckRollup": orNull(p.Checks, object{"contexts": connection(p.Jobs, v, f.jobNode)})}}, nil
		}
	}
	return object{"object": nil}, nil
}

func (f *Forge) jobNode(j Job) object {
	return object{
		"databaseId": j.ID, "name": j.Name, "conclusion": orNull(j.Conclusion, j.Conclusion), "title": nil, "summary": nil,
		"detailsUrl": fmt.Sprintf("https://%s/%s/actions/runs/1/job/%d", Host, f.name, j.ID),
		"checkSuite": object{"app": object{"slug": "github-actions"}, "workflowRun": object{"event": "pull_request", "workflow": object{"name": "CI"}}},
	}
}

func (f *Forge) listThreads(v variables) (object, *failure) {
	p := f.pull(pullID(v.Number))
	if p == nil {
		return f.readPull(v)
	}
	threads := connection(p.Threads, v, func(t Thread) object {
		return object{
			"isResolved": t.Resolved, "isOutdated": false, "path": t.Path, "diffSide": "RIGHT", "line": t.Line, "originalLine": t.Line,
			"comments": object{"totalCount": 1, "nodes": []object{{"author": object{"login": t.Author}, "body": t.Body, "state": "SUBMITTED"}}},
		}
	})
	return object{"pullRequest": object{"latestOpinionatedReviews": object{"nodes": []object{}}, "reviewThreads": threads}}, nil
}

// redirectToLog answers as GitHub does, which keeps logs at another address.
func redirectToLog(w http.ResponseWriter, r *http.Request, _ string) {
	http.Redirect(w, r, "/logs/"+r.PathValue("job"), http.StatusFound)
}

func (f *Forge) log(w http.ResponseWriter, r *http.Request, _ string) {
	id, _ := strconv.ParseInt(r.PathValue("job"), 10, 64) // no job has the id 0
	for _, p := range f.pulls {
		if i := slices.IndexFunc(p.Jobs, func(j Job) bool { return j.ID == id && j.Log != "" }); i >= 0 {
			w.Header().Set("Content-Type", "text/plain")
			fmt.Fprint(w, p.Jobs[i].Log)
			return
		}
	}
	send(w, http.StatusGone, object{"message": "Gone"})
}
