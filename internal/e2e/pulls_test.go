//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

const pullURL = "https://github.com/example/orchard/pull/"

// pullsRig has a workspace whose account can open pull requests, which are numbered from 41.
type pullsRig struct {
	githubRig
	claude rig.Claude
	dir    string
	checks *atomic.Value // of every pull request
}

func newPullsRig(t *testing.T, options rig.Options) pullsRig {
	p := pullsRig{githubRig: newGitHubRig(t, options), claude: options.Claude, checks: new(atomic.Value)}
	p.checks.Store("PENDING")
	var made atomic.Int32
	p.github.Handle("POST /graphql", func(w http.ResponseWriter, r *http.Request, _ string) {
		var request struct{ Query string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		data := `"repository":{"id":"R","name":"orchard","owner":{"login":"example"},"viewerPermission":"WRITE",` +
			`"defaultBranchRef":{"name":"main"}}`
		switch {
		case strings.Contains(request.Query, "createPullRequest"):
			data = fmt.Sprintf(`"createPullRequest":{"pullRequest":{"id":"P","url":"%s%d"}}`, pullURL, 40+made.Add(1))
		case strings.Contains(request.Query, "pullRequests("):
			data = `"repository":{"pullRequests":{"nodes":[]},"defaultBranchRef":{"name":"main"}}`
		case strings.Contains(request.Query, "statusCheckRollup"):
			var nodes []string
			for _, alias := range regexp.MustCompile(`(\w+): repository`).FindAllStringSubmatch(request.Query, -1) {
				nodes = append(nodes, fmt.Sprintf(`%q:{"pullRequest":{"title":"Prune","state":"OPEN","isDraft":false,"reviewDecision":"APPROVED",`+
					`"commits":{"nodes":[{"commit":{"oid":"abc","statusCheckRollup":{"state":%q}}}]}}}`, alias[1], p.checks.Load()))
			}
			data = strings.Join(nodes, ",")
		}
		fmt.Fprintf(w, `{"data":{%s}}`, data)
	})
	p.Launch()
	p.dir = p.workspace("orchard", orchardURL, "--account", "ada")
	return p
}

func (p pullsRig) session(name string) rig.Session {
	s := p.NewIn(p.dir, name, mayRunAnything()...)
	s.AwaitPrompt()
	return s
}

// open has a session make a pull request from each branch, in one command.
func (p pullsRig) open(s rig.Session, branches string) {
	p.API.On("open for "+branches, mockapi.Bash("for b in "+branches+"; do gh pr create --head $b --base main --title Prune --body Done; done"))
	p.Perch("send", s.ID, "open for "+branches)
	s.Await(rig.Finished)
}

type listedPulls struct {
	ID     string
	URLs   []string                          `json:"pull_requests"`
	States []struct{ Checks, Review string } `json:"pull_request_states"`
	Tabs   []struct {
		URL          string
		Pinned, Open bool
	}
}

func (p pullsRig) awaitPulls(s rig.Session, what string, holds func(listedPulls) bool) listedPulls {
	p.t.Helper()
	return await.Value(p.t, what, func() (listedPulls, bool) {
		var list []listedPulls
		await.Must(p.t, json.Unmarshal([]byte(p.Perch("ls", "--json")), &list))
		own := list[slices.IndexFunc(list, func(l listedPulls) bool { return l.ID == s.ID })]
		return own, holds(own)
	})
}

func (p pullsRig) awaitOwning(s rig.Session, numbers ...string) listedPulls {
	p.t.Helper()
	return p.awaitPulls(s, fmt.Sprint(s.Name, " to own ", numbers), func(l listedPulls) bool {
		return len(l.Tabs) == len(numbers) && slices.EqualFunc(l.URLs, numbers, func(url, number string) bool { return url == pullURL+number })
	})
}

func withPulls(t *testing.T, test func(*testing.T, pullsRig)) {
	t.Parallel()
	for _, claude := range []rig.Claude{rig.Current, rig.Older} {
		t.Run(string(claude), func(t *testing.T) {
			t.Parallel()
			test(t, newPullsRig(t, rig.Options{Claude: claude}))
		})
	}
}

func TestAPullRequestShowsOnlyOnTheSessionThatMadeIt(t *testing.T) {
	withPulls(t, func(t *testing.T, p pullsRig) {
		three, one, none := p.session("three"), p.session("one"), p.session("none")
		p.open(three, "a b c")
		p.open(one, "d")
		for range 2 {
			p.awaitOwning(three, "41", "42", "43")
			p.awaitOwning(none)
			if pin := p.awaitOwning(one, "44").Tabs[0]; pin.URL != pullURL+"44" || !pin.Pinned || pin.Open {
				t.Errorf("its pin is %+v", pin)
			}
			p.Quit()
			p.Launch()
		}
		p.awaitPulls(one, "its standing", func(l listedPulls) bool { return l.States[0].Checks == "pending" && l.States[0].Review == "approved" })
		p.expectVisitors("/graphql", "ada")

		for _, ref := range []string{"41", "#42", pullURL + "43/files"} {
			p.Perch("send", three.ID, "anything")
			three.Await(rig.Finished)
			p.Perch("focus", ref)
			three.Await(rig.Idle)
		}
	})
}

func TestAPullRequestMadeWhileTheAppWasAwayIsBound(t *testing.T) {
	t.Parallel()
	p := newPullsRig(t, rig.Options{})
	s := p.session("away")
	gate := s.Gate("later")
	p.API.On(harvest, mockapi.Bash(gate.Command), mockapi.Bash("gh pr create --head a --base main --title Prune --body Done"))
	p.Perch("send", s.ID, harvest)
	gate.AwaitReached()
	p.Kill()
	gate.Open()
	awaitResult(t, p.Rig, pullURL+"41")
	p.Launch()
	p.awaitOwning(s, "41")
}

func TestFailingChecksNotify(t *testing.T) {
	t.Parallel()
	p := newPullsRig(t, rig.Options{Desktop: &desktop.Options{}})
	p.checks.Store("FAILURE")
	p.open(p.session("pruning"), "a")
	p.Desktop.AwaitNotice("Checks on #41 failed")
}

func TestAPromptForAnotherSessionsPullRequestIsHeldOnce(t *testing.T) {
	withPulls(t, func(t *testing.T, p pullsRig) {
		owner, other := p.session("owner"), p.session("other")
		p.open(owner, "a")
		p.awaitOwning(owner, "41")
		heardBy := func(s rig.Session, text string) {
			t.Helper()
			awaitPrompted(t, p.Rig, text)
			s.AwaitText("❯ " + text)
			s.Await(rig.Finished)
		}

		const typed = "why is #41 red?"
		other.Submit(typed)
		other.AwaitText("belongs to the session “owner”")
		other.Await(rig.Idle)
		if prompted(p.Rig, typed) || !strings.Contains(p.Perch("held", other.ID), typed) {
			t.Fatal("the prompt was not held")
		}
		p.Perch("held", other.ID, "--send-there")
		heardBy(owner, typed)
		expectSend(t, p.Rig, other, followUp, "delivered")
		heardBy(other, followUp) // alone, so the copy was cleared

		const insisted = "review PR 41 with fresh eyes"
		other.Submit(insisted)
		await.Until(t, "the hold", func() bool { _, err := p.Try("", "held", other.ID); return err == nil })
		if p.claude == rig.Older { // which does not hand it back
			other.AwaitText("Original prompt: " + insisted)
			other.Submit(insisted)
		} else {
			other.AwaitText("─\n❯\u00a0" + insisted)
			other.Type(rig.Enter)
		}
		heardBy(other, insisted)

		const sent = "rebase " + pullURL + "41"
		refused(t, p.Rig, "belongs to the session “owner”", "send", other.ID, sent)
		expectSend(t, p.Rig, other, sent, "delivered")

		p.WriteFile("perch/settings.json", `{"guard_prompts": false}`)
		p.Kill()
		p.Launch()
		other.Await(rig.Finished)
		expectSend(t, p.Rig, other, "close #41", "delivered")
	})
}

func TestSendingALongHeldPromptThereClearsAllOfItsCopy(t *testing.T) {
	t.Parallel()
	p := newPullsRig(t, rig.Options{})
	owner, other := p.session("owner"), p.session("other")
	p.open(owner, "a")
	p.awaitOwning(owner, "41")
	for _, text := range []string{"about #41, 日本語\rand a second line", "on #41" + strings.Repeat("\rone of many lines in a log", 300)} {
		other.Type("\x1b[200~" + text + "\x1b[201~")
		await.Until(t, "the paste to show", func() bool { return other.Shows("second line") || other.Shows("[Pasted text") })
		other.Type(rig.Enter)
		await.Until(t, "the hold", func() bool { _, err := p.Try("", "held", other.ID, "--send-there"); return err == nil })
		owner.Await(rig.Finished)
		after := fmt.Sprint("after ", len(text))
		p.Perch("send", other.ID, after)
		awaitPrompted(t, p.Rig, after)
		other.Await(rig.Finished)
	}
}
