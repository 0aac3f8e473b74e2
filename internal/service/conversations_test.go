package service

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"testing"
	"time"

	"perch/sessions/launch"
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
