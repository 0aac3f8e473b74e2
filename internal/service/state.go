package service

import (
	"cmp"
	"slices"
	"time"

	"perch/internal/base/latest"
	"perch/internal/feature/board"
	"perch/internal/feature/browser"
	"perch/internal/feature/github"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/machine"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/feature/update"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/sessions"
	"perch/sessions/planlimit"
	"perch/sessions/status"
)

// State is all that can be watched of one machine. Neither its readers nor its methods do I/O,
// so they are fit for the UI thread.
type State struct {
	// Sessions are in the user's order, and the Closed newest first.
	Sessions, Closed latest.Reader[[]sessions.Session]
	// Children are the sessions' shells and commands, oldest first. They have no tiles, and are not among the Sessions.
	Children latest.Reader[[]sessions.Session]
	// Outside are the sessions in other terminals, oldest first. There are none while the settings hide them.
	Outside latest.Reader[[]OutsideSession]
	// Receipt is how the restore at this launch has gone.
	Receipt latest.Reader[sessions.Receipt]
	Stats   latest.Reader[map[sessions.ID]Stats]
	Notes   latest.Reader[map[sessions.ID][]Note]
	// Conflicts has the trial merges that fail, for each session that has any.
	Conflicts latest.Reader[map[sessions.ID][]Conflict]
	// Focused is the session whose terminal has the keyboard, if any.
	Focused latest.Reader[sessions.ID]
	// Tabs has, by session id, first the pins and then the other tabs in the order of their window.
	Tabs latest.Reader[map[string][]browser.Tab]

	// Workspaces are in the order they were added.
	Workspaces latest.Reader[[]workspace.Workspace]
	// Membership has a new session before Sessions does.
	Membership latest.Reader[workspace.Table]
	// Worktrees are those that Perch made.
	Worktrees latest.Reader[[]worktree.Worktree]
	// UnusedWorktrees are those whose sessions are all closed, less those that the user chose to keep.
	UnusedWorktrees latest.Reader[[]WorktreeDetails]

	BoardLocations latest.Reader[board.Locations]
	// CardLinks says which card each session was started from.
	CardLinks latest.Reader[board.Links]
	// PullOwners has the sessions' pull requests, and the prompts that were held on their way to the wrong session.
	PullOwners latest.Reader[pullowner.Snapshot]
	// GitHubEdited is when something on GitHub was last changed from this machine.
	GitHubEdited latest.Reader[time.Time]

	// Machines are the others that this one reaches.
	Machines latest.Reader[[]machine.Status]

	// Prompts are in the order they were added.
	Prompts latest.Reader[[]prompts.Prompt]
	// Schedules has each prompt's next run and history, under schedule.Job of its id.
	Schedules latest.Reader[schedule.Snapshot]
	// PlanLimits may have windows that have reset since.
	PlanLimits latest.Reader[planlimit.Windows]

	Problems latest.Reader[[]Problem]
	// Update is whether there is a newer release, and how far installing it has got.
	Update latest.Reader[update.State]
}

// Session returns the open session or child with an id.
func (s *State) Session(id sessions.ID) (sessions.Session, error) {
	return sessions.Find(s.withChildren(), string(id))
}

func (s *State) withChildren() []sessions.Session {
	return slices.Concat(s.Sessions.Get(), s.Children.Get())
}

// Owner returns the open session with an id, or the parent of the child with that id.
func (s *State) Owner(id sessions.ID) (sessions.Session, error) {
	session, err := s.Session(id)
	if session.Parent == "" {
		return session, err
	}
	return s.Session(session.Parent)
}

// Child returns a session's first child in a role. Its process may have ended.
func (s *State) Child(parent sessions.ID, role sessions.Role) (child sessions.Session, found bool) {
	return sessions.ByRole(s.Children.Get(), parent, role)
}

