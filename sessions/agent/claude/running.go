package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"perch/internal/base/plain"
	"perch/internal/base/procid"
	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/agent/claude/machine"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// sessionFiles returns the folder where each running Claude Code keeps a <pid>.json about itself.
func sessionFiles(env launch.Env) string { return filepath.Join(Home(env), "sessions") }

// liveFile is the session file of a process that still runs.
type liveFile struct {
	machine.SessionFile
	PID       int
	ProcStart string
	Cwd       string
	// Kind and Entrypoint tell a session in a terminal from a script's, an editor's or a daemon's.
	Kind, Entrypoint string
	// StatusUpdatedAt is in milliseconds since 1970.
	StatusUpdatedAt int64

	process procid.ID
	written time.Time
}

func liveFiles(env launch.Env) (live []liveFile) {
	entries, _ := os.ReadDir(sessionFiles(env)) // a new installation has none
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		file, err := readSessionFile(filepath.Join(sessionFiles(env), entry.Name()))
		id, alive := procid.Of(file.PID)
		if err == nil && alive && file.isOf(id) {
			file.process = id
			live = append(live, file)
		}
	}
	return live
}

// readSessionFile gives a file that is being written a moment to become whole.
func readSessionFile(path string) (file liveFile, err error) {
	const tries, pause = 10, 10 * time.Millisecond
	for try := 1; ; try++ {
		data, readErr := persist.ReadFile(path, 1<<20)
		info, statErr := os.Stat(path)
		if err := cmp.Or(readErr, statErr); err != nil {
			return file, err
		}
		file.written, err = info.ModTime(), json.Unmarshal(data, &file)
		if err == nil || try == tries || time.Since(file.written) > time.Second {
			return file, err
		}
		time.Sleep(pause)
	}
}

// isOf tells the file's own process from a younger one with its id, as a killed Claude leaves its file behind.
func (f liveFile) isOf(id procid.ID) bool {
	if runtime.GOOS == "linux" && f.ProcStart != "" {
		return f.ProcStart == id.Started
	}
	const clockSlack = 2 * time.Second
	started, err := (&process.Process{Pid: int32(id.PID)}).CreateTime()
	return err == nil && time.UnixMilli(started).Before(f.written.Add(clockSlack))
}

// CheckNotOpen implements agent.Conversations.
func (Agent) CheckNotOpen(env launch.Env, conversation string) error {
	for _, file := range liveFiles(env) {
		if file.Conversation == conversation {
			return fmt.Errorf("its conversation is open in another Claude Code, process %d; end that first", file.PID)
		}
	}
	return nil
}

// Running implements agent.Finder.
func (a Agent) Running(env launch.Env) (found []agent.Running) {
	for _, file := range liveFiles(env) {
		if cmp.Or(file.Kind, "interactive") != "interactive" || cmp.Or(file.Entrypoint, "cli") != "cli" || !filepath.IsAbs(file.Cwd) {
			continue
		}
		r := agent.Running{
			Process: file.process, Kind: a.Kind(), Dir: file.Cwd, Conversation: file.Conversation, Since: file.written,
			Name: cmp.Or(file.Title(), plain.Line(filepath.Base(file.Cwd), status.MaxTail)),
		}
		r.State, r.Dialog, r.Background = file.State()
		if file.StatusUpdatedAt > 0 && file.StatusUpdatedAt <= file.written.UnixMilli()+1000 {
			r.Since = time.UnixMilli(file.StatusUpdatedAt)
		}
		found = append(found, r)
	}
	return found
}

// WatchRunning implements agent.Finder.
func (Agent) WatchRunning(ctx context.Context, env launch.Env, changed func()) {
	watchFolder(ctx, sessionFiles(env), time.Second, func(string) { changed() })
}

// StartedWith implements agent.Finder.
func (Agent) StartedWith(r agent.Running) (args []string, env launch.Env, err error) {
	p := process.Process{Pid: int32(r.Process.PID)}
	args, err = commandLine(&p)
	env, _ = p.Environ() // not every system tells
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("read its arguments: %w", err)
	case len(args) == 0 || !r.Process.Alive():
		return nil, nil, errors.New("it has ended")
	case len(args) > 1 && strings.Join(args[1:], "") == "":
		return nil, nil, errors.New("it has blanked out its arguments, which may limit what it can do")
	}
	return parseArgs(args[1:]).withoutConversation().without("-w", "--worktree", "--tmux").words(), env, nil // it is in its worktree already
}

// commandLine keeps a last argument that is empty, as in --tools "", which gopsutil would drop.
func commandLine(p *process.Process) ([]string, error) {
	if runtime.GOOS != "linux" {
		return p.CmdlineSlice()
	}
	line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", p.Pid))
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00"), err
}
