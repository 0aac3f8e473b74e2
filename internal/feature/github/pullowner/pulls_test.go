package pullowner

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"perch/internal/base/latest"
	"perch/internal/tool/gh"
)

const app = "https://github.com/acme/app/pull/"

func TestWhatNamesAPullRequest(t *testing.T) {
	for text, want := range map[string]string{
		"see " + app + "42/files#r1.":               "acme/app#42",
		"GitHub.com/Acme/App/pull/42":               "acme/app#42",
		"(#42), PR 7, pr#8 and pull request 9":      "/#42 /#7 /#8 /#9",
		"other/repo#42":                             "other/repo#42",
		"[Image #1] [Pasted text #2 +9 lines]":      "",
		"color: #42a; &#42; a#42 apr 42, issues/42": "",
	} {
		if got := strings.Trim(fmt.Sprint(Mentions(text)), "[]"); got != want {
			t.Errorf("%q names %q, want %q", text, got, want)
		}
	}
}

func TestAnAddressIsFoundAmongAnyWordsAndOnlyAsItself(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		name, words := rapid.StringMatching(`[a-z0-9][a-z0-9._-]{0,8}`), rapid.StringMatching(`[a-zé日(<"'\n ]{0,12}`)
		want := Ref{Repo{Host: "github.com", Owner: name.Draw(t, "owner"), Name: name.Draw(t, "name")}, rapid.IntRange(1, 99999).Draw(t, "number")}
		text := fmt.Sprintf("%s https://github.com/%s/%s/pull/%d %s", words.Draw(t, "before"), want.Repo.Owner, want.Repo.Name, want.Number, words.Draw(t, "after"))
		if got := Mentions(text); !slices.Equal(got, []Ref{want}) {
			t.Fatalf("%q names %v", text, got)
		}
	})
}

func TestRemotesOfEveryFormLeadToTheirRepository(t *testing.T) {
	for _, remote := range []string{
		"https://github.com/Acme/app.git", "https://x:y@github.com/acme/app/", "git@github.com:acme/app.git", "ssh://git@github.com:22/acme/app",
	} {
		if got, ok := gh.RepoOf(remote); !ok || got != gh.NewRepo("github.com", "acme", "app") {
			t.Errorf("%s leads to %v", remote, got)
		}
	}
}

func TestEachPullRequestLeadsBackToTheSessionThatMadeIt(t *testing.T) {
	var s Store
	bind := func(session, url string) bool { _, owned := s.Bind(session, url); return owned }
	if !bind("a", app+"1") || !bind("a", app+"2") || !bind("b", app+"3") || !bind("a", app+"1") || bind("b", app+"1") || bind("b", "#4") {
		t.Fatalf("%+v", s.Snapshot().Get())
	}
	for text, want := range map[string]string{"1": "a", app + "2": "a", "PR 3": "b", "acme/app#3": "b", "acme/other#3": "", "4": ""} {
		got := ""
		for _, p := range s.Snapshot().Get().Find(text) {
			got += p.Session
		}
		if got != want {
			t.Errorf("%q leads to %q, want %q", text, got, want)
		}
	}
}

func TestTheGuardHoldsOnlyAPromptForAnotherOpenSessionAndOnlyOnce(t *testing.T) {
	var s Store
	s.Bind("owner", app+"42")
	s.Bind("closed", app+"43")
	s.Bind("here", app+"44")
	s.Bind("owner", "https://github.com/acme/other/pull/45")
	guard := func(text string) bool {
		_, held := s.CheckPrompt(Prompt{
			Session: "here", Text: text,
			Open:  func(session string) bool { return session != "closed" },
			Repos: func() []Repo { return []Repo{gh.NewRepo("work-alias", "acme", "app")} },
		})
		return held
	}
	for text, want := range map[string]bool{
		"fix #42": true, "rebase " + app + "42": true, "acme/other#45": true,
		"fix #43": false, "fix #44": false, "fix #45": false, "make #44 like #42": false, "fix 42 tests": false,
	} {
		if first, again := guard(text), guard(" "+text); first != want || again {
			t.Errorf("%q: held %t, and again %t", text, first, again)
		}
	}
}

