// Package api is all that the windows and the command line can ask of a machine's Perch.
//
// Each call is declared once, in this file, with who may make it and the service method that
// does it. That line serves a Client in the app's own process and a Client on its socket.
package api

import (
	"perch/internal/feature/machine"
	"perch/internal/service"
)

// The app. An older version's command asks a newer app how an update went, so About and UpdateState never change.
var (
	About           = query("about", User, (*service.App).About)
	Memory          = query("vitals", User, (*service.App).Memory)
	Quit            = command("quit", User, (*service.App).Quit)
	MakeWay         = command("make-way", User, (*service.App).MakeWay)
	StartsAtLogin   = query("starts-at-login", User, (*service.App).StartsAtLogin)
	SetStartAtLogin = action("set-start-at-login", User, (*service.App).SetStartAtLogin)
	ReportProblem   = action("report-problem", User, (*service.Problems).Report)
	UpdateState     = query("update-state", User, (*service.Updates).State)
	CheckUpdate     = query("check-update", User, (*service.Updates).Check)
	InstallUpdate   = command("install-update", User, (*service.Updates).Install)
)

// Sessions.
var (
	List              = query("list", Anyone, (*service.Sessions).List)
	Find              = call("find", User, (*service.Sessions).Find)
	New               = call("new", User, (*service.Sessions).Start)
	PlanStart         = call("plan-start", User, (*service.Sessions).Plan)
	Rename            = action("rename", User, (*service.Sessions).Rename)
	Move              = action("move", User, (*service.Sessions).Move)
	Restart           = call("restart", User, (*service.Sessions).Restart)
	SkipSetup         = action("skip-setup", User, (*service.Sessions).SkipSetup)
	FirstPrompt       = call("first-prompt", User, (*service.Sessions).FirstPrompt)
	Sleep             = action("sleep", User, (*service.Sessions).Sleep)
	Wake              = action("wake", User, (*service.Sessions).Wake)
	SessionMemory     = call("session-memory", User, (*service.Sessions).Memory)
	Close             = action("close", User, (*service.Sessions).Close)
	Closed            = query("closed", User, (*service.Sessions).Closed)
	Reopen            = call("reopen", User, (*service.Sessions).Reopen)
	Wait              = call("wait", User, (*service.Sessions).Wait)
	Receipt           = query("receipt", User, (*service.Sessions).Receipt)
	DismissReceipt    = command("dismiss-receipt", User, (*service.Sessions).DismissReceipt)
	ListFolder        = call("list-folder", User, (*service.Folders).List)
	FindRepositories  = call("find-repositories", User, (*service.Folders).FindRepositories)
	SuggestCommands   = call("suggest-commands", User, (*service.Folders).SuggestCommands)
	PastConversations = call("past-conversations", User, (*service.Folders).PastConversations)
	Changes           = call("changes", User, (*service.Checkouts).Changes)
)

// What became of a session's last turn.
var (
	MarkUnread    = action("mark-unread", User, (*service.Sessions).MarkUnread)
	DismissCutOff = action("dismiss-cut-off", User, (*service.Sessions).DismissCutOff)
	Continue      = action("continue", User, (*service.Sending).Continue)
	ContinueAll   = query("continue-all", User, (*service.Sending).ContinueAll)
)

// Sessions in other terminals.
var (
	Outside     = query("outside", User, (*service.Outside).List)
	Adopt       = call("adopt", User, (*service.Outside).Adopt)
	CancelAdopt = action("cancel-adopt", User, (*service.Outside).CancelAdopt)
)

// PlanLimits is how much of each subscription is used.
var PlanLimits = query("plan-limits", User, (*service.PlanLimits).List)

// Shells and Run. Each takes the id of the session that they belong to.
var (
	OpenShell = call("open-shell", User, (*service.Children).OpenShell)
	Run       = call("run", User, (*service.Children).Run)
	StopRun   = action("stop-run", User, (*service.Children).StopRun)
)

// From done to merged.
var (
	TakeStep        = stream("take-step", User, (*service.Finishing).Take)
	DraftStep       = call("draft-step", User, (*service.Finishing).Draft)
	ResolveConflict = call("resolve-conflict", User, (*service.Finishing).Resolve)
	Archive         = call("archive", User, (*service.Finishing).Archive)
)

// The workspace's check command.
var (
	Check            = call("check", User, (*service.Checks).Run)
	StartCheck       = action("start-check", User, (*service.Checks).Start)
	SendCheckFailure = action("send-check-failure", User, (*service.Checks).SendFailure)
)

