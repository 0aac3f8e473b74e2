package github

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/textproto"
	"slices"
	"strconv"
	"strings"
	"time"

	"perch/internal/base/plain"
	"perch/internal/tool/gh"
)

// longestWait is the most that a reply can make Perch wait, as GitHub's limits are hourly.
const longestWait = time.Hour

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

// noReplyError classifies gh's error text, because gh exits with the same status for nearly everything.
func (c Client) noReplyError(err error) error {
	text := err.Error()
	switch _, known := errors.AsType[*Error](err); {
	case known:
		return err
	case strings.Contains(text, "gh auth login"), strings.Contains(text, "GH_TOKEN"):
		return notLoggedIn(c.Repo.Host)
	case strings.Contains(text, "error connecting to"):
		return unreachable(c.Repo.Host, "its name does not resolve")
	case strings.Contains(text, `"https://`): // as in Post "https://…": dial tcp: connection refused
		return unreachable(c.Repo.Host, text[strings.LastIndex(text, ": ")+2:])
	}
	return AsError(err)
}

func (c Client) statusError(r reply, err error) *Error {
	var body struct {
		Message string
		Errors  gh.Errors
	}
	cutShort := json.Unmarshal(r.body, &body) != nil && r.status == http.StatusOK // a proxy's page has only its status
	first := append(body.Errors, gh.Error{})[0]
	message := strings.TrimSuffix(plain.Line(cmp.Or(first.Message, body.Message, err.Error()), 300), ".")
	failure := &Error{Kind: Refused, Cause: "GitHub says: " + message}
	switch {
	case r.status == http.StatusTooManyRequests, strings.HasPrefix(first.Type, "RATE_LIMIT"), strings.Contains(message, "rate limit"):
		failure = rateLimited(r.limitResetsAt())
	case r.status == http.StatusUnauthorized:
		failure = &Error{Kind: NoAccount, Cause: c.Repo.Host + " does not accept the account's token", Fix: logIn(c.Repo.Host)}
	case r.status >= http.StatusInternalServerError:
		failure = &Error{Kind: Refused, Cause: fmt.Sprintf("%s has a server error (HTTP %d)", c.Repo.Host, r.status), Fix: "try again later", unsure: true}
		failure.timedOut = r.status == http.StatusBadGateway || r.status == http.StatusGatewayTimeout || slices.ContainsFunc(body.Errors, isTimeout)
	case cutShort, slices.ContainsFunc(body.Errors, isTimeout):
		failure = &Error{Kind: Refused, Cause: c.Repo.Host + " ran out of time", Fix: "try again later", unsure: true, timedOut: true}
	case first.Type == "NOT_FOUND" && strings.Contains(message, "Repository") && c.Repo.Name != "":
		failure = &Error{Kind: NotFound, Cause: "GitHub does not show " + c.Repo.String() + " to this account", Fix: "check the remote, and the workspace's account"}
	case first.Type == "NOT_FOUND":
		failure.Kind = NotFound
	}
	if until, ok := r.retryAfter(); ok {
		failure.Until, failure.Fix, failure.timedOut = until, waitUntil(until), false
	}
	return failure
}

// isTimeout matches GitHub's error text too, as it gives these errors no type.
func isTimeout(e gh.Error) bool {
	message := strings.ToLower(e.Message)
	return e.Type == "RESOURCE_LIMITS_EXCEEDED" || slices.ContainsFunc(
		[]string{"timeout", "timedout", "timed out", "respond to your request in time", "went wrong while executing your query"},
		func(words string) bool { return e.Type != "NOT_FOUND" && strings.Contains(message, words) })
}

// retryAfter reads the header of that name, which has seconds or a date.
func (r reply) retryAfter() (until time.Time, ok bool) {
	header := r.header.Get("Retry-After")
	seconds, err := strconv.ParseUint(header, 10, 32)
	wait := time.Duration(seconds) * time.Second
	if err != nil {
		until, err = http.ParseTime(header)
		wait = time.Until(until)
	}
	return time.Now().Add(min(wait, longestWait)), err == nil
}

// limitResetsAt follows GitHub's advice for a reply without Retry-After: the reset of an
// exhausted quota, else a minute.
func (r reply) limitResetsAt() time.Time {
	if reset, err := strconv.ParseInt(r.header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && r.quotaExhausted() {
		return time.Unix(reset, 0)
	}
	return time.Now().Add(time.Minute)
}

func (r reply) quotaExhausted() bool { return r.header.Get("X-Ratelimit-Remaining") == "0" }
