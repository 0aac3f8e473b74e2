//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// turnSandboxOn can leave out the filter on Unix sockets, which 2.1.242 cannot set up as root.
func turnSandboxOn(r *rig.Rig, allowSockets bool) {
	r.WriteFile(rig.UserSettings, fmt.Sprintf(`{"permissions": {"defaultMode": "default"}, "sandbox": {
		"enabled": true, "failIfUnavailable": true, "autoAllowBashIfSandboxed": false, "network": {"allowAllUnixSockets": %t}
	}}`, allowSockets))
}

func awaitDoctor(t *testing.T, r *rig.Rig, line string) {
	t.Helper()
	await.Value(t, "doctor to say "+line, func() (string, bool) {
		out, _ := r.Try("", "doctor") // what else it finds is not at issue
		return out, regexp.MustCompile(line).MatchString(out)
	})
}

func TestUnderTheSandboxARequestIsHeldAndAnswered(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		turnSandboxOn(r, true)
		s := r.Claude("orchard")
		gate := askPermission(r, s)
		gate.Open()
		s.Stays(6*time.Second, rig.NeedsPermission) // longer than any other hook may take
		r.Perch("allow", s.ID)
		awaitTail(s, rig.Finished, harvested)
		if !gate.Reached() || s.Shows("hook error") || s.Shows("hook failed") {
			t.Errorf("the command did not run, or Claude complains:\n%s", s.Screen())
		}
		awaitDoctor(t, r, `ok +hooks +they arrive from orchard`)
	})
}

func TestUnderTheSandboxTheBoardWorksFromAWorktreeAndNothingElseOpens(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		current := strings.HasSuffix(t.Name(), string(rig.Current))
		turnSandboxOn(r, !current)
		dir := r.Project("orchard")
		r.Sh(dir, "git init -q && git -c user.name=Pat -c user.email=pat@example.com commit -q --allow-empty -m Plant")
		r.Trust(dir)
		r.Perch("workspace", "add", dir)
		card := strings.TrimSpace(r.Perch("task", "new", "Prune the pears", "--workspace", "orchard"))
		r.API.On(harvest, mockapi.Bash("perch task done "+card), mockapi.Bash("touch "+dir+"/stray"), mockapi.Bash("perch ls"), mockapi.Say(harvested))
		s := r.NewIn(dir, "pruner", append([]string{"--worktree", "prune"}, mayRunAnything()...)...)
		s.AwaitPrompt()
		s.Submit(harvest)
		awaitTail(s, rig.Finished, harvested)
		if cards := listCards(t, r); cards[0].Step != "done" {
			t.Errorf("the cards are %+v", cards)
		}
		awaitResult(t, r, "Read-only file system")
		if current {
			awaitResult(t, r, "Claude's sandbox")
		}
	})
}

func TestHooksNeverGoToTheUsersProxy(t *testing.T) {
	t.Parallel()
	var hooks atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/hook" {
			hooks.Add(1)
		}
		http.Error(w, "no route", http.StatusBadGateway)
	}))
	defer proxy.Close()
	r := rig.New(t, rig.Options{Claude: rig.Older, Env: []string{"HTTP_PROXY=" + proxy.URL, "NO_PROXY=localhost"}})
	for _, entry := range r.Env {
		if strings.HasPrefix(entry, "ANTHROPIC_BASE_URL=") {
			r.Setenv(strings.Replace(entry, "127.0.0.1", "localhost", 1))
		}
	}
	r.Launch()
	s := r.Claude("orchard")
	askPermission(r, s).Open()
	r.Perch("allow", s.ID)
	awaitTail(s, rig.Finished, harvested)
	if hooks.Load() > 0 {
		t.Errorf("the proxy got %d hooks", hooks.Load())
	}
}

func TestDoctorNamesASessionWhoseProjectTurnsHooksOff(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, headless())
	r.WriteFile("projects/orchard/.claude/settings.json", `{"disableAllHooks": true}`)
	r.Claude("orchard")
	awaitDoctor(t, r, `note +hooks +they do not arrive from "orchard": disableAllHooks in \S+/orchard/.claude/settings.json`)
}
