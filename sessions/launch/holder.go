package launch

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"perch/persist"
)

// SessionFiles returns the folder where each running Claude Code keeps a <pid>.json about itself.
func (e Env) SessionFiles() string { return filepath.Join(e.ClaudeHome(), "sessions") }

// Holder returns the process of a Claude Code that has a conversation open, whoever started it.
func (e Env) Holder(conversation string) (pid int, live bool) {
	entries, _ := os.ReadDir(e.SessionFiles()) // a new installation has none
	for _, entry := range entries {
		var file struct {
			PID          int32  `json:"pid"`
			Conversation string `json:"sessionId"`
		}
		data, err := persist.ReadFile(filepath.Join(e.SessionFiles(), entry.Name()), 1<<20)
		if err != nil || json.Unmarshal(data, &file) != nil || file.Conversation != conversation {
			continue
		}
		// A killed Claude leaves its file behind, and its id may have gone to a younger process since.
		const clockSlack = 2 * time.Second
		info, statErr := entry.Info()
		p := process.Process{Pid: file.PID}
		started, err := p.CreateTime()
		if state, _ := p.Status(); err == nil && statErr == nil && time.UnixMilli(started).Before(info.ModTime().Add(clockSlack)) && !slices.Contains(state, process.Zombie) {
			return int(file.PID), true
		}
	}
	return 0, false
}
