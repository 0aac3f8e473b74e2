package launch

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"perch/persist"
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

// FindTranscript returns the transcript from which a conversation can be resumed. It
// looks first where Claude said that it was, if it did. The zero Env looks only there.
func (e Env) FindTranscript(conversation, said string) (path string, found bool) {
	if said != "" && hasMessage(said) {
		return said, true
	}
	if e == nil {
		return "", false
	}
	path, found = e.Transcript(conversation)
	return path, found && hasMessage(path)
}

// Resumable reports whether e has a conversation that Claude would resume.
func (e Env) Resumable(conversation string) bool {
	_, found := e.FindTranscript(conversation, "")
	return found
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

// Reaching returns e with the Claude folder that holds a transcript. A session may
// have had it from the command that started it, whose environment is not saved.
func (e Env) Reaching(transcript string) Env {
	projects := filepath.Dir(filepath.Dir(transcript))
	home := filepath.Dir(projects)
	if filepath.Base(projects) != "projects" || persist.Resolve(projects) == persist.Resolve(filepath.Join(e.ClaudeHome(), "projects")) {
		return e
	}
	if usual := e.without(func(name string) bool { return name == "CLAUDE_CONFIG_DIR" }); usual.ClaudeHome() == home {
		return usual // naming it would move .claude.json
	}
	return e.With("CLAUDE_CONFIG_DIR=" + home)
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