func TestAHeldPromptIsNeverDisplaced(t *testing.T) {
	var s Store
	s.Bind("owner", app+"42")
	for _, text := range []string{"first on " + app + "42", "second on " + app + "42", "unrelated"} {
		s.CheckPrompt(Prompt{Session: "here", Text: text, Open: func(string) bool { return true }})
	}
	for _, want := range []string{"second", "first"} {
		if held, _ := s.Snapshot().Get().HeldIn("here"); !strings.HasPrefix(held.Prompt, want) || !s.Release(held) {
			t.Fatalf("held %q, want the %s", held.Prompt, want)
		}
	}
}

// fakeGitHub answers for the numbers that it has checks for.
type fakeGitHub struct {
	mu       sync.Mutex
	checks   map[int]string
	state    string
	requests []string // the account of each
}

func (*fakeGitHub) Account(session string) string { return session[:1] }

func (g *fakeGitHub) Query(_ context.Context, session, _, query string) (reply []byte, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.requests = append(g.requests, g.Account(session))
	var data []string
	for _, m := range regexp.MustCompile(`(p\d+): .*?number: (\d+)`).FindAllStringSubmatch(query, -1) {
		number, _ := strconv.Atoi(m[2])
		if g.checks[number] == "" {
			data, err = append(data, fmt.Sprintf(`%q:null`, m[1])), errors.New("not found")
			continue
		}
		data = append(data, fmt.Sprintf(`%q:{"pullRequest":{"state":%q,"reviewDecision":null,"commits":{"nodes":[{"commit":{"statusCheckRollup":%s}}]}}}`,
			m[1], g.state, g.checks[number]))
	}
	return []byte(`{"data":{` + strings.Join(data, ",") + `}}`), err
}

// during returns the requests made in a period that begins with change.
func (g *fakeGitHub) during(period time.Duration, change func()) []string {
	g.mu.Lock()
	g.requests = nil
	change()
	g.mu.Unlock()
	time.Sleep(period)
	synctest.Wait()
	return slices.Sorted(slices.Values(g.requests))
}

func TestPollingIsBatchedByAccountAndDiesDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Store
		var refreshes latest.Value[map[string]int]
		for number, session := range []string{"a1", "a2", "b1", "closed", "a1"} {
			s.Bind(session, app+strconv.Itoa(number))
		}
		github := &fakeGitHub{state: "OPEN", checks: map[int]string{0: `{"state":"PENDING"}`, 1: `null`, 2: `{"state":"SUCCESS"}`}}
		summary := func(number int) Summary { return s.Snapshot().Get().Pulls[number].Summary }
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go NewPoller(&s, github).Run(ctx, &refreshes)

		first := github.during(time.Second, func() { refreshes.Set(map[string]int{"a1": 0, "a2": 0, "b1": 0}) })
		if !slices.Equal(first, []string{"a", "b"}) || summary(1).Checks != NoChecks || summary(2).Checks != Passing || summary(4).Error != "not found" {
			t.Fatalf("asked as %v, and learnt %+v", first, s.Snapshot().Get())
		}
		github.during(time.Hour, func() {})
		github.during(pendingInterval, func() { github.checks[0] = `{"state":"FAILURE"}` })
		if !summary(0).Failed() {
			t.Fatalf("a failure went unseen: %+v", summary(0))
		}
		github.during(time.Hour, func() {})
		if quiet := github.during(time.Hour, func() {}); len(quiet) > 24 {
			t.Fatalf("%d requests in a quiet hour", len(quiet))
		}
		github.during(minInterval, func() {
			github.state = "MERGED"
			refreshes.Set(map[string]int{"b1": 1})
		})
		if later := github.during(time.Hour, func() {}); summary(2).State != Merged || len(later) > 0 {
			t.Fatalf("%+v, and then %d requests", summary(2), len(later))
		}
	})
}
