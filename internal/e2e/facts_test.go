//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
	"perch/sessions/agent/claude/transcript"
)

// checkoutFacts and usageFacts are parts of a session in perch ls --json.
type checkoutFacts struct {
	Branch  string `json:"branch"`
	Dirty   bool   `json:"dirty"`
	Added   int    `json:"lines_added"`
	Removed int    `json:"lines_removed"`
}

type usageFacts struct {
	Context int                                `json:"context_percent"`
	Tokens  struct{ Input, Output, Total int } `json:"tokens"`
}

// awaitFacts waits for the only session to have them.
func awaitFacts[Facts checkoutFacts | usageFacts](t *testing.T, r *rig.Rig, want func() Facts) {
	t.Helper()
	await.Value(t, fmt.Sprintf("the facts %+v", want()), func() (Facts, bool) {
		var listing [1]Facts
		await.Must(t, json.Unmarshal([]byte(r.Perch("ls", "--json")), &listing))
		return listing[0], listing[0] == want()
	})
}

func awaitCheckout(t *testing.T, r *rig.Rig, want checkoutFacts) {
	t.Helper()
	awaitFacts(t, r, func() checkoutFacts { return want })
}

// awaitUsage expects the tokens of every model step that the API has answered, each once.
func awaitUsage(t *testing.T, r *rig.Rig, contextPercent int) {
	t.Helper()
	const input, output = 900, 40 // of each reply
	awaitFacts(t, r, func() usageFacts {
		steps, want := len(r.API.Requests()), usageFacts{Context: contextPercent}
		want.Tokens.Input, want.Tokens.Output, want.Tokens.Total = steps*input, steps*output, steps*(input+output)
		return want
	})
}

func shellIn(t *testing.T, r *rig.Rig, dir, script string) {
	t.Helper()
	cmd := r.Command(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func TestCheckoutFactsFollowClaudeAndTheUser(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		r.WriteFile(".gitconfig", "[user]\nname = Pat\nemail = pat@example.com\n")
		// Claude's trust in the projects folder would not reach into a repository below it.
		shellIn(t, r, r.Project("orchard"), `git init -b main ..; seq 3 > trees; echo nursery > .gitignore; git add .; git commit -m Plant`)
		s := r.Claude("orchard", mayRunAnything()...)
		awaitCheckout(t, r, checkoutFacts{Branch: "main"})

		r.API.On("prune", mockapi.Bash("seq 2 > trees; seq 5 > baskets"))
		s.Submit("prune")
		awaitCheckout(t, r, checkoutFacts{Branch: "main", Dirty: true, Added: 5, Removed: 1})
		s.Await(rig.Finished)

		shellIn(t, r, s.Dir, `git checkout -b graft; git add .; git commit -m Prune; git worktree add -b seedling nursery main`)
		awaitCheckout(t, r, checkoutFacts{Branch: "graft", Added: 5, Removed: 1})

		r.API.On("visit", mockapi.Bash("cd nursery"))
		s.Submit("visit")
		awaitCheckout(t, r, checkoutFacts{Branch: "seedling"})
	})
}

func TestUsersOwnEditsShowWhenTheyLookAtTheSession(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	shellIn(t, r, r.Project("orchard"), "git init -b main")
	s := r.Exec("orchard", "cat")
	s.Await(rig.Idle)
	awaitCheckout(t, r, checkoutFacts{Branch: "main"})
	s.Stays(lull, rig.Idle) // so that no reading is still due from the launch
	shellIn(t, r, s.Dir, "seq 3 > trees")
	r.Perch("focus", s.ID)
	awaitCheckout(t, r, checkoutFacts{Branch: "main", Dirty: true, Added: 3})
}

func TestTokensAddUpOverSubagentsClearAndRestart(t *testing.T) {
	onBothVersions(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard", mayRunAnything()...)
		inUse := 1
		if strings.HasSuffix(t.Name(), string(rig.Older)) {
			inUse = 0 // it does not tell the size of its context window
		}
		r.API.On("look in the barn", mockapi.Say("Looking.").And(mockapi.Bash("ls")), mockapi.Say("It is empty."))
		r.API.On("tend the trees", mockapi.Say("At once.").And(mockapi.Subagent("look in the barn")), mockapi.Say("Sent."))
		r.API.On("<task-notification>", mockapi.Say("The helper is back."))
		s.Submit("tend the trees")
		s.AwaitText("The helper is back.")
		s.Await(rig.Finished)
		awaitUsage(t, r, inUse)

		s.Submit("/clear")
		awaitUsage(t, r, 0)
		finishTurn(r, s)
		awaitUsage(t, r, inUse)

		r.Quit()
		r.Launch()
		s.AwaitText(harvested)
		s.Await(rig.Idle, rig.Finished)
		startStreaming(r, s)()
		s.Await(rig.Finished)
		awaitUsage(t, r, inUse)
	})
}

func TestUsersStatusLineIsLeftAlone(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		const own = `{"statusLine": {"type": "command", "command": "echo my own line"}, "permissions": {"defaultMode": "default"}}`
		path := r.WriteFile(rig.UserSettings, own)
		s := r.Claude("orchard")
		finishTurn(r, s)
		s.AwaitText("my own line")
		if after, _ := os.ReadFile(path); string(after) != own {
			t.Errorf("the user's settings became %s", after)
		}
	})
}

func TestPastConversationsAreFoundWhereClaudeKeepsThem(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		link := filepath.Join(r.Project(""), "link")
		await.Must(t, os.Symlink(r.Project("é e\u0301 🍎 "+strings.Repeat("long_", 40)), link))
		s := r.NewIn(link, "orchard")
		s.AwaitPrompt()
		s.Submit("go and tend all of the trees in the orchard")
		s.AwaitText(mockapi.Unscripted)
		id := s.Await(rig.Finished).Conversation
		s.Submit("/clear")
		s.AwaitInfo("a new conversation", func(info rig.Info) bool { return info.Conversation != id })
		r.Quit()

		past, err := transcript.Past(filepath.Join(r.Home, ".claude"), link, nil)
		if err != nil || len(past) != 1 || past[0].ID != id || past[0].Title != mockapi.Title {
			folders, _ := os.ReadDir(filepath.Join(r.Home, ".claude", "projects"))
			t.Errorf("got %+v, %v in %v, want only %s", past, err, folders, id)
		}
	})
}
