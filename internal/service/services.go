// Package service is where features meet sessions and each other. It has a type for each area,
// with the dependencies and the background work of that area.
//
// A method may do I/O unless it says otherwise. Those that package api declares take a context
// and at most one request. All are safe for concurrent use.
package service

import (
	"context"
	"crypto/rand"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"perch/internal/base/procid"
	"perch/internal/feature/autostart"
	"perch/internal/feature/board"
	"perch/internal/feature/comments"
	"perch/internal/feature/evidence"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/machine"
	"perch/internal/feature/placement"
	"perch/internal/feature/ports"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/feature/settings"
	"perch/internal/feature/update"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/tool/gh"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/launch"
	"perch/sessions/search"
)

// Config is what the services need from the process that they run in.
type Config struct {
	Home    persist.Home
	Log     *slog.Logger
	Version string
	// Executable is the perch binary that runs keepers, and Launcher a path to it that outlasts updates.
	Executable, Launcher string
	// Headless says that this process has no windows.
	Headless bool
	// Stop ends the app.
	Stop func()

	Settings   *settings.Store
	Placements *placement.Store
	Autostart  autostart.Entry
	Updater    *update.Updater
	// Upgrade ends the app but not its sessions, and starts the release in its place.
	Upgrade func(*update.Staged) error

	// LoginEnv is the environment of what the app runs for itself, such as git and gh.
	// It may wait for the login shell, and is usable despite a warning.
	LoginEnv func() (env launch.Env, warning error)
	// SessionEnv is what a session in dir starts with. See [sessions.Config].
	SessionEnv func(ctx context.Context, dir string, caller launch.Env) (env launch.Env, warning error)
	// OpenOutside opens a link in the user's own browser, or a file in the system's choice of program.
	OpenOutside func(target string) error
}

// Services is all of them, and the State that they publish.
type Services struct {
	State *State

	App        *App
	Machines   *machine.Manager
	Desktops   *Desktops
	Problems   *Problems
	Updates    *Updates
	Accounts   *Accounts
	Folders    *Folders
	Sessions   *Sessions
	Children   *Children
	Terminals  *Terminals
	Hotkeys    *Hotkeys
	Requests   *Requests
	Sending    *Sending
	Notes      *Notes
	Checkouts  *Checkouts
	Finishing  *Finishing
	Checks     *Checks
	Editor     *Editor
	Comments   *Comments
	Workspaces *Workspaces
	Worktrees  *Worktrees
	Boards     *Boards
	Cards      *Cards
	GitHub     *GitHub
	PullOwners *PullOwners
	Prompts    *Prompts
	Browser    *Browser
	PlanLimits *PlanLimits
	Outside    *Outside

	Conversations *Conversations

	config    Config
	manager   *sessions.Manager
	stats     *statsReader
	journals  *journalReader
	turns     *turnLog
	conflicts *conflictFinder
}

