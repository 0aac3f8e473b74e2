package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"perch/internal/tool/gh"
)

const (
	badGateway = "HTTP/2.0 502 Bad Gateway\n\n<html>"
	okHead     = "HTTP/2.0 200 OK\n\n"
)

// answering is a client whose gh prints what answer returns, and fails when gh would.
func answering(answer func(request) string) Client {
	return Client{Repo: orchard, Throttle: new(Throttle), GH: func(_ context.Context, stdin []byte, _ ...string) ([]byte, error) {
		var r request
		err := json.Unmarshal(stdin, &r)
		out := answer(r)
		if !strings.HasPrefix(out, okHead) || strings.Contains(out, `"errors"`) || !strings.HasSuffix(out, "}") {
			err = errors.New("gh failed")
		}
		return []byte(out), err
	}}
}

func TestATimeoutLeadsToSmallerPagesAndTheWholeList(t *testing.T) {
	const total = 70
	for _, timeout := range []string{
		badGateway, "HTTP/2.0 504 Gateway Timeout\n\n", okHead + `{"data":{"repos`,
		okHead + `{"data":null,"errors":[{"message":"Something went wrong while executing your query."}]}`,
		okHead + `{"data":{"repository":{"pullRequests":{"nodes":[{"number":1},null]}}},"errors":[{"type":"RESOURCE_LIMITS_EXCEEDED"}]}`,
	} {
		synctest.Test(t, func(t *testing.T) {
			var refused []int
			c := answering(func(r request) string {
				if r.Variables.First > 10 {
					refused = append(refused, r.Variables.First)
					return timeout
				}
				from, _ := strconv.Atoi(r.Variables.After)
				to, nodes := min(from+r.Variables.First, total), ""
				for n := from; n < to; n++ {
					nodes += fmt.Sprintf(`,{"number":%d}`, n+1)
				}
				return okHead + fmt.Sprintf(`{"data":{"repository":{"pullRequests":{"pageInfo":{"hasNextPage":%t,"endCursor":"%d"},"nodes":[%s]}}}}`, to < total, to, nodes[1:])
			})
			for _, want := range [][]int{{50, 12}, {50, 12}, {50, 12, 50, 12}} {
				page, err := Pager[Pull](c.Pulls).ReadUpTo(t.Context(), 100)
				if err != nil || len(page.Items) != total || page.Missing != nil || !slices.Equal(refused, want) {
					t.Errorf("%q: %d items, %v, after pages of %v", timeout, len(page.Items), err, refused)
				}
				time.Sleep(smallPageLifetime * 2 / 3)
			}
		})
	}
}

func TestAReplyWithDataAndErrorsIsKeptAndWhatItLacksIsUnknown(t *testing.T) {
	const noChecks = `"commits":{"nodes":[{"commit":{"statusCheckRollup":null}}]}`
	at := func(path string) string {
		return `{"message":"Not allowed","path":["repository","pullRequests","nodes",` + path + `]}`
	}
	page, err := answering(func(request) string {
		return okHead + `{"data":{"repository":{"pullRequests":{"totalCount":3,"nodes":[{"number":3,` + noChecks + `},null,{"number":1,` + noChecks + `}]}}},"errors":[` +
			at(`1`) + "," + at(`2,"commits","nodes",0,"commit","statusCheckRollup"`) + "," + at(`2,"author"`) + "," + at(`2,"reviewDecision"`) + `]}`
	}).Pulls(t.Context(), "")
	if err != nil || len(page.Items) != 2 || page.Missing == nil || page.Missing.Cause != "GitHub says: Not allowed" {
		t.Fatalf("%+v, %v", page, err)
	}
	if p := page.Items[0]; p.Checks != gh.NoChecks || p.Review != "" || p.Author != "ghost" {
		t.Errorf("the whole one is %+v", p)
	}
	if p := page.Items[1]; p.Checks != gh.UnknownChecks || p.Review != gh.UnknownReview || p.Author != "unknown" {
		t.Errorf("the other is %+v", p)
	}
}

func TestNothingIsAskedOfGitHubUntilRetryAfterIsUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		c := answering(func(request) string { calls++; return "HTTP/2.0 503 Unavailable\nRetry-After: 120\n\n" })
		other := c
		other.Account = "bo"
		for _, step := range []struct {
			client Client
			after  time.Duration
			calls  int
		}{{c, 0, 1}, {c, 119 * time.Second, 1}, {other, 0, 2}, {c, time.Second, 3}} {
			time.Sleep(step.after)
			if _, err := step.client.Issue(t.Context(), 1); calls != step.calls || !strings.Contains(fmt.Sprint(err), "wait until") {
				t.Fatalf("%d calls, not %d, and %v", calls, step.calls, err)
			}
		}
	})
}

func TestAChangeIsReportedByItsOutcome(t *testing.T) {
	const refusal = okHead + `{"data":{},"errors":[{"type":"FORBIDDEN","message":"no"}]}`
	changes := map[[2]string]func(Client) error{
		{"OPEN", "MERGED"}: func(c Client) error { _, err := c.Merge(t.Context(), 1, "abcdef0", ""); return err },
		{"OPEN", "CLOSED"}: func(c Client) error { return c.Close(t.Context(), 1, Completed) },
		{"CLOSED", "OPEN"}: func(c Client) error { return c.Reopen(t.Context(), 1) },
		{"", "Pears"}:      func(c Client) error { _, err := c.File(t.Context(), Draft{Title: "Pears"}); return err },
	}
	for states, change := range changes {
		for _, c := range []struct {
			reply string
			made  bool
			want  ErrorKind
		}{{badGateway, true, ""}, {badGateway, false, Unconfirmed}, {okHead + `{"data":{}}`, false, Unconfirmed}, {refusal, false, Refused}} {
			state, sent := states[0], 0
			err := change(answering(func(r request) string {
				if strings.HasPrefix(r.Query, "mutation") {
					sent++
					if c.made {
						state = states[1]
					}
					return c.reply
				}
				node := fmt.Sprintf(`{"id":"N","number":1,"state":%q,"title":%[1]q,"headRefOid":"abcdef0","createdAt":%q}`, state, time.Now().Format(time.RFC3339))
				return okHead + fmt.Sprintf(`{"data":{"repository":{"mergeCommitAllowed":true,"hasIssuesEnabled":true,"pullRequest":%s,"issue":%[1]s,"issues":{"nodes":[%[1]s]}}}}`, node)
			}))
			var got ErrorKind
			if err != nil {
				got = AsError(err).Kind
			}
			if got != c.want || sent != 1 {
				t.Errorf("%v, %+v: sent %d times, and gave %v", states, c, sent, err)
			}
		}
	}
}
