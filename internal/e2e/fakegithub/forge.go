//go:build e2e

package fakegithub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Forge is the issues and pull requests of one repository. It answers the GraphQL operations that Perch names.
type Forge struct {
	server    *Server
	name, dir string

	mu      sync.Mutex // guards the fields below, and what they point to
	issues  []*Issue
	pulls   []*Pull
	methods []string
	outage  Outage
	calls   []string
	queries []string
}

// Outage is a way for the API to fail.
type Outage int

// The outages.
const (
	NoOutage Outage = iota
	// Spent is the hourly rate limit, which GraphQL reports with the status 200. It lifts in an hour.
	Spent
	// Hasty is a secondary rate limit, which lifts in two minutes.
	Hasty
	// Dropped ends the connection with no reply.
	Dropped
	// Down is a gateway's error page.
	Down
	// Slow is a repository so large that a page of more than ten times out.
	Slow
	// NoChecksAccess is a token that may not read checks. Replies have both data and errors.
	NoChecksAccess
	// LostReply makes each change, and then has the gateway time out.
	LostReply
)

// AddForge serves the issues and pull requests of a repository that was added. It takes POST /graphql for itself.
func (s *Server) AddForge(name string) *Forge {
	f := &Forge{server: s, name: name, dir: filepath.Join(s.dir, name+".git"), methods: []string{"MERGE", "SQUASH", "REBASE"}}
	s.Handle("POST /graphql", f.unlessOut(f.graphQL))
	s.Handle("GET /repos/"+name+"/compare/{range}", f.unlessOut(f.compare))
	s.Handle("GET /repos/"+name+"/actions/jobs/{job}/logs", f.unlessOut(redirectToLog))
	s.Handle("GET /logs/{job}", f.unlessOut(f.log))
	return f
}

// Fail begins an outage, or with NoOutage ends it.
func (f *Forge) Fail(outage Outage) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.outage = outage
}

// Hold keeps the API from answering until release is called, or the test ends.
func (f *Forge) Hold() (release func()) {
	f.mu.Lock()
	release = sync.OnceFunc(f.mu.Unlock)
	f.server.t.Cleanup(release)
	return release
}

// Calls returns the names of the operations that have been answered, oldest first. A diff counts as compare.
func (f *Forge) Calls() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.calls)
}

// Queries returns the text of each GraphQL operation that has been answered.
func (f *Forge) Queries() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.queries)
}

type object = map[string]any

func (f *Forge) unlessOut(answer Handler) Handler {
	return func(w http.ResponseWriter, r *http.Request, login string) {
		f.mu.Lock()
		defer f.mu.Unlock()
		w.Header().Set("X-Ratelimit-Remaining", "4999")
		w.Header().Set("X-Ratelimit-Reset", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
		switch f.outage {
		case Spent:
			w.Header().Set("X-Ratelimit-Remaining", "0")
			if message := "API rate limit exceeded for user ID 1."; r.Method == http.MethodPost {
				send(w, http.StatusOK, object{"errors": []*failure{{Type: "RATE_LIMITED", Message: message}}})
			} else {
				send(w, http.StatusForbidden, object{"message": message})
			}
		case Hasty:
			w.Header().Set("Retry-After", "120")
			send(w, http.StatusForbidden, object{"message": "You have exceeded a secondary rate limit."})
		case Dropped:
			panic(http.ErrAbortHandler)
		case Down:
			http.Error(w, "Bad Gateway", http.StatusBadGateway)
		default:
			answer(w, r, login)
		}
	}
}

func send(w http.ResponseWriter, status int, body object) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller may have gone
}

type failure struct {
	Type    string `json:"type,omitempty"`
	Message string `json:"message"`
	Path    []any  `json:"path,omitempty"`
}

func unresolved(what string) *failure {
	return &failure{Type: "NOT_FOUND", Message: "Could not resolve to " + what + "."}
}

type variables struct {
	Owner, Name, After, Order, ID, Title, Body, Reason, Method, Head string
	Number, First                                                    int
	States, Labels                                                   []string

	Base  string
	Draft bool

	login string
}

