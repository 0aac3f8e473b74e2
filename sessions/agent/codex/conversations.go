package codex

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"perch/internal/base/plain"
	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/agent/jsonl"
	"perch/sessions/launch"
	"perch/sessions/status"
)

const idLength = 36

func isID(text string) bool {
	return len(text) == idLength && text[0] != '-' && strings.Trim(text, "0123456789abcdef-") == ""
}

// home returns the folder where Codex keeps its own files.
func home(env launch.Env) string {
	return cmp.Or(env.Get("CODEX_HOME"), filepath.Join(env.Home(), ".codex"))
}

// homeOf returns the home that holds a rollout, which is Codex's name for a transcript, or nothing.
func homeOf(rollout string) string {
	sessions := filepath.Join(rollout, "..", "..", "..", "..") // past the day, the month and the year
	if filepath.Base(sessions) != "sessions" {
		return ""
	}
	return filepath.Dir(sessions)
}

// withHomeOf returns env with the home that holds a rollout. A session may have had it from the
// command that started it, whose environment is not saved.
func withHomeOf(env launch.Env, rollout string) launch.Env {
	if own := homeOf(rollout); own != "" && persist.Resolve(own) != persist.Resolve(home(env)) {
		return env.With("CODEX_HOME=" + own)
	}
	return env
}

func rolloutsIn(home string) (all []agent.Transcript) {
	const extension = ".jsonl"
	names, _ := fs.Glob(os.DirFS(home), "sessions/*/*/*/rollout-*"+extension) // the pattern is well formed
	for _, name := range names {
		if stem := strings.TrimSuffix(name, extension); isID(stem[max(len(stem)-idLength, 0):]) {
			all = append(all, agent.Transcript{Conversation: stem[len(stem)-idLength:], Path: filepath.Join(home, name)})
		}
	}
	return all
}

// FindTranscript implements agent.Conversations. Codex writes none before the first prompt.
func (Agent) FindTranscript(env launch.Env, conversation, last string) (path string, found bool) {
	if _, err := os.Stat(last); err == nil && strings.Contains(filepath.Base(last), conversation) {
		return last, true
	}
	if env == nil {
		return "", false
	}
	for _, t := range rolloutsIn(home(withHomeOf(env, last))) {
		if t.Conversation == conversation {
			return t.Path, true
		}
	}
	return "", false
}

// ListTranscripts implements agent.Transcripts.
func (Agent) ListTranscripts(env launch.Env, known []string) (all []agent.Transcript, _ error) {
	homes := []string{persist.Resolve(home(env))}
	for _, rollout := range known {
		if own := homeOf(rollout); own != "" && !slices.Contains(homes, persist.Resolve(own)) {
			homes = append(homes, persist.Resolve(own))
		}
	}
	for _, home := range homes {
		all = append(all, rolloutsIn(home)...)
	}
	return all, nil
}

// Past implements agent.Conversations. Codex keeps the titles in a file of their own, the newest last.
func (a Agent) Past(env launch.Env, dir string, except []string) ([]agent.Conversation, error) {
	past, err := jsonl.Past(a, env, dir, except)
	_, _ = jsonl.ScanFile(filepath.Join(home(env), "session_index.jsonl"), func(line []byte) bool { // without it, first prompts serve
		var named struct {
			ID   string `json:"id"`
			Name string `json:"thread_name"`
		}
		_ = jsonl.Decode(line, &named)
		if i := slices.IndexFunc(past, func(c agent.Conversation) bool { return c.ID == named.ID }); i >= 0 {
			past[i].Title = cmp.Or(plain.Line(named.Name, status.MaxTail), past[i].Title)
		}
		return len(past) > 0
	})
	return past, err
}

// NewMeter implements agent.Conversations.
func (a Agent) NewMeter(where func() (launch.Env, string)) agent.Meter {
	return &jsonl.Meter{Total: usageIn, Word: `"token_count"`, Find: func(conversation string) (string, bool) {
		env, last := where()
		return a.FindTranscript(env, conversation, last)
	}}
}
