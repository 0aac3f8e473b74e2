package jsonl

import (
	"cmp"
	"os"
	"slices"

	"perch/internal/base/plain"
	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/launch"
)

const (
	maxPast  = 50
	maxTitle = 120
	// headLines is how much of a transcript is searched for its folder and title.
	headLines = 60
)

// Past implements agent.Conversations for an agent that keeps all folders' transcripts together.
func Past(a agent.Transcripts, env launch.Env, dir string, except []string) ([]agent.Conversation, error) {
	all, err := a.ListTranscripts(env, nil)
	paths := map[string]string{}
	var newest, past []agent.Conversation
	for _, t := range all {
		if info, err := os.Stat(t.Path); err == nil && !slices.Contains(except, t.Conversation) {
			paths[t.Conversation] = t.Path
			newest = append(newest, agent.Conversation{ID: t.Conversation, At: info.ModTime()})
		}
	}
	slices.SortStableFunc(newest, func(a, b agent.Conversation) int { return b.At.Compare(a.At) })
	dir = persist.Resolve(dir)
	for _, c := range newest {
		c.Title = titleIn(a, paths[c.ID], dir)
		if c.Title != "" {
			past = append(past, c)
		}
		if len(past) == maxPast {
			break
		}
	}
	return past, err
}

// titleIn returns nothing for a conversation in another folder, or in which nothing was said.
func titleIn(a agent.Transcripts, path, dir string) string {
	var held, title, prompt string
	lines := 0
	_, _ = ScanFile(path, func(text []byte) bool { // what can be read is enough
		line := a.ParseLine(text)
		if held == "" && line.Dir != "" && !line.Aside {
			held = persist.Resolve(line.Dir)
		}
		title = cmp.Or(line.Name, line.Title, title)
		if i := slices.IndexFunc(line.Messages, func(m agent.Message) bool { return m.Role == agent.User }); i >= 0 {
			prompt = cmp.Or(prompt, line.Messages[i].Text)
		}
		lines++
		return lines < headLines && held == dir
	})
	if held != dir || prompt == "" {
		return ""
	}
	return plain.Line(cmp.Or(title, prompt), maxTitle)
}