func (f *Forge) graphQL(w http.ResponseWriter, r *http.Request, login string) {
	var request struct {
		OperationName, Query string
		Variables            variables
	}
	_ = json.NewDecoder(r.Body).Decode(&request) // it then names no operation
	v := request.Variables
	f.queries = append(f.queries, request.Query)
	v.login, f.calls = login, append(f.calls, request.OperationName)
	operation := map[string]func(variables) (object, *failure){
		"PerchRepository": f.readRepository,
		"PerchChecks":     f.listChecks, "PerchThreads": f.listThreads,
		"PerchIssues": f.listIssues, "PerchIssue": f.readIssue, "PerchLabels": f.listLabels,
		"PerchFileIssue": f.fileIssue, "PerchCloseIssue": f.closeIssue, "PerchReopenIssue": f.reopenIssue,
		"PerchBranchPulls": f.branchPulls, "PerchCreatePull": f.createPull,
		"PerchPulls": f.listPulls, "PerchPull": f.readPull, "PerchMerge": f.merge,
	}[request.OperationName]
	isQuery := strings.HasPrefix(request.Query, "query")
	switch name := v.Owner + "/" + v.Name; {
	case strings.HasPrefix(request.Query, "query PerchPullRequests "):
		send(w, http.StatusOK, object{"data": f.readAliased(request.Query)})
	case operation == nil || v.First > 100:
		send(w, http.StatusOK, object{"errors": []failure{{Message: "No such operation, or too large a page."}}})
	case f.outage == Slow && v.First > 10:
		send(w, http.StatusBadGateway, object{"data": nil, "errors": []failure{{Message: "This may be the result of a timeout."}}})
	case f.outage == LostReply && !isQuery:
		_, _ = operation(v)
		send(w, http.StatusGatewayTimeout, object{"message": "No response in time."})
	case isQuery && name != f.name:
		send(w, http.StatusOK, object{"data": object{"repository": nil}, "errors": []*failure{unresolved("a Repository with the name '" + name + "'")}})
	default:
		data, failed := operation(v)
		if isQuery {
			data = object{"repository": data}
		}
		reply := object{"data": asked(data, request.Query)}
		if failed != nil {
			reply["errors"] = []*failure{failed}
		} else if f.outage == NoChecksAccess {
			reply["errors"] = withhold("statusCheckRollup", data, nil)
		}
		send(w, http.StatusOK, reply)
	}
}

func (f *Forge) readRepository(variables) (object, *failure) { return object{"id": f.name}, nil }

// asked drops the fields that a query does not name, so that one which forgets a field goes without it.
func asked(value any, query string) any {
	switch value := value.(type) {
	case object:
		for field, inner := range value {
			value[field] = asked(inner, query)
			if !strings.Contains(query, field) {
				delete(value, field)
			}
		}
	case []object:
		for _, inner := range value {
			asked(inner, query)
		}
	}
	return value
}

// withhold makes a field null wherever it occurs below path, and returns an error for each place.
func withhold(field string, value any, path []any) (failures []failure) {
	switch value := value.(type) {
	case object:
		for name, inner := range value {
			if below := append(slices.Clone(path), name); name != field {
				failures = append(failures, withhold(field, inner, below)...)
			} else {
				value[name] = nil
				failures = append(failures, failure{Type: "FORBIDDEN", Message: "Resource not accessible by personal access token", Path: below})
			}
		}
	case []object:
		for i, inner := range value {
			failures = append(failures, withhold(field, inner, append(slices.Clone(path), i))...)
		}
	}
	return failures
}

func connection[T any](all []T, v variables, node func(T) object) object {
	from, _ := strconv.Atoi(strings.TrimPrefix(v.After, "cursor:")) // no cursor is the start
	from = min(from, len(all))
	to := min(from+v.First, len(all))
	nodes := []object{}
	for _, item := range all[from:to] {
		nodes = append(nodes, node(item))
	}
	info := object{"hasNextPage": to < len(all), "endCursor": nil}
	if to > from {
		info["endCursor"] = fmt.Sprint("cursor:", to)
	}
	return object{"totalCount": len(all), "pageInfo": info, "nodes": nodes}
}

// orNull is value, unless text is empty.
func orNull(text string, value any) any {
	if text == "" {
		return nil
	}
	return value
}

// number is the next one. Issues and pull requests share them.
func (f *Forge) number() int { return len(f.issues) + len(f.pulls) + 1 }

func (f *Forge) git(args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"--git-dir", f.dir}, args...)...)
	cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	return strings.TrimSuffix(string(out), "\n"), err
}
