package claude

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/sessions/agent/claude/transcript"
	"perch/sessions/launch"
)

func TestOnlyAConversationWithAMessageIsResumable(t *testing.T) {
	const (
		bookkeeping = `{"type":"mode","mode":"normal"}` + "\n"
		message     = `{"type":"user","message":{"role":"user","content":"hello"}}` + "\n"
	)
	home := t.TempDir()
	env, folder := launch.Env{"CLAUDE_CONFIG_DIR=" + home}, filepath.Join(home, "projects", "orchard")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	for conversation, c := range map[string]struct {
		lines string
		want  bool
	}{
		"empty":   {"", false},
		"cleared": {bookkeeping, false},
		"spoken":  {bookkeeping + message, true},
		"long":    {strings.Repeat(bookkeeping, 10_000) + message, true},
	} {
		if _, found := (Agent{}).FindTranscript(env, conversation, ""); found {
			t.Errorf("%s is resumable before it has a transcript", conversation)
		}
		if err := os.WriteFile(filepath.Join(folder, conversation+".jsonl"), []byte(c.lines), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, got := (Agent{}).FindTranscript(env, conversation, ""); got != c.want {
			t.Errorf("%s: resumable is %t, want %t", conversation, got, c.want)
		}
	}
	if path, found := (Agent{}).FindTranscript(env, "cleared", filepath.Join(folder, "spoken.jsonl")); found {
		t.Errorf("a new conversation is taken to be in %s", path)
	}
}

func TestTheConversationToContinueIsFoundInAnyFolder(t *testing.T) {
	env := launch.Env{"CLAUDE_CONFIG_DIR=" + t.TempDir()}
	for _, dir := range []string{"/orchard", "/🍎", strings.Repeat("/orchard", 40)} {
		folder := transcript.ProjectFolder(Home(env), dir)
		if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, "last.jsonl"), nil, 0o600)); err != nil {
			t.Fatal(err)
		}
		if got := resumed(env, parseArgs([]string{"-c"}), dir); got != "last" {
			t.Errorf("in %s it is %q", dir, got)
		}
	}
}
