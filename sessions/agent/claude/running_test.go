package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"perch/internal/base/procid"
	"perch/sessions/launch"
	"perch/sessions/status"
)

func TestOnlyTheFileOfALiveSessionInATerminalCounts(t *testing.T) {
	env := launch.Env{"CLAUDE_CONFIG_DIR=" + t.TempDir()}
	self, _ := procid.Of(os.Getpid())
	file := func(start, more string) string {
		return fmt.Sprintf(`{"pid": %d, "procStart": %q, "cwd": %q, "sessionId": "c", "status": "waiting", "waitingFor": "permission prompt"%s}`, self.PID, start, Home(env), more)
	}
	if err := os.Mkdir(sessionFiles(env), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"live.json": file(self.Started, `, "name": "Prune\u001b the pears"`), "script.json": file(self.Started, `, "entrypoint": "sdk-cli"`),
		"daemon.json": file(self.Started, `, "kind": "bg"`), "old-reused.json": file("1", ""), "old-damaged.json": `{"pid": `, "old-zero.json": `{"pid": 0}`,
	} {
		path, written := filepath.Join(sessionFiles(env), name), time.Now()
		if name[:3] == "old" {
			written = written.Add(-24 * time.Hour)
		}
		if os.WriteFile(path, []byte(content), 0o600) != nil || os.Chtimes(path, written, written) != nil {
			t.Fatal("cannot write", path)
		}
	}
	if got := (Agent{}).Running(env); len(got) != 1 || got[0].Process != self || got[0].Name != "Prune the pears" || got[0].State != status.NeedsPermission {
		t.Errorf("got %+v", got)
	}
}
