package claude

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"perch/persist"
	"perch/sessions/agent/claude/machine"
	"perch/sessions/pty"
)

// pollEvery applies only while the folder cannot be watched, as when the user's
// other programs have used up the system's watches.
const pollEvery = 200 * time.Millisecond

// fileWatch follows the session file of the Claude that a keeper started.
type fileWatch struct {
	dir        string
	child      int
	launchedAt time.Time
	path       string // once found
	last       machine.SessionFile
}

func newFileWatch(dir string, child int, launchedAt time.Time) *fileWatch {
	return &fileWatch{dir: dir, child: child, launchedAt: launchedAt}
}

func (w *fileWatch) run(ctx context.Context, changed func(machine.SessionFile)) {
	watchFolder(ctx, w.dir, pollEvery, func(path string) {
		if path == "" || w.path == "" || path == w.path {
			w.read(changed)
		}
	})
}

func (w *fileWatch) read(changed func(machine.SessionFile)) {
	if w.path == "" {
		w.path = w.find()
	}
	var file machine.SessionFile
	data, err := persist.ReadFile(w.path, 1<<20)
	// A file that is half written is read again on the write that completes it.
	if err == nil && json.Unmarshal(data, &file) == nil && file != w.last {
		w.last = file
		changed(file)
	}
}

// find looks below the child too, as `claude` may be a wrapper script. Files
// from before the launch were left by killed processes whose ids have come round again.
func (w *fileWatch) find() string {
	const clockSlack = 20 * time.Millisecond // file times come from a coarser clock
	entries, _ := os.ReadDir(w.dir)          // it may not exist yet
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		pid, err := strconv.Atoi(name)
		if !isJSON || err != nil {
			continue
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(w.launchedAt.Add(-clockSlack)) && pty.Descends(pid, w.child) {
			return filepath.Join(w.dir, entry.Name())
		}
	}
	return ""
}
