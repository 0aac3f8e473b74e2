// Package forge reads and changes the issues and pull requests of a repository on GitHub.
//
// It runs only gh api: named GraphQL operations on standard input, and one REST call for a diff.
// Titles, names and labels come out as one printable line each. Bodies are as their authors wrote them.
package forge

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/textproto"
	"strconv"
	"strings"
	"time"

	"perch/internal/github"
	"perch/internal/plain"
)

const (
	callLimit = 40 * time.Second
	// PageSize is how many of a list come at once.
	PageSize = 50
	maxTitle = 256
	maxName  = 100
)

// Client is the way to one repository.
type Client struct {
	Repo github.Repo
	// GH runs gh as the right account, and returns what it printed even if it failed.
	GH func(ctx context.Context, stdin []byte, args ...string) ([]byte, error)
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
}

// read runs a query about the repository, and returns what it says of it.
func read[T any](ctx context.Context, c Client, query string, v variables) (T, error) {
	v.Owner, v.Name = c.Repo.Owner, c.Repo.Name
	data, err := operate[struct{ Repository T }](ctx, c, query, v)
	return data.Repository, err
}

func operate[T any](ctx context.Context, c Client, query string, v variables) (data T, err error) {
	name, _, _ := strings.Cut(strings.Fields(query)[1], "(")
	request, err := json.Marshal(struct {
		Name      string    `json:"operationName"`
		Query     string    `json:"query"`
		Variables variables `json:"variables"`
	}{name, query, v})
	if err != nil {
		return data, err
	}
	body, err := c.api(ctx, request, "graphql", "--input", "-")
	if err != nil {
		return data, err
	}
	var reply struct{ Data *T }
	if json.Unmarshal(body, &reply) != nil || reply.Data == nil {
		return data, unreachable(c.Repo.Host, "the reply is not GitHub's")
	}
	return *reply.Data, nil
}

// api returns the body of a reply. The headers are asked for because they tell when a rate limit lifts.
func (c Client) api(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	out, err := c.GH(limited, stdin, append(append([]string{"api"}, args...), "--hostname", c.Repo.Host, "--include")...)
	r := parseReply(out)
	switch {
	case err == nil:
		return r.body, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, unreachable(c.Repo.Host, fmt.Sprint("no reply in ", callLimit))
	case r.status == 0:
		return nil, c.unanswered(err)
	}
	return nil, c.refusal(r, err)
}

type reply struct {
	status int
	header textproto.MIMEHeader
	body   []byte
}

// parseReply reads what gh api --include prints. The status is zero if that is no reply.
func parseReply(out []byte) (r reply) {
	text := textproto.NewReader(bufio.NewReader(bytes.NewReader(out)))
	first, _ := text.ReadLine() // these fail only on what then has no status
	var protocol string
	_, _ = fmt.Sscanf(first, "HTTP/%s %d", &protocol, &r.status)
	r.header, _ = text.ReadMIMEHeader()
	r.body, _ = io.ReadAll(text.R)
	return r
}

// unanswered goes by gh's words, as it ends with the same status for nearly everything.
func (c Client) unanswered(err error) error {
	text := err.Error()
	switch _, known := errors.AsType[*Fault](err); {
	case known:
		return err
	case strings.Contains(text, "gh auth login"), strings.Contains(text, "GH_TOKEN"):
		return notLoggedIn(c.Repo.Host)
	case strings.Contains(text, "error connecting to"):
		return unreachable(c.Repo.Host, "its name does not resolve")
	case strings.Contains(text, `"https://`): // as in Post "https://…": dial tcp: connection refused
		return unreachable(c.Repo.Host, text[strings.LastIndex(text, ": ")+2:])
	}
	return FaultOf(err)
}

func (c Client) refusal(r reply, err error) *Fault {
	type complaint struct{ Type, Message string }
	var body struct {
		Message string
		Errors  []complaint
	}
	_ = json.Unmarshal(r.body, &body) // a proxy's page has only its status
	first := cmp.Or(body.Errors...)
	message := strings.TrimSuffix(plain.Line(cmp.Or(first.Message, body.Message, err.Error()), 300), ".")
	switch {
	case r.status == http.StatusTooManyRequests, strings.HasPrefix(first.Type, "RATE_LIMIT"),
		r.status == http.StatusForbidden && strings.Contains(message, "rate limit"):
		return rateLimited(r.lifts())
	case r.status == http.StatusUnauthorized:
		return &Fault{Kind: NoAccount, Cause: c.Repo.Host + " does not accept the account's token", Fix: logIn(c.Repo.Host)}
	case r.status >= http.StatusInternalServerError:
		return &Fault{Kind: Refused, Cause: fmt.Sprintf("%s is in trouble (HTTP %d)", c.Repo.Host, r.status), Fix: "try again later"}
	case first.Type == "NOT_FOUND" && strings.Contains(message, "Repository"):
		return &Fault{Kind: NotFound, Cause: "GitHub does not show " + c.Repo.String() + " to this account", Fix: "check the remote, and the workspace's account"}
	case first.Type == "NOT_FOUND":
		return &Fault{Kind: NotFound, Cause: "GitHub says: " + message}
	}
	return &Fault{Kind: Refused, Cause: "GitHub says: " + message}
}

// lifts follows GitHub's advice: Retry-After, else the reset of a spent allowance, else a minute.
func (r reply) lifts() time.Time {
	if seconds, err := strconv.Atoi(r.header.Get("Retry-After")); err == nil {
		return time.Now().Add(time.Duration(seconds) * time.Second)
	}
	if reset, err := strconv.ParseInt(r.header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && r.header.Get("X-Ratelimit-Remaining") == "0" {
		return time.Unix(reset, 0)
	}
	return time.Now().Add(time.Minute)
}

// connection is a page of a list, as GraphQL gives it.
type connection[Node any] struct {
	TotalCount int
	PageInfo   struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []Node
}

const pageFields = "totalCount pageInfo { hasNextPage endCursor }"

func pageOf[Node any, T Item](repo github.Repo, c connection[Node], item func(Node) T) Page[T] {
	page := Page[T]{Repo: repo, Total: c.TotalCount}
	if c.PageInfo.HasNextPage {
		page.Next = c.PageInfo.EndCursor
	}
	for _, node := range c.Nodes {
		page.Items = append(page.Items, item(node))
	}
	return page
}

// actor is null in a reply where the account was deleted.
type actor struct{ Login string }

func (a actor) name() string { return cmp.Or(plain.Line(a.Login, maxName), "ghost") }
