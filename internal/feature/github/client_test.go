package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"perch/internal/tool/gh"
	"perch/internal/tool/git"
)

// TestMain makes the property tests repeatable. To explore, pass -rapid.seed=0.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

var orchard = gh.NewRepo("github.com", "example", "orchard")

// printing is a client whose gh prints out and ends with err.
func printing(out string, err error) Client {
	return Client{Repo: orchard, Throttle: new(Throttle), GH: func(context.Context, []byte, ...string) ([]byte, error) { return []byte(out), err }}
}

func TestEachFailureHasItsKind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		spent := fmt.Sprintf("X-Ratelimit-Remaining: 0\r\nX-Ratelimit-Reset: %d\r\n\r\n", time.Now().Add(time.Hour).Unix())
		for _, c := range []struct {
			out, stderr string
			kind        ErrorKind
			wait        time.Duration
		}{
			{stderr: "To get started with GitHub CLI, please run: gh auth login", kind: NoAccount},
			{stderr: "error connecting to api.github.com check your internet connection", kind: Offline},
			{stderr: `Post "https://api.github.com/graphql": dial tcp: connect: network is unreachable`, kind: Offline},
			{stderr: "unknown flag: --hostname", kind: Refused},
			{out: "HTTP/2.0 200 OK\n\r\n<html>Log in to this hotel's network", kind: Offline},
			{out: "HTTP/2.0 401 Unauthorized\n\r\n{}", stderr: "HTTP 401", kind: NoAccount},
			{out: "HTTP/2.0 200 OK\n" + spent + `{"errors":[{"type":"RATE_LIMITED"}]}`, stderr: "limit", kind: RateLimited, wait: time.Hour},
			{out: "HTTP/2.0 403 Forbidden\n" + spent + `{"message":"API rate limit exceeded"}`, stderr: "limit", kind: RateLimited, wait: time.Hour},
			{out: "HTTP/2.0 429 Too Many Requests\nRetry-After: 90\r\n\r\n", stderr: "HTTP 429", kind: RateLimited, wait: 90 * time.Second},
			{out: "HTTP/2.0 403 Forbidden\n\r\n" + `{"message":"a secondary rate limit"}`, stderr: "limit", kind: RateLimited, wait: time.Minute},
			{out: "HTTP/2.0 200 OK\n\r\n" + `{"errors":[{"message":"a secondary rate limit"}]}`, stderr: "limit", kind: RateLimited, wait: time.Minute},
			{out: "HTTP/2.0 503 Unavailable\nRetry-After: 200\r\n\r\n", stderr: "HTTP 503", kind: Refused, wait: 200 * time.Second},
			{out: "HTTP/2.0 502 Bad Gateway\nRetry-After: Sat, 01 Jan 2000 00:05:00 GMT\r\n\r\n", stderr: "HTTP 502", kind: Refused, wait: 5 * time.Minute},
			{out: "HTTP/2.0 403 Forbidden\nRetry-After: 999999\r\n\r\n", stderr: "HTTP 403", kind: Refused, wait: longestWait},
			{out: "HTTP/2.0 200 OK\n\r\n" + `{"data":{"repository":{"pullRequests":null}},"errors":[{"message":"no"}]}`, stderr: "no", kind: Refused},
			{out: "HTTP/2.0 403 Forbidden\n\r\n" + `{"message":"SAML enforcement"}`, stderr: "HTTP 403", kind: Refused},
			{out: "HTTP/2.0 200 OK\n\r\n" + `{"errors":[{"type":"NOT_FOUND","message":"no Repository"}]}`, stderr: "no", kind: NotFound},
		} {
			var failed error
			if c.stderr != "" {
				failed = errors.New(c.stderr)
			}
			_, err := printing(c.out, failed).Pulls(t.Context(), "")
			if f := AsError(err); f == nil || f.Kind != c.kind || max(time.Until(f.Until), 0) != c.wait {
				t.Errorf("%q, %q gave %#v; want %s for %v", c.out, c.stderr, f, c.kind, c.wait)
			}
		}

		silent := Client{Throttle: new(Throttle), GH: func(ctx context.Context, _ []byte, _ ...string) ([]byte, error) { <-ctx.Done(); return nil, ctx.Err() }}
		if _, err := silent.Pulls(t.Context(), ""); AsError(err).Kind != Offline {
			t.Errorf("no reply gave %v", err)
		}
	})
}

func TestABodyComesThroughWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := rapid.StringOf(rapid.RuneFrom([]rune("\r\n :HTP/a+"))).Draw(t, "body")
		if r := parseReply([]byte("HTTP/1.1 200 OK\nDate: today\r\n\r\n" + body)); r.status != 200 || string(r.body) != body {
			t.Fatalf("got %d, %q", r.status, r.body)
		}
	})
}

// pullWith is a client whose pull request has those fields, and which notes the variables of each merge.
func pullWith(repository, pull string, merges *[]variables) Client {
	return Client{Repo: orchard, Throttle: new(Throttle), GH: func(_ context.Context, stdin []byte, _ ...string) ([]byte, error) {
		var request struct {
			OperationName string
			Variables     variables
		}
		err := json.Unmarshal(stdin, &request)
		if request.OperationName == "PerchMerge" {
			*merges = append(*merges, request.Variables)
			return []byte("HTTP/2.0 200 OK\n\n" + `{"data":{"mergePullRequest":{"pullRequest":{"state":"MERGED"}}}}`), err
		}
		return fmt.Appendf(nil, "HTTP/2.0 200 OK\n\n"+`{"data":{"repository":{"mergeCommitAllowed":true,"squashMergeAllowed":true,"viewerDefaultMergeMethod":"SQUASH",
			%s "pullRequest":{"id":"PR","state":"OPEN","baseRefName":"main", %s "headRefOid":"abcdef0123"}}}}`, repository, pull), err
	}}
}

