package claude

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"perch/internal/base/environ"
	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/agent/claude/transcript"
	"perch/sessions/launch"
)

// locate returns the path of a conversation's transcript. Every project folder is
// searched, because a transcript moves when its session enters a worktree.
func locate(env launch.Env, conversation string) (path string, ok bool) {
	if conversation == "" || filepath.Base(conversation) != conversation {
		return "", false
	}
	projects := filepath.Join(Home(env), "projects")
	folders, _ := os.ReadDir(projects) // a new installation has none
	for _, folder := range folders {
		path := filepath.Join(projects, folder.Name(), conversation+".jsonl")
		if _, err := os.Stat(path); err == nil {
			return path, true
		}
	}
	return "", false
}

// FindTranscript implements agent.Conversations.
func (Agent) FindTranscript(env launch.Env, conversation, last string) (path string, found bool) {
	// Just after /clear, the last one known may still be that of the conversation before.
	if filepath.Base(last) == conversation+".jsonl" && hasMessage(last) {
		return last, true
	}
	if env == nil {
		return "", false
	}
	path, found = locate(env, conversation)
	return path, found && hasMessage(path)
}

// hasMessage reports whether Claude would resume a transcript, in which it writes bookkeeping first.
// In any doubt it is for Claude to refuse: starting afresh would drop the conversation.
func hasMessage(path string) bool {
	const maxBookkeeping = 256 << 10
	lines, err := persist.ReadFile(path, maxBookkeeping)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return bytes.Contains(lines, []byte(`"role"`))
}

// withHomeOf returns env with the Claude folder that holds a transcript. A session may
// have had it from the command that started it, whose environment is not saved.
func withHomeOf(env launch.Env, transcript string) launch.Env {
	projects := filepath.Dir(filepath.Dir(transcript))
	home := filepath.Dir(projects)
	if filepath.Base(projects) != "projects" || persist.Resolve(projects) == persist.Resolve(filepath.Join(Home(env), "projects")) {
		return env
	}
	if usual := environ.Without(env, "CLAUDE_CONFIG_DIR"); Home(usual) == home {
		return usual // naming it would move .claude.json
	}
	return env.With("CLAUDE_CONFIG_DIR=" + home)
}

// resumed returns the conversation that args would carry on with in dir, as far as can be told.
func resumed(env launch.Env, args arguments, dir string) (conversation string) {
	switch {
	case args.has("--fork-session"):
		return ""
	case !args.has("-c") && !args.has("--continue"):
		return args.value("-r", "--resume")
	}
	folder := transcript.ProjectFolder(Home(env), dir)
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

// Past implements agent.Conversations.
func (Agent) Past(env launch.Env, dir string, except []string) ([]agent.Conversation, error) {
	return transcript.Past(Home(env), dir, except)
}

// NewMeter implements agent.Conversations.
func (Agent) NewMeter(where func() (launch.Env, string)) agent.Meter {
	return transcript.NewMeter(func(conversation string) (string, bool) {
		env, last := where()
		if last != "" {
			env = withHomeOf(env, last) // the session may have a Claude folder of its own
		}
		return locate(env, conversation)
	})
}
