package service

import (
	"reflect"

	"perch/internal/feature/prompts"
	"perch/internal/feature/workspace"
)

// ChangedPrompt returns saved with the fields in which asked differs from shown.
func ChangedPrompt(saved, shown, asked prompts.Prompt) prompts.Prompt {
	takeChange(&saved.Name, shown.Name, asked.Name)
	takeChange(&saved.Text, shown.Text, asked.Text)
	takeChange(&saved.Literal, shown.Literal, asked.Literal)
	takeChange(&saved.Workspace, shown.Workspace, asked.Workspace)
	takeChange(&saved.Worktree, shown.Worktree, asked.Worktree)
	takeChange(&saved.Agent, shown.Agent, asked.Agent)
	takeChange(&saved.Args, shown.Args, asked.Args)
	takeChange(&saved.Schedule, shown.Schedule, asked.Schedule)
	takeChange(&saved.Paused, shown.Paused, asked.Paused)
	return saved
}

// ChangedWorkspace returns saved with the fields in which asked differs from shown.
func ChangedWorkspace(saved, shown, asked workspace.Workspace) workspace.Workspace {
	takeChange(&saved.Name, shown.Name, asked.Name)
	takeChange(&saved.Dir, shown.Dir, asked.Dir)
	takeChange(&saved.Agent, shown.Agent, asked.Agent)
	takeChange(&saved.Args, shown.Args, asked.Args)
	takeChange(&saved.Account, shown.Account, asked.Account)
	takeChange(&saved.Commands.Setup, shown.Commands.Setup, asked.Commands.Setup)
	takeChange(&saved.Commands.Run, shown.Commands.Run, asked.Commands.Run)
	takeChange(&saved.Commands.Check, shown.Commands.Check, asked.Commands.Check)
	takeChange(&saved.Commands.Teardown, shown.Commands.Teardown, asked.Commands.Teardown)
	takeChange(&saved.WorktreeDir, shown.WorktreeDir, asked.WorktreeDir)
	return saved
}

// takeChange sets a saved field to what the user asked for, unless that is what they were shown.
// So a form does not undo what was written by hand in the fields that it left alone.
func takeChange[T any](saved *T, shown, asked T) {
	if !reflect.DeepEqual(shown, asked) {
		*saved = asked
	}
}
