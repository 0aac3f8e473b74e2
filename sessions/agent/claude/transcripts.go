package claude

import (
	"cmp"
	"path/filepath"
	"slices"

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
	for _, folder := range folders {
		if resolved := persist.Resolve(folder); !listed[resolved] {
			found, err := transcript.List(folder)
			all, failure, listed[resolved] = append(all, found...), cmp.Or(failure, err), true
		}
	}
	return all, failure
}

// ParseLine implements agent.Transcripts.
func (Agent) ParseLine(line []byte) agent.Line { return transcript.Parse(line) }

// Searchable implements agent.Transcripts.
func (Agent) Searchable(line []byte) bool { return transcript.Searchable(line) }