// New wires the services of a home together. It reads nothing and starts nothing.
func New(c Config) *Services {
	env := func() launch.Env { env, _ := c.LoginEnv(); return env } // the warning is among the Problems
	state, problems := &State{}, &Problems{}
	workspaces, boards, owners := workspace.NewStore(c.Home), board.NewStore(c.Home), pullowner.NewStore(c.Home)
	s := &Services{State: state, Problems: problems, config: c}

	s.Accounts = &Accounts{state: state, workspaces: workspaces, env: env, files: gh.Files(filepath.Join(c.Home.State, "gh")), log: c.Log}
	s.Boards = &Boards{state: state, store: boards, problems: problems}
	manager := sessions.NewManager(sessions.Config{
		Home: c.Home, Executable: c.Executable, Launcher: c.Launcher, Version: c.Version, Environment: c.SessionEnv, Log: c.Log,
		Admit: s.Accounts.checkIdentity, Allowed: board.SafeCommands(), Writable: s.Boards.writableFolders,
		Prepare: func(session sessions.Session, env launch.Env) launch.Env {
			return s.Accounts.prepare(session, s.Worktrees.withCheckout(withBrowser(env, c.Launcher), session.Dir))
		},
		Scrollback: func() int { return c.Settings.Current().Get().Terminal.Scrollback },
		SleepAfter: func() time.Duration { return c.Settings.Current().Get().SleepAfter.Duration() },
	})
	s.manager = manager

	s.App = &App{state: state, config: c, manager: manager, problems: problems}
	s.Updates = &Updates{updater: c.Updater, upgrade: c.Upgrade, settings: c.Settings.Current(), log: c.Log}
	s.Folders = &Folders{state: state, env: env}
	s.Notes = &Notes{state: state}
	s.Requests = &Requests{state: state, manager: manager}
	s.Worktrees = &Worktrees{
		state: state, store: worktree.NewStore(c.Home), manager: manager, workspaces: workspaces, accounts: s.Accounts, notes: s.Notes, problems: problems,
		ports: ports.NewStore(c.Home), log: c.Log, sessionEnv: c.SessionEnv,
	}
	records := evidence.NewStore(c.Home)
	snapshots := &snapshotter{state: state, dir: filepath.Join(c.Home.State, "snapshots"), accounts: s.Accounts, records: records.Records(), log: c.Log}
	s.conflicts = &conflictFinder{state: state, snapshots: snapshots}
	s.Notes.untried = &s.conflicts.failures
	s.turns = &turnLog{state: state, store: records, snapshots: snapshots, manager: manager, problems: problems}
	s.Checkouts = &Checkouts{turns: s.turns, state: state, accounts: s.Accounts, worktrees: s.Worktrees}
	s.Editor = &Editor{checkouts: s.Checkouts, settings: c.Settings.Current(), env: env, openOutside: c.OpenOutside}
	s.Sessions = &Sessions{state: state, manager: manager, home: c.Home, env: env, settings: c.Settings, workspaces: workspaces, worktrees: s.Worktrees, notes: s.Notes, problems: problems}
	s.Sessions.preparer = &preparer{state: state, manager: manager, worktrees: s.Worktrees, notes: s.Notes}
	s.Children = &Children{state: state, manager: manager, worktrees: s.Worktrees}
	s.Terminals = &Terminals{state: state, manager: manager, sessions: s.Sessions, headless: c.Headless, raises: make(chan sessions.ID, 16)}
	s.Hotkeys = newHotkeys(s.Terminals)
	s.Browser = newBrowser(c, env, state, manager, s.Terminals, problems)
	s.Conversations = &Conversations{
		state: state, manager: manager, sessions: s.Sessions, terminals: s.Terminals, problems: problems, env: env,
		index: search.NewIndex(filepath.Join(c.Home.State, "search")),
	}
	s.Terminals.browser, s.Browser.editor = s.Browser.browser, s.Editor
	s.Workspaces = &Workspaces{state: state, store: workspaces, manager: manager, sessions: s.Sessions, worktrees: s.Worktrees, accounts: s.Accounts, problems: problems}
	s.Cards = &Cards{state: state, store: boards, manager: manager, boards: s.Boards, sessions: s.Sessions, terminals: s.Terminals}
	s.Sending = &Sending{state: state, manager: manager, sessions: s.Sessions, owners: owners, settings: c.Settings.Current(), accounts: s.Accounts}
	s.GitHub = &GitHub{state: state, sending: s.Sending, accounts: s.Accounts, sessions: s.Sessions, terminals: s.Terminals}
	s.PullOwners = &PullOwners{state: state, store: owners, manager: manager, github: s.GitHub, browser: s.Browser.browser, problems: problems}
	s.Comments = &Comments{store: comments.NewStore(c.Home, knownTo(manager)), checkouts: s.Checkouts, github: s.GitHub, sending: s.Sending}
	s.Prompts = &Prompts{
		state: state, store: prompts.NewStore(c.Home), scheduler: schedule.New(c.Home, schedule.SystemClock()),
		manager: manager, sessions: s.Sessions, workspaces: workspaces, worktrees: s.Worktrees, problems: problems,
	}
	s.PlanLimits = newPlanLimits(c, state, s.Prompts)
	s.Outside = &Outside{state: state, config: c, env: env, sessions: s.Sessions, adopting: map[procid.ID]context.CancelCauseFunc{}}
	s.Checks = &Checks{state: state, store: records, snapshots: snapshots, manager: manager, children: s.Children, worktrees: s.Worktrees, sending: s.Sending}
	s.stats = newStatsReader(c, env, state, manager, problems)
	s.Machines = newMachines(c, env)
	s.Desktops = &Desktops{app: s.App, sessions: s.Sessions, terminals: s.Terminals, sending: s.Sending, env: env, instance: rand.Text()}
	s.GitHub.owners, s.GitHub.comments, s.Browser.desktops = s.PullOwners, s.Comments.store, s.Desktops
	s.Checkouts.monitor, snapshots.monitor = s.stats.monitor, s.stats.monitor
	s.Finishing = &Finishing{
		state: state, accounts: s.Accounts, sessions: s.Sessions, sending: s.Sending, worktrees: s.Worktrees,
		github: s.GitHub, owners: s.PullOwners, monitor: s.stats.monitor,
	}
	s.Sessions.checks, s.stats.checks = s.Checks, &s.Checks.bySession
	s.journals = &journalReader{state: state, manager: manager, owners: s.PullOwners, notes: s.Notes, log: c.Log}

	*state = State{
		Sessions: manager.List(), Children: manager.Children(), Closed: manager.Closed(), Receipt: manager.Receipt(),
		Stats: &s.stats.bySession, Notes: &s.Notes.bySession, Focused: &s.Terminals.focused, Tabs: s.Browser.browser.Tabs(),
		Workspaces: workspaces.List(), Membership: workspaces.Table(), Worktrees: s.Worktrees.store.List(), UnusedWorktrees: &s.Worktrees.unused,
		BoardLocations: boards.Locations(), CardLinks: boards.Links(), PullOwners: owners.Snapshot(), GitHubEdited: &s.GitHub.edited,
		Machines: s.Machines.Statuses(), Prompts: s.Prompts.store.List(), Schedules: s.Prompts.scheduler.Snapshot(),
		PlanLimits: &s.PlanLimits.windows, Outside: &s.Outside.list,
		Conflicts: &s.conflicts.bySession, Problems: &problems.list, Update: c.Updater.State(),
	}
	return s
}

