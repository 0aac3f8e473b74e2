package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/agent/claude/transcript"
	"perch/sessions/launch"
)

var _ agent.Transcripts = Agent{}

// ListTranscripts implements agent.Transcripts. A session may have a Claude folder of its own.
func (Agent) ListTranscripts(env launch.Env, known []string) (all []agent.Transcript, failure error) {
	folders := []string{filepath.Join(Home(env), "projects")}
	for _, path := range known {
		if folder := filepath.Dir(filepath.Dir(path)); filepath.Base(folder) == "projects" && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	listed := map[string]bool{}
	list := func(folder string) (found []agent.Transcript, err error) {
		if resolved := persist.Resolve(folder); !listed[resolved] {
			listed[resolved] = true
			found, err = transcript.List(folder)
		}
		return found, err
	}
	for _, folder := range folders {
		found, err := list(folder)
		all, failure = append(all, found...), cmp.Or(failure, err)
	}
	for _, folder := range likelyProjects(env) {
		found, _ := list(folder) // it is only a guess
		all = appendNew(all, found)
	}
	return all, failure
}

// likelyProjects are in ~/.claude and its namesakes, such as ~/.claude-work, which an alias gives a second account.
func likelyProjects(env launch.Env) (folders []string) {
	entries, _ := os.ReadDir(env.Home()) // they are only guesses
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".claude") && !entry.Type().IsRegular() {
			folders = append(folders, filepath.Join(env.Home(), entry.Name(), "projects"))
		}
	}
	return folders
}

// appendNew leaves out the conversations that all has already, as a backup would repeat them.
func appendNew(all, more []agent.Transcript) []agent.Transcript {
	if len(more) == 0 {
		return all
	}
	has := make(map[string]bool, len(all))
	for _, t := range all {
		has[t.Conversation] = true
	}
	return append(all, slices.DeleteFunc(more, func(t agent.Transcript) bool { return has[t.Conversation] })...)
}

// ParseLine implements agent.Transcripts.
func (Agent) ParseLine(line []byte) agent.Line { return transcript.Parse(line) }

// Searchable implements agent.Transcripts.
func (Agent) Searchable(line []byte) bool { return transcript.Searchable(line) }
