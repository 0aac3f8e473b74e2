package launch

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// Transcript returns the path of a conversation's transcript. Every project folder is
// searched, because a transcript moves when its session enters a worktree.
func (e Env) Transcript(conversation string) (path string, ok bool) {
	if conversation == "" || filepath.Base(conversation) != conversation {
		return "", false
	}
	projects := filepath.Join(e.ClaudeHome(), "projects")
	folders, _ := os.ReadDir(projects) // a new installation has none
	for _, folder := range folders {
		path := filepath.Join(projects, folder.Name(), conversation+".jsonl")
		if _, err := os.Stat(path); err == nil {
			return path, true
		}
	}
	return "", false
}

// Resumable reports whether a conversation has a message, without which Claude refuses to
// resume it. Its transcript can be older than that, as Claude writes bookkeeping first.
func (e Env) Resumable(conversation string) bool {
	const maxBookkeeping = 256 << 10
	path, ok := e.Transcript(conversation)
	if !ok {
		return false
	}
	// In any doubt it is for Claude to refuse: starting afresh would drop the conversation.
	if info, err := os.Stat(path); err != nil || info.Size() > maxBookkeeping {
		return true
	}
	lines, err := os.ReadFile(path)
	return err != nil || bytes.Contains(lines, []byte(`"role"`))
}

// Resumed returns the conversation that args would carry on with in dir, as far as can be told.
func (e Env) Resumed(args Args, dir string) (conversation string) {
	switch {
	case args.has("--fork-session"):
		return ""
	case !args.has("-c") && !args.has("--continue"):
		return args.value("-r", "--resume")
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	folder := filepath.Join(e.ClaudeHome(), "projects", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(dir, "-"))
	entries, _ := os.ReadDir(folder) // with none, Claude says so itself
	var newest time.Time
	for _, entry := range entries {
		id, isTranscript := strings.CutSuffix(entry.Name(), ".jsonl")
		if info, err := entry.Info(); err == nil && isTranscript && info.ModTime().After(newest) {
			conversation, newest = id, info.ModTime()
		}
	}
	return conversation
}
