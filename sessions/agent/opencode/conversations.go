package opencode

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/agent/jsonl"
	"perch/sessions/launch"
)

// copiesFolder holds a transcript of each conversation that was on screen in a session. Perch knows of no others.
func copiesFolder() (string, error) {
	home, err := persist.FindHome()
	return filepath.Join(home.State, "opencode"), err
}

// FindTranscript implements agent.Conversations.
func (Agent) FindTranscript(_ launch.Env, conversation, _ string) (path string, found bool) {
	folder, err := copiesFolder()
	if err != nil {
		return "", false
	}
	path = copyPath(folder, conversation)
	_, err = os.Stat(path)
	return path, err == nil
}

// ListTranscripts implements agent.Transcripts.
func (Agent) ListTranscripts(launch.Env, []string) (all []agent.Transcript, err error) {
	folder, err := copiesFolder()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if id, isCopy := strings.CutSuffix(entry.Name(), ".jsonl"); isCopy {
			all = append(all, agent.Transcript{Conversation: id, Path: filepath.Join(folder, entry.Name())})
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return all, err
}

// ParseLine implements agent.Transcripts.
func (Agent) ParseLine(text []byte) agent.Line {
	l := decode(text)
	return agent.Line{Messages: l.Messages, Dir: l.Dir, Title: l.Title}
}

// Searchable implements agent.Transcripts.
func (Agent) Searchable([]byte) bool { return true }

// Past implements agent.Conversations.
func (a Agent) Past(env launch.Env, dir string, except []string) ([]agent.Conversation, error) {
	return jsonl.Past(a, env, dir, except)
}

// NewMeter implements agent.Conversations.
func (a Agent) NewMeter(func() (launch.Env, string)) agent.Meter {
	return &jsonl.Meter{
		Find: func(conversation string) (string, bool) { return a.FindTranscript(nil, conversation, "") },
		Word: `"tokens"`,
		Total: func(text []byte) (agent.Usage, bool) {
			l := decode(text)
			return agent.Usage{Tokens: l.Tokens, Context: l.Context}, l.Tokens.Total() > 0
		},
	}
}
