package sidebar

import (
	"perch/internal/api"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/decision"
	"perch/ui/popup"
	"perch/ui/present"
)

// WorkspaceCommands are what the sidebar asks about workspaces and worktrees. Those that need to, ask the user first.
type WorkspaceCommands interface {
	NewSessionIn(workspace.ID)
	AddWorkspace()
	AddMachine()
	EditWorkspace(workspace.ID)
	ShowWorktrees(workspace.ID)
	RemoveWorkspace(workspace.ID)
	CollapseWorkspace(id workspace.ID, collapsed bool)
	RemoveWorktree(service.WorktreeDetails)
	KeepWorktree(worktree.ID)
}

// HeldPromptCommands settle a prompt that was held.
type HeldPromptCommands interface {
	SendThere(pullowner.HeldPrompt)
	SendHere(pullowner.HeldPrompt)
	DismissHeld(pullowner.HeldPrompt)
}

// Commands are what the sidebar can ask for. Each returns at once.
type Commands interface {
	present.AppCommands
	popup.LinkCommands
	WorkspaceCommands
	HeldPromptCommands
	OutsideCommands
	Open(sessions.ID)
	OpenWindow(sessions.ID)
	ShowChanges(sessions.ID, git.Since)
	Rename(id sessions.ID, name string)
	Move(id sessions.ID, index int)
	Restart(sessions.ID)
	CopyFirstPrompt(sessions.ID)
	// Call shows an error under the heading failure.
	Call(action api.Action[sessions.ID], id sessions.ID, failure string)
	// Close may ask first, in a window that takes the keyboard. It then calls answered, unless that is nil.
	Close(id sessions.ID, answered func())
	// Request fetches a request, and calls got later on the UI thread.
	Request(id sessions.ID, request string, got func(decision.Request, error))
	// Memory measures a session's processes, and calls got likewise.
	Memory(id sessions.ID, got func(bytes uint64, err error))
	// Answer and Send call failed later on the UI thread, if they fail.
	Answer(id sessions.ID, request string, answer decision.Answer, failed func())
	Send(id sessions.ID, text string, failed func())
	SendAnyway(id sessions.ID, queued string)
	CancelSend(id sessions.ID, queued string)
	NewSession()
	SignIn()
	DismissReceipt()
	ContinueAll()
	ShowPill(on bool)
	SaveSidebar(settings.Sidebar)
	Quit()
}
