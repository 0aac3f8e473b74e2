package sidebar

import (
	"fmt"
	"testing"

	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/status"
)

func (c *recorder) ShowChanges(id sessions.ID, since git.Since) { c.note("changes %s %d", id, since) }

func TestTheLinesChipAndTheKeyShowASessionsChanges(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	r.SetStats(map[sessions.ID]service.Stats{"s0": {Branch: "topic", Dirty: true, Added: 86, Removed: 41}})
	r.main.tapText("+86 –41")
	r.showChangesAtCursor()
	r.SetStats(map[sessions.ID]service.Stats{"s0": {Branch: "topic", Added: 86}})
	r.showChangesAtCursor()
	branch, uncommitted := fmt.Sprint("changes s0 ", git.BranchPoint), fmt.Sprint("changes s0 ", git.LastCommit)
	r.want("commands", r.asked.log, branch, uncommitted, branch)
}

func (c *recorder) ShowHistory(id sessions.ID) { c.note("history %s", id) }
