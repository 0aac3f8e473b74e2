package service

import (
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"testing"
	"time"

	"perch/internal/base/latest"
	"perch/internal/feature/workspace"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/launch"
	"perch/sessions/search"
	"perch/sessions/status"
)

func TestAWatchTellsGrowthFromRewritingAndFollowsAMove(t *testing.T) {
	const line = `{"type":"user","message":{"content":"one"}}` + "\n"
	home := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path := func(project string) string {
		dir := filepath.Join(home, "projects", project)
		must(os.MkdirAll(dir, 0o700))
		return filepath.Join(dir, "c.jsonl")
	}
	add := func(project string) {
		file, err := os.OpenFile(path(project), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		must(err)
		_, err = file.WriteString(line)
		must(err)
		must(file.Close())
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	add("a")
	conversations := newServices(t, launch.Env{"CLAUDE_CONFIG_DIR=" + home, "HOME=" + home}, nil).Conversations
	next, stop := iter.Pull(conversations.Watch(ctx, ConversationRef{Conversation: "c"}))
	defer stop()
	expect := func(want HistoryState) {
		t.Helper()
		if got, _ := next(); got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
	const size = int64(len(line))
	expect(HistoryState{Size: size})
	add("a")
	expect(HistoryState{Size: 2 * size})
	must(os.Rename(path("a"), path("worktree")))
	add("worktree")
	expect(HistoryState{Size: 3 * size})
	must(os.WriteFile(path("worktree"), []byte(" "+line+line+line), 0o600))
	expect(HistoryState{Generation: 1, Size: 3*size + 1})
	must(os.Remove(path("worktree")))
	expect(HistoryState{Generation: 2, Error: `there is no session or conversation "c"`})
}

func TestAHitHasItsPositionInTheHistoryOfASessionThatWasCleared(t *testing.T) {
	home := t.TempDir()
	write := func(conversation, prompt string) agent.Transcript {
		path := filepath.Join(home, "projects", "p", conversation+".jsonl")
		line := `{"type":"user","message":{"role":"user","content":"` + prompt + `"}}` + "\n"
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(line), 0o600)); err != nil {
			t.Fatal(err)
		}
		return agent.Transcript{Conversation: conversation, Path: path}
	}
	deleted, before, now := agent.Transcript{Conversation: "a", Path: "a.jsonl"}, write("b", "quince"), write("c", "medlar")
	c := newServices(t, launch.Env{"CLAUDE_CONFIG_DIR=" + home, "HOME=" + home}, nil).Conversations
	c.state.Sessions = latest.Of([]sessions.Session{{
		ID: "s", Kind: agents.Default().Kind(), Earlier: []agent.Transcript{deleted, before}, Status: status.Snapshot{Conversation: now.Conversation, Transcript: now.Path},
	}})
	var results search.Results
	for each := range c.Search(t.Context(), search.Query{Words: "medlar", Limit: 1}) {
		results = each
	}
	page, err := c.Read(t.Context(), HistoryQuery{ConversationRef: ConversationRef{Session: "s"}, Side: After})
	if err != nil || len(page.Entries) != 3 || page.Entries[0].Text != "quince" || len(results.Hits) != 1 || results.Hits[0].Position != page.Entries[2].Position {
		t.Errorf("the history is %+v, %v, and the hits are %+v", page, err, results.Hits)
	}
}

func TestAConversationIsResumedByTheAgentThatHasIt(t *testing.T) {
	const claudes, codexes = "11111111-1111-1111-1111-111111111111", "22222222-2222-2222-2222-222222222222"
	home := t.TempDir()
	for _, name := range []string{".claude/projects/p/" + claudes, ".codex/sessions/2027/01/02/rollout-2027-" + codexes} {
		path := filepath.Join(home, name+".jsonl")
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(`{"role":"user"}`), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	svc := newServices(t, launch.Env{"HOME=" + home, "USERPROFILE=" + home}, nil).Sessions
	for conversation, want := range map[string]agent.Kind{claudes: "claude", codexes: "codex", "": "opencode"} {
		if spec, err := svc.withAgent(sessions.Spec{Conversation: conversation}, workspace.Workspace{Agent: "opencode"}); spec.Kind != want {
			t.Errorf("%q goes to %s, %v", conversation, spec.Kind, err)
		}
	}
}