func TestAMergeThatCannotBeMadeSaysWhy(t *testing.T) {
	const blocked = `"mergeStateStatus":"BLOCKED",`
	for _, c := range []struct{ repository, pull, head, method, cause string }{
		{pull: `"state":"MERGED",`, cause: "it is merged"},
		{pull: blocked + `"isMergeQueueEnabled":true,`, cause: "main, has a merge queue"},
		{pull: `"isMergeQueueEnabled":true,"isInMergeQueue":true,`, cause: "is in the merge queue of main"},
		{pull: `"isDraft":true,`, cause: "it is a draft"},
		{pull: `"mergeable":"CONFLICTING",`, cause: "conflicts with main"},
		{pull: `"mergeStateStatus":"BEHIND",`, cause: "up to date with main"},
		{pull: blocked + `"reviewDecision":"REVIEW_REQUIRED",`, cause: "approving review"},
		{pull: blocked + `"reviewDecision":"CHANGES_REQUESTED",`, cause: "asked for changes"},
		{pull: blocked + `"commits":{"nodes":[{"commit":{"statusCheckRollup":{"state":"PENDING"}}}]},`, cause: "still running"},
		{pull: blocked, cause: "the rules of main"},
		{repository: `"viewerPermission":"TRIAGE",`, cause: "may not write"},
		{repository: `"isArchived":true,`, cause: "archived"},
		{repository: `"mergeCommitAllowed":false,"squashMergeAllowed":false,`, cause: "no way to merge"},
		{method: "rebase", cause: "it allows squash, merge"},
		{head: "1234567", cause: "its head is now abcdef0"},
		{head: "a", cause: "too short"},
	} {
		var merges []variables
		_, err := pullWith(c.repository, c.pull, &merges).Merge(t.Context(), 1, cmp.Or(c.head, "abcdef0"), Method(c.method))
		if err == nil || !strings.Contains(err.Error(), c.cause) || len(merges) > 0 {
			t.Errorf("%+v gave %v and %d merges", c, err, len(merges))
		}
	}
}

func TestGitHubItselfIsGivenTheCommitToPinAMergeTo(t *testing.T) {
	var merges []variables
	_, err := pullWith("", `"mergeStateStatus":"UNKNOWN",`, &merges).Merge(t.Context(), 1, "ABCDEF0", "")
	if err != nil || len(merges) != 1 || merges[0].Head != "abcdef0123" || merges[0].Method != "SQUASH" || merges[0].ID != "PR" {
		t.Errorf("got %+v, %v", merges, err)
	}
}

func TestTheRepositoryIsTheOneThatGhWouldChoose(t *testing.T) {
	origin, upstream := git.Remote{Name: "origin", URL: "git@github.com:Ada/Orchard.git"}, git.Remote{Name: "upstream", URL: "https://github.com/example/orchard"}
	only := func(url string) []git.Remote { return []git.Remote{{Name: "origin", URL: url}} }
	for _, c := range []struct {
		remotes []git.Remote
		want    string
	}{
		{[]git.Remote{origin, upstream}, "github.com example/orchard"},
		{[]git.Remote{upstream, {Name: "mine", URL: origin.URL, Chosen: true}}, "github.com ada/orchard"},
		{[]git.Remote{{Name: "upstream", URL: "https://example.org/a/b"}, origin}, "github.com ada/orchard"},
		{only("work:a/b.git"), "github.com a/b"},
		{only("git@github.com-work:a/b.git"), "github.com a/b"},
		{only("ssh://git@ssh.github.com:443/a/b"), "github.com a/b"},
		{only("https://git.example.com:8443/a/b"), "git.example.com:8443 a/b"},
		{only("https://github.com-work.example.org/a/b"), string(NoAccount)},
		{only("git@example.org:a/b"), string(NoAccount)},
		{only("https://github.com/a/b/../../user"), string(NoRemote)},
		{only("/srv/git/orchard.git"), string(NoRemote)},
		{nil, string(NoRemote)},
	} {
		found, err := Remotes(c.remotes, []string{"github.com", "git.example.com:8443"})
		var got string
		if err != nil {
			got = string(AsError(err).Kind)
		} else {
			got = fmt.Sprint(found[0].Repo.Host, " ", found[0].Repo)
		}
		if got != c.want {
			t.Errorf("%v gave %s, want %s", c.remotes, got, c.want)
		}
	}
}

func TestOnlyTheUsersOwnBranchesKeepTheirNames(t *testing.T) {
	fork := func(owner string) gh.Repo { return gh.NewRepo("github.com", owner, "orchard") }
	remotes := []Remote{{"upstream", orchard}, {"origin", fork("ada")}, {"bo", fork("bo")}}
	var got []string
	for _, head := range []gh.Repo{orchard, fork("ada"), fork("bo"), fork("cy"), {}} {
		name, u := Pull{Repo: orchard, Number: 7, Branch: "fix", HeadRepo: head, Fork: head != orchard}.LocalBranch(remotes)
		got = append(got, name+" "+u.Remote+" "+u.Ref)
	}
	if want := []string{
		"fix upstream refs/heads/fix", "fix origin refs/heads/fix", "pr-7-fix bo refs/heads/fix",
		"pr-7-fix upstream refs/pull/7/head", "pr-7-fix upstream refs/pull/7/head",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