// Workspace returns the workspace that an id, a name or a folder stands for.
func (s *State) Workspace(ref string) (workspace.Workspace, error) {
	w, err := workspace.Find(s.Workspaces.Get(), ref)
	if err != nil {
		return w, cmp.Or(s.Membership.Get().Err(), err)
	}
	return w, nil
}

// PullsNamed returns the open sessions' pull requests that text names, by address or number.
func (s *State) PullsNamed(text string) []pullowner.Pull {
	return slices.DeleteFunc(s.PullOwners.Get().Find(text), func(p pullowner.Pull) bool { return !s.isOpen(p.Session) })
}

func (s *State) isOpen(id string) bool {
	_, listed := sessions.ByID(s.Sessions.Get(), sessions.ID(id))
	return listed
}

// CardWork is what has been done about a card.
type CardWork struct {
	// Session is the open one that was started from it, and is zero if there is none. Its process may have ended.
	Session sessions.Session
	// Pulls are those that its sessions made, closed sessions included.
	Pulls []pullowner.Pull
}

// CardWork returns the work on a workspace's cards. It changes with Sessions, CardLinks and PullOwners.
func (s *State) CardWork(id workspace.ID) map[board.ID]CardWork {
	work, links, owners := map[board.ID]CardWork{}, s.CardLinks.Get().Of, s.PullOwners.Get()
	open := s.Sessions.Get()
	for i, session := range slices.Concat(open, s.Closed.Get()) {
		link := links[string(session.ID)]
		if link.Workspace != string(id) {
			continue
		}
		w := work[link.Card]
		if i < len(open) && (w.Session.ID == "" || w.Session.Status.Ended) {
			w.Session = session
		}
		w.Pulls = append(w.Pulls, owners.Of(string(session.ID))...)
		work[link.Card] = w
	}
	return work
}

// IssueSession returns the open session in the worktree that was made for an issue.
func (s *State) IssueSession(issue github.Issue) (sessions.Session, bool) {
	return s.sessionInWorktreeFor(issue.ID())
}

// PullSession returns the open session that made a pull request, else the one in the
// worktree that was made for it, else one of the workspace's that is on its branch.
func (s *State) PullSession(id workspace.ID, p github.Pull) (sessions.Session, bool) {
	for _, made := range s.PullOwners.Get().Pulls {
		if made.Ref != (pullowner.Ref{Repo: p.Repo, Number: p.Number}) {
			continue
		}
		if owner, ok := s.firstAgent(func(session sessions.Session) bool { return string(session.ID) == made.Session }); ok {
			return owner, true
		}
	}
	if session, ok := s.sessionInWorktreeFor(p.ID()); ok {
		return session, true
	}
	return s.sessionOnBranch(id, p)
}

func (s *State) sessionOnBranch(id workspace.ID, p github.Pull) (sessions.Session, bool) {
	members, stats := s.Membership.Get(), s.Stats.Get()
	return s.firstAgent(func(session sessions.Session) bool {
		w, _ := members.Of(string(session.ID))
		return !p.Fork && w.ID == id && stats[session.ID].Branch == p.Branch
	})
}

func (s *State) sessionInWorktreeFor(purpose string) (sessions.Session, bool) {
	for _, w := range s.Worktrees.Get() {
		if w.For != purpose {
			continue
		}
		// A session that was started in a worktree has its real path.
		if session, ok := s.firstAgent(func(session sessions.Session) bool { return w.Contains(session.Dir) }); ok {
			return session, true
		}
	}
	return sessions.Session{}, false
}

// firstAgent returns a session that takes prompts, and prefers one that has not stopped.
func (s *State) firstAgent(matches func(sessions.Session) bool) (sessions.Session, bool) {
	list := slices.DeleteFunc(slices.Clone(s.Sessions.Get()), func(session sessions.Session) bool { return !session.Can().Prompt || !matches(session) })
	if len(list) == 0 {
		return sessions.Session{}, false
	}
	return list[max(0, slices.IndexFunc(list, alive))], true
}

func alive(s sessions.Session) bool { return !s.Status.Ended || s.Status.State == status.Asleep }