// Terminals.
var (
	Attach      = attachment("attach", User, (*service.Terminals).Attach)
	Focus       = action("focus", User, (*service.Terminals).Focus)
	ShowSidebar = command("raise", User, (*service.Terminals).ShowSidebar)
	Raises      = stream("raises", User, (*service.Terminals).Raises)
	SetFocused  = action("set-focused", User, (*service.Terminals).SetFocused)
	SaveImage   = call("save-image", User, (*service.Terminals).SaveImage)
)

// Hotkeys that the desktop has bound to a command.
var (
	PressHotkey   = action("press-hotkey", User, (*service.Hotkeys).Press)
	HotkeyPresses = stream("hotkey-presses", User, (*service.Hotkeys).Presses)
)

// An agent's requests, and the user's prompts.
var (
	Show        = call("show", User, (*service.Requests).Show)
	Answer      = action("answer", User, (*service.Requests).Answer)
	Send        = call("send", User, (*service.Sending).Send)
	Broadcast   = call("broadcast", User, (*service.Sending).Broadcast)
	SendShell   = call("send-shell", User, (*service.Sending).SendShell)
	SendAnyway  = action("send-anyway", User, (*service.Sending).SendAnyway)
	CancelSend  = action("cancel-send", User, (*service.Sending).Cancel)
	SendThere   = call("send-there", User, (*service.Sending).SendThere)
	SendHere    = call("send-here", User, (*service.Sending).SendHere)
	DismissHeld = action("dismiss-held", User, (*service.Sending).DismissHeld)
)

// What was said, in any conversation on the machine.
var (
	ReadHistory        = call("read-history", User, (*service.Conversations).Read)
	WatchHistory       = stream("watch-history", User, (*service.Conversations).Watch)
	FindInHistory      = stream("find-in-history", User, (*service.Conversations).Find)
	Search             = stream("search", User, (*service.Conversations).Search)
	ResumeConversation = call("resume-conversation", User, (*service.Conversations).Resume)
)

// Review comments.
var (
	Comments      = call("comments", User, (*service.Comments).List)
	AddComment    = call("add-comment", User, (*service.Comments).Add)
	EditComment   = action("edit-comment", User, (*service.Comments).Edit)
	RemoveComment = action("remove-comment", User, (*service.Comments).Remove)
	SendComments  = call("send-comments", User, (*service.Comments).Send)
)

// The editor and the file manager.
var (
	OpenInEditor  = action("open-in-editor", User, (*service.Editor).Open)
	OpenEditorAt  = action("open-editor-at", User, (*service.Editor).OpenAt)
	OpenFolder    = action("open-folder", User, (*service.Editor).OpenFolder)
	SessionFolder = call("session-folder", User, (*service.Checkouts).Top)
)

// The browser.
var (
	OpenPage    = action("open", Anyone, (*service.Browser).OpenPage)
	OpenLink    = action("open-link", User, (*service.Browser).OpenLink)
	OpenWebLink = action("open-web-link", User, (*service.Browser).OpenWebLink)
	OpenFile    = action("open-file", User, (*service.Browser).OpenFile)
	RaiseTab    = action("raise-tab", User, (*service.Browser).RaiseTab)
	PinTab      = action("pin-tab", User, (*service.Browser).PinTab)
	CloseTab    = action("close-tab", User, (*service.Browser).CloseTab)
	CloseTabs   = action("close-tabs", User, (*service.Browser).CloseTabs)
	SignIn      = action("sign-in", User, (*service.Browser).SignIn)
)

// Workspaces and worktrees.
var (
	Workspaces        = query("workspaces", User, (*service.Workspaces).List)
	FindWorkspace     = call("find-workspace", User, (*service.Workspaces).Find)
	AddWorkspace      = call("add-workspace", User, (*service.Workspaces).Add)
	EditWorkspace     = action("edit-workspace", User, (*service.Workspaces).Edit)
	CollapseWorkspace = action("collapse-workspace", User, (*service.Workspaces).Collapse)
	Dependents        = call("dependents", User, (*service.Workspaces).Dependents)
	RemoveWorkspace   = call("remove-workspace", User, (*service.Workspaces).Remove)
	Accounts          = query("accounts", User, (*service.Accounts).Known)
	Worktrees         = query("worktrees", User, (*service.Worktrees).List)
	InspectWorktree   = call("inspect-worktree", User, (*service.Worktrees).Inspect)
	RemoveWorktree    = action("remove-worktree", User, (*service.Worktrees).Remove)
	KeepWorktree      = action("keep-worktree", User, (*service.Worktrees).Keep)
)

