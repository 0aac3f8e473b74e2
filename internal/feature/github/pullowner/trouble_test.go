package pullowner

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"perch/internal/base/latest"
	"perch/internal/feature/github"
)

// ghPrinting is a GitHub whose gh fails, having printed what answer returns for so many pull requests.
type ghPrinting func(asked int) string

func (ghPrinting) Account(string) string { return "" }

func (answer ghPrinting) Query(ctx context.Context, _, _, query string) ([]byte, error) {
	return github.Client{Throttle: new(github.Throttle), GH: func(context.Context, []byte, ...string) ([]byte, error) {
		return []byte(answer(strings.Count(query, "pullRequest("))), errors.New("gh failed")
	}}.Query(ctx, query)
}

// poll reads so many pull requests of one session, until the test ends.
func poll(t *testing.T, count int, gh ghPrinting) (*Store, *latest.Value[map[string]int]) {
	s, refreshes := &Store{}, &latest.Value[map[string]int]{}
	for n := range count {
		s.Bind("a", app+strconv.Itoa(n))
	}
	refreshes.Set(map[string]int{"a": 0})
	go NewPoller(s, gh).Run(t.Context(), refreshes)
	synctest.Wait()
	return s, refreshes
}

func TestPollingAsksForFewerAfterATimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var requests atomic.Int32
		var down atomic.Bool
		s, _ := poll(t, 20, func(asked int) string {
			requests.Add(1)
			if asked > 5 || down.Load() {
				return "HTTP/2.0 504 Gateway Timeout\n\n"
			}
			var data []string
			for i := range asked {
				data = append(data, fmt.Sprintf(`"p%d":{"pullRequest":{"state":"OPEN","isInMergeQueue":true}}`, i))
			}
			return "HTTP/2.0 200 OK\n\n" + `{"data":{` + strings.Join(data, ",") + `}}`
		})
		for _, p := range s.Snapshot().Get().Pulls {
			if p.Summary != (Summary{State: Open, Checks: NoChecks, Queued: true}) {
				t.Fatalf("%+v", p)
			}
		}
		down.Store(true)
		time.Sleep(minInterval)
		synctest.Wait()
		if last := s.Snapshot().Get().Pulls[19].Summary; requests.Load() != 5+4 || last.State != Open || !strings.Contains(last.Error, "504") {
			t.Errorf("after %d requests: %+v", requests.Load(), last)
		}
	})
}

func TestPollingObeysRetryAfterEvenWhenCued(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var requests atomic.Int32
		_, refreshes := poll(t, 60, func(int) string { requests.Add(1); return "HTTP/2.0 403 Forbidden\nRetry-After: 900\n\n" })
		refreshes.Set(map[string]int{"a": 1})
		for i, pause := range []time.Duration{899 * time.Second, time.Second} {
			time.Sleep(pause)
			synctest.Wait()
			if int(requests.Load()) != i+1 {
				t.Fatalf("%d requests, not %d", requests.Load(), i+1)
			}
		}
	})
}

func TestChecksThatCouldNotBeReadAreNotNoChecks(t *testing.T) {
	const node = `{"pullRequest":{"state":"OPEN","commits":{"nodes":[{"commit":{"oid":"abc","statusCheckRollup":null}}]}}}`
	reply := `{"data":{"p0":` + node + `,"p1":` + node + `,"p2":` + node + `},"errors":[
		{"message":"No","path":["p0","pullRequest","commits","nodes",0]},{"message":"No","path":["p1","pullRequest","commits"]}]}`
	var pulls []Pull
	for n, head := range []string{"abc", "older", "abc"} {
		pulls = append(pulls, Pull{Ref: Ref{Number: n}, Summary: Summary{Checks: Failing, Head: head}})
	}
	found := parseSummaries(pulls, []byte(reply), errors.New("No"))
	for n, want := range []Summary{{Checks: Failing, Error: "GitHub says: No"}, {Error: "GitHub says: No"}, {Checks: NoChecks}} {
		want.State, want.Head = Open, "abc"
		if found[Ref{Number: n}] != want {
			t.Errorf("%d stands as %+v, not %+v", n, found[Ref{Number: n}], want)
		}
	}
}
