package launch

import (
	"os"
	"path/filepath"
)

// Transcript returns the path of a conversation's transcript. There is none until
// its first prompt, and Claude cannot resume it before then. Every project folder is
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
