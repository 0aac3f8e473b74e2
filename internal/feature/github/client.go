// Package github reads and changes the issues and pull requests of a repository on GitHub.
//
// It runs only gh api: named GraphQL operations on standard input, and one REST call for a diff.
// Titles, names and labels come out as one printable line each. Bodies are as their authors wrote them.
package github

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"perch/internal/base/plain"
	"perch/internal/tool/gh"
)

const (
	callTimeout = 40 * time.Second
	// PageSize is how many of a list are asked for at once, unless GitHub needs too long for them.
	PageSize = 50
	maxTitle = 256
	maxName  = 100
)

// Client reads and changes one repository.
type Client struct {
	Repo gh.Repo
	// GH runs gh as the right account, and returns what it printed even if it failed.
	GH func(ctx context.Context, stdin []byte, args ...string) ([]byte, error)
	// Account names that account. Throttle is shared by all clients.
	Account  string
	Throttle *Throttle
}

// page returns a web address. It is not taken from a reply, as it is handed to the system to open.
func (c Client) page(kind string, number int) string {
	return fmt.Sprintf("https://%s/%s/%s/%d", c.Repo.Host, c.Repo, kind, number)
}

// variables has those of every operation. One that is left out counts as null.
type variables struct {
	Owner  string   `json:"owner,omitempty"`
	Name   string   `json:"name,omitempty"`
	Number int      `json:"number,omitempty"`
	First  int      `json:"first,omitempty"`
	After  string   `json:"after,omitempty"`
	States []string `json:"states,omitempty"`
	Labels []string `json:"labels,omitempty"`
	Order  string   `json:"order,omitempty"`
	ID     string   `json:"id,omitempty"`
	Title  string   `json:"title,omitempty"`
	Body   string   `json:"body,omitempty"`
	Reason string   `json:"reason,omitempty"`
	Method string   `json:"method,omitempty"`
	Head   string   `json:"head,omitempty"`
	Base   string   `json:"base,omitempty"`
	Draft  bool     `json:"draft,omitempty"`
}

// read runs a query about the repository, and returns what it says of it. That may come with errors.
func read[T any](ctx context.Context, c Client, query string, v variables) (T, gh.Errors, error) {
	v.Owner, v.Name = c.Repo.Owner, c.Repo.Name
	data, errs, err := operate[struct{ Repository T }](ctx, c, query, v)
	return data.Repository, errs.Under("repository"), err
}

// operate returns whatever data the reply has, even with an error.
func operate[T any](ctx context.Context, c Client, query string, v variables) (data T, errs gh.Errors, err error) {
	name, _, _ := strings.Cut(strings.Fields(query)[1], "(")
	body, err := c.graphQL(ctx, request{name, query, v})
	var reply struct {
		Data   *T
		Errors gh.Errors
	}
	if json.Unmarshal(body, &reply) != nil || reply.Data == nil {
		return data, nil, c.noAnswer(err)
	}
	return *reply.Data, reply.Errors, err
}

// noAnswer is the error for a reply that lacks what was asked for.
func (c Client) noAnswer(err error) error {
	return cmp.Or[error](err, unreachable(c.Repo.Host, "the reply is not GitHub's"))
}

type request struct {
	Name      string    `json:"operationName,omitempty"`
	Query     string    `json:"query"`
	Variables variables `json:"variables"`
}

// Query runs a query without variables on the repository's host. The reply may come with an error.
func (c Client) Query(ctx context.Context, query string) ([]byte, error) {
	return c.graphQL(ctx, request{Query: query})
}

func (c Client) graphQL(ctx context.Context, r request) ([]byte, error) {
	stdin, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	return c.api(ctx, stdin, "graphql", "--input", "-")
}

// api returns the body of a reply, even of a refusal. The headers are asked for because they tell how long to wait.
func (c Client) api(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	if err := gh.CheckHost(c.Repo.Host); err != nil {
		return nil, &Error{Kind: NoAccount, Cause: err.Error()}
	}
	caller := c.Account + " " + c.Repo.Host
	if failure := c.Throttle.wait(caller); failure != nil {
		return nil, &Error{Kind: failure.Kind, Cause: failure.Cause, Fix: failure.Fix, Until: failure.Until}
	}
	limited, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	out, err := c.GH(limited, stdin, append(append([]string{"api"}, args...), "--hostname", c.Repo.Host, "--include")...)
	r := parseReply(out)
	switch {
	case err == nil:
		return r.body, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, unreachable(c.Repo.Host, fmt.Sprint("no reply in ", callTimeout))
	case r.status == 0:
		return nil, c.noReplyError(err)
	}
	failure := c.statusError(r, err)
	// An exhausted quota applies only to REST or to GraphQL, and not after the user switches accounts.
	if _, asked := r.retryAfter(); asked || failure.Kind == RateLimited && !r.quotaExhausted() {
		c.Throttle.setWait(caller, failure)
	}
	return r.body, failure
}

// download returns a text that is not JSON. Recent versions of gh hold one back if it has
// escape sequences, unless given a flag that older versions do not know.
func (c Client) download(ctx context.Context, args ...string) ([]byte, error) {
	const flag = "--allow-escape-sequences"
	text, err := c.api(ctx, nil, append(args, flag)...)
	if err != nil && strings.Contains(err.Error(), "unknown flag: "+flag) {
		return c.api(ctx, nil, args...)
	}
	return text, err
}

// connection is a page of a list, as GraphQL gives it. A node that GitHub could not give is nil.
type connection[Node any] struct {
	TotalCount int
	PageInfo   struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []*Node
}

const pageFields = "totalCount pageInfo { hasNextPage endCursor }"

// readPage reads one page of a list, of at most that size. Fetch returns the errors that are about its connection.
func readPage[Node any, T Item](c Client, list string, size int,
	fetch func(size int) (*connection[Node], gh.Errors, error), item func(Node, gh.Errors) T,
) (page Page[T], err error) {
	err = c.Throttle.FitPage(fmt.Sprint(c.Repo.Host, "/", c.Repo, " ", list), size, func(size int) error {
		found, errs, err := fetch(size)
		page = (Page[T]{Repo: c.Repo})
		if found == nil {
			return c.noAnswer(err)
		}
		for i, node := range found.Nodes {
			if node != nil {
				page.Items = append(page.Items, item(*node, errs.InNode(i)))
			}
		}
		page.Total = found.TotalCount
		if found.PageInfo.HasNextPage {
			page.Next = found.PageInfo.EndCursor
		}
		if err == nil || len(page.Items) == 0 && errs.Hide("nodes") {
			return err
		}
		page.Missing = incomplete(err)
		return page.Missing
	})
	if page.Missing != nil { // what there is of it is kept
		err = nil
	}
	return page, err
}

// actor is null in a reply where the account was deleted.
type actor struct{ Login string }

func (a actor) name(errs gh.Errors) string {
	if a.Login == "" && errs.Hide("author") {
		return "unknown"
	}
	return cmp.Or(plain.Line(a.Login, maxName), "ghost")
}