// Start reads what is stored, and starts in group the work that lasts until ctx ends. It launches no session.
func (s *Services) Start(ctx context.Context, group *sync.WaitGroup) {
	// Each needs what those before it have loaded.
	for _, start := range []func(context.Context, *sync.WaitGroup){
		s.Sessions.start, s.Workspaces.start, s.Worktrees.start, s.Sessions.preparer.start, s.Notes.start, s.Prompts.start, s.Boards.start, s.Cards.start,
		s.Browser.start, s.PullOwners.start, s.journals.start, s.stats.start, s.App.start,
		s.PlanLimits.start, s.Outside.start,
		s.turns.start, s.turns.snapshots.start, s.Checks.start, s.Conversations.start, s.conflicts.start,
	} {
		start(ctx, group)
	}
	s.Problems.followStored(ctx, group, s.Machines.File(), "other machines are not reached")
	s.manager.SetResponder(s.answerKeeper)
	group.Go(func() {
		err := persist.Watch(ctx, s.config.Settings.File(), s.Workspaces.store.ListFile(), s.Prompts.store.File(), s.Boards.store.Files()[0])
		if err != nil {
			s.config.Log.Warn("edits to files are not noticed at once", "error", err)
		}
	})
}

// Restore brings back the saved sessions and then runs the schedules, in group. It comes after Start.
func (s *Services) Restore(ctx context.Context, group *sync.WaitGroup) {
	group.Go(func() {
		// An app that is ending may still launch a session, which needs its account.
		forget := s.Accounts.readTokensAhead(context.WithoutCancel(ctx))
		s.manager.Restore(ctx)
		forget()
		s.Prompts.scheduler.Serve(ctx)
	})
	group.Go(func() { s.Sessions.preparer.resume(ctx) })
	group.Go(func() { s.manager.Maintain(ctx) })
	group.Go(func() { s.Updates.checkRegularly(ctx) })
}

// Knows reports whether what is kept for a session is still needed.
func (s *Services) Knows(session string) bool { return knownTo(s.manager)(session) }

// Detach stops following the sessions, which keep running.
func (s *Services) Detach() { s.manager.Detach() }

// answerKeeper hands each of a keeper's questions to the service that decides it.
func (s *Services) answerKeeper(ctx context.Context, id sessions.ID, q agent.Question) string {
	switch q.About {
	case agent.AboutPrompt:
		return s.Sending.checkTyped(ctx, id, q.Text)
	case agent.AboutTurn:
		s.turns.begin(context.WithoutCancel(ctx), id)
	case agent.AboutStart:
		return s.Boards.introduction(id)
	case agent.AboutStop:
		return s.Cards.reminder(ctx, id)
	}
	return ""
}

// knownTo is the one rule by which anything that is kept for a session is pruned. Another machine may only be out of reach.
func knownTo(manager *sessions.Manager) func(session string) bool {
	return func(session string) bool { return isRemote(session) || manager.Knows(sessions.ID(session)) }
}
