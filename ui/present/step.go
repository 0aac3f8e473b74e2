package present

import (
	"fmt"

	"perch/internal/base/plain"
	"perch/internal/service"
)

// StepName is what a step is called on its button and in menus.
func StepName(step service.Step) string {
	return map[service.Step]string{
		service.StepCommit: "Commit", service.StepSync: "Update from base", service.StepCreatePull: "Create pull request", service.StepPush: "Push",
		service.StepFix: "Fix checks", service.StepMerge: "Merge", service.StepLand: "Land", service.StepArchive: "Archive",
	}[step]
}

// Position names a session's branch, and says how it stands against its base.
func Position(stats service.Stats) string {
	at := stats.Position
	var distance, unfinished string
	switch {
	case at.Ahead > 0 && at.Behind > 0:
		distance = fmt.Sprintf("%d ahead, %d behind %s", at.Ahead, at.Behind, at.Base)
	case at.Ahead > 0:
		distance = fmt.Sprintf("%d ahead of %s", at.Ahead, at.Base)
	case at.Behind > 0:
		distance = fmt.Sprintf("%d behind %s", at.Behind, at.Base)
	}
	if at.Landed {
		distance = "landed on " + at.Base
	}
	if at.Unfinished != "" {
		unfinished = at.Unfinished + " unfinished"
	}
	return plain.Join(plain.Line(stats.Branch, longestTitle), unfinished, distance)
}