// Other machines.
var (
	Machines      = query("machines", User, (*machine.Manager).List)
	AddMachine    = stream("add-machine", User, (*machine.Manager).Add)
	Reconnect     = action("reconnect", User, (*machine.Manager).Reconnect)
	RemoveMachine = action("remove-machine", User, (*machine.Manager).Remove)
	AskForSSH     = call("ask-for-ssh", User, (*machine.Manager).Ask)
	AnswerSSH     = action("answer-ssh", User, (*machine.Manager).Answer)
)

// What only a desktop on another machine needs.
var (
	Host        = query("host", User, (*service.Desktops).Host)
	Look        = stream("look", User, (*service.Desktops).Look)
	Pages       = stream("pages", User, (*service.Desktops).Pages)
	Visit       = action("visit", User, (*service.Terminals).Visit)
	Repos       = call("repos", User, (*service.Desktops).Repos)
	Screen      = call("screen", User, (*service.Desktops).Screen)
	Type        = action("type", User, (*service.Desktops).Type)
	DropFiles   = call("drop-files", User, (*service.Desktops).Drop)
	SaveFile    = call("save-file", User, (*service.Desktops).SaveFile)
	SendOnce    = call("send-once", User, (*service.Desktops).Send)
	SendOutcome = call("send-outcome", User, (*service.Desktops).Outcome)
	Locate      = call("locate", User, (*service.Editor).Locate)
)

// Saved prompts.
var (
	Prompts      = query("prompts", User, (*service.Prompts).List)
	FindPrompt   = call("find-prompt", User, (*service.Prompts).Find)
	SavePrompt   = call("save-prompt", User, (*service.Prompts).Save)
	PausePrompt  = action("pause-prompt", User, (*service.Prompts).Pause)
	RemovePrompt = action("remove-prompt", User, (*service.Prompts).Remove)
	StartPrompt  = call("start-prompt", User, (*service.Prompts).Start)
	RunNow       = call("run-now", User, (*service.Prompts).RunNow)
	LocalTime    = query("local-time", User, (*service.Prompts).LocalTime)
)

// Boards. Cards are files, which perch task reads and writes with no app.
var (
	ReadBoard         = call("read-board", User, (*service.Boards).Read)
	BoardLayout       = call("board-layout", User, (*service.Boards).Layout)
	WatchBoard        = stream("watch-board", User, (*service.Boards).Watch)
	SetBoardLocation  = call("place-board", User, (*service.Boards).SetLocation)
	ChangeBoardLayout = action("reshape-board", User, (*service.Boards).ChangeLayout)
	AddCard           = call("add-card", User, (*service.Boards).AddCard)
	EditCard          = call("edit-card", User, (*service.Boards).EditCard)
	RemoveCard        = action("remove-card", User, (*service.Boards).RemoveCard)
	StartCard         = call("start-card", User, (*service.Cards).Start)
)

// GitHub.
var (
	Pulls        = call("pulls", User, (*service.GitHub).Pulls)
	PullPage     = call("pull-page", User, (*service.GitHub).PullPage)
	ReadPull     = call("read-pull", User, (*service.GitHub).ReadPull)
	PullDiff     = call("diff-pull", User, (*service.GitHub).PullDiff)
	StartPull    = call("start-pull", User, (*service.GitHub).StartPull)
	MergePull    = call("merge-pull", User, (*service.GitHub).MergePull)
	PullFeedback = call("pull-feedback", User, (*service.GitHub).PullFeedback)
	FixPull      = call("fix-pull", User, (*service.GitHub).FixPull)
	Issues       = call("issues", User, (*service.GitHub).Issues)
	IssuePage    = call("issue-page", User, (*service.GitHub).IssuePage)
	IssueLabels  = call("issue-labels", User, (*service.GitHub).Labels)
	ReadIssue    = call("read-issue", User, (*service.GitHub).ReadIssue)
	FileIssue    = call("file-issue", User, (*service.GitHub).FileIssue)
	CloseIssue   = action("close-issue", User, (*service.GitHub).CloseIssue)
	ReopenIssue  = action("reopen-issue", User, (*service.GitHub).ReopenIssue)
	StartIssue   = call("start-issue", User, (*service.GitHub).StartIssue)
)
