package claude

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"perch/persist"
	"perch/sessions/launch"
)

// sessionFiles returns the folder where each running Claude Code keeps a <pid>.json about itself.
func sessionFiles(env launch.Env) string { return filepath.Join(Home(env), "sessions") }

// CheckNotOpen implements agent.Conversations.
func (Agent) CheckNotOpen(env launch.Env, conversation string) error {
	entries, _ := os.ReadDir(sessionFiles(env)) // a new installation has none
	for _, entry := range entries {
		var file struct {
			PID          int32  `json:"pid"`
			Conversation string `json:"sessionId"`
		}
		data, err := persist.ReadFile(filepath.Join(sessionFiles(env), entry.Name()), 1<<20)
		if err != nil || json.Unmarshal(data, &file) != nil || file.Conversation != conversation {
			continue
		}
		// A killed Claude leaves its file behind, and its id may have gone to a younger process since.
		const clockSlack = 2 * time.Second
		info, statErr := entry.Info()
		p := process.Process{Pid: file.PID}
		started, err := p.CreateTime()
		if state, _ := p.Status(); err == nil && statErr == nil && time.UnixMilli(started).Before(info.ModTime().Add(clockSlack)) && !slices.Contains(state, process.Zombie) {
			return fmt.Errorf("its conversation is open in another Claude Code, process %d; end that first", file.PID)
		}
	}
	return nil
}
