package github

import (
	"context"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// replying is a client whose GitHub has a reply for the requests that hold some text. The first match counts.
func replying(pairs ...string) Client {
	return Client{Repo: orchard, Throttle: new(Throttle), GH: func(_ context.Context, stdin []byte, args ...string) ([]byte, error) {
		for i := 0; i < len(pairs); i += 2 {
			if strings.Contains(string(stdin)+strings.Join(args, " "), pairs[i]) {
				return []byte("HTTP/2.0 200 OK\n\r\n" + pairs[i+1]), nil
			}
		}
		return []byte("HTTP/2.0 403 Forbidden\n\r\n" + `{"message":"No access"}`), errors.New("HTTP 403")
	}}
}

func TestOnlyTheLatestRunOfACheckCountsOnAnyPage(t *testing.T) {
	page := func(info, nodes string) string {
		return `{"data":{"repository":{"object":{"statusCheckRollup":{"contexts":{"pageInfo":{` + info + `},"nodes":[` + nodes + `]}}}}}}`
	}
	c := replying(
		`"after":"next"`, page("", `{"databaseId":2,"name":"flaky","conclusion":"SUCCESS"},{"context":"deploy","state":"ERROR","description":"No room"}`),
		"PerchChecks", page(`"hasNextPage":true,"endCursor":"next"`,
			`{"databaseId":1,"name":"flaky","conclusion":"FAILURE"},null,{"databaseId":3,"name":"mac","conclusion":"CANCELLED"},{"databaseId":4,"name":"slow"}`),
	)
	f, err := c.Feedback(t.Context(), Pull{})
	if want := "Failing check: deploy (error)\n    No room\n\nFailing check: mac (cancelled)"; err != nil || f.Text() != want {
		t.Errorf("got %q, %v", f.Text(), err)
	}
	if len(f.Missing) != 1 || !strings.Contains(f.Missing[0], "No access") || !strings.Contains(f.Prompt(Pull{}), "not complete") {
		t.Errorf("the unread comments are told as %q", f.Missing)
	}
	if _, err := replying().Feedback(t.Context(), Pull{}); err == nil {
		t.Error("what could not be read passes for nothing to fix")
	}
}

func TestThreadsKeepTheirPlaceAndLeaveOutDrafts(t *testing.T) {
	threads, err := replying("PerchThreads", `{"data":{"repository":{"pullRequest":{
		"latestOpinionatedReviews":{"nodes":[{"body":"Fine","state":"APPROVED"},{"author":{"login":"cy"},"body":"Split it","state":"CHANGES_REQUESTED"}]},
		"reviewThreads":{"nodes":[
			{"path":"a.go","isOutdated":true,"originalStartLine":3,"originalLine":5,"comments":{"totalCount":3,"nodes":[{"body":"Why?"}]}},
			{"path":"b.go","line":1,"comments":{"nodes":[{"body":"Draft","state":"PENDING"}]}}]}}}}}`).openThreads(t.Context(), 1)
	const want = "Changes requested\n  cy wrote:\n    Split it\n\n" +
		"Unresolved comment on a.go:3-5 (the lines have changed since)\n  ghost wrote:\n    Why?\n  Later replies on GitHub: 2."
	if got := (Feedback{Threads: threads}).Text(); err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnyLogEndsShortAndStaysInsideTheQuotation(t *testing.T) {
	piece := rapid.SampledFrom([]string{"MARK", "\n", "MARK\n", "\r", "\u2028", "\x1b[31m", "##[error]", "2027-01-04T10:00:00.1Z ", strings.Repeat("é", 200), strings.Repeat("a\n", 30)})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "log"), "")
		end := logEnd(text)
		if strings.Count(end, "\n") >= logLines || len([]rune(end)) > logLines*(maxLogLine+1) || strings.ContainsAny(end, "\x1b\r") {
			t.Fatalf("%q", end)
		}
		f := Feedback{Checks: []FailedCheck{{Name: text, Log: end}}, Threads: []Thread{{Path: text, Comments: []Comment{{text, text}}}}}
		for line := range strings.Lines(f.Prompt(Pull{})) {
			if strings.Contains(line, "MARK") && !strings.HasPrefix(line, "> ") || strings.ContainsAny(line, "\x1b\r\u2028") {
				t.Fatalf("%q", line)
			}
		}
	})
}

func TestALogIsReadWithAnOlderGHToo(t *testing.T) {
	c := replying("logs", "FAIL")
	recent := c.GH
	c.GH = func(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
		if strings.Contains(strings.Join(args, " "), "--allow-escape-sequences") {
			return nil, errors.New("gh: unknown flag: --allow-escape-sequences")
		}
		return recent(ctx, stdin, args...)
	}
	if log, err := c.download(t.Context(), "logs"); err != nil || string(log) != "FAIL" {
		t.Errorf("got %q, %v", log, err)
	}
}
