package remote

import (
	"maps"
	"slices"
	"time"

	"perch/internal/base/latest"
	"perch/internal/base/qualified"
	"perch/internal/feature/board"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/status"
)

const (
	// maxSessions and maxProblems are for each machine.
	maxSessions = 1000
	maxProblems = 5
	// staleAfter is the age at which news that is found on reconnecting no longer gets a notification.
	staleAfter = time.Minute
)

// mergeState returns this machine's State with the others' in it. A snapshot that is not named here stays this machine's alone.
func (m *Machines) mergeState() *service.State {
	type state = *service.State
	all := *m.own.State
	addSessions := func(list []sessions.Session, v view, theirs []sessions.Session) []sessions.Session {
		return slices.Concat(list, v.shown(theirs))
	}
	all.Sessions = merged(m, func(s state) latest.Reader[[]sessions.Session] { return s.Sessions }, addSessions)
	all.Children = merged(m, func(s state) latest.Reader[[]sessions.Session] { return s.Children }, addSessions)
	all.Closed = merged(m, func(s state) latest.Reader[[]sessions.Session] { return s.Closed }, addList)
	all.Stats = merged(m, func(s state) latest.Reader[map[sessions.ID]service.Stats] { return s.Stats }, addMap)
	all.Notes = merged(m, func(s state) latest.Reader[map[sessions.ID][]service.Note] { return s.Notes }, addMap)
	all.Conflicts = merged(m, func(s state) latest.Reader[map[sessions.ID][]service.Conflict] { return s.Conflicts }, addMap)
	all.Worktrees = merged(m, func(s state) latest.Reader[[]worktree.Worktree] { return s.Worktrees }, addList)
	all.UnusedWorktrees = merged(m, func(s state) latest.Reader[[]service.WorktreeDetails] { return s.UnusedWorktrees }, addList)
	all.Prompts = merged(m, func(s state) latest.Reader[[]prompts.Prompt] { return s.Prompts }, addList)
	all.Workspaces = merged(m, func(s state) latest.Reader[[]workspace.Workspace] { return s.Workspaces },
		func(list []workspace.Workspace, v view, theirs []workspace.Workspace) []workspace.Workspace {
			return slices.Concat(list, v.named(theirs))
		})
	all.Membership = merged(m, func(s state) latest.Reader[workspace.Table] { return s.Membership },
		func(t workspace.Table, v view, theirs workspace.Table) workspace.Table {
			list := theirs.List()
			adopt(&list, v.name)
			return t.With(v.name, theirs, v.named(list))
		})
	all.BoardLocations = merged(m, func(s state) latest.Reader[board.Locations] { return s.BoardLocations },
		func(l board.Locations, v view, theirs board.Locations) board.Locations {
			return board.Locations{Of: addByID(l.Of, v, theirs.Of)}
		})
	all.CardLinks = merged(m, func(s state) latest.Reader[board.Links] { return s.CardLinks },
		func(l board.Links, v view, theirs board.Links) board.Links {
			return board.Links{Of: addByID(l.Of, v, theirs.Of)}
		})
	all.PullOwners = merged(m, func(s state) latest.Reader[pullowner.Snapshot] { return s.PullOwners },
		func(s pullowner.Snapshot, v view, theirs pullowner.Snapshot) pullowner.Snapshot {
			return pullowner.Snapshot{Pulls: addList(s.Pulls, v, theirs.Pulls), Held: addList(s.Held, v, theirs.Held)}
		})
	all.Schedules = merged(m, func(s state) latest.Reader[schedule.Snapshot] { return s.Schedules },
		func(s schedule.Snapshot, v view, theirs schedule.Snapshot) schedule.Snapshot {
			s.Records = addMap(s.Records, v, theirs.Records)
			return s
		})
	all.GitHubEdited = merged(m, func(s state) latest.Reader[time.Time] { return s.GitHubEdited },
		func(at time.Time, _ view, theirs time.Time) time.Time {
			return slices.MaxFunc([]time.Time{at, theirs}, time.Time.Compare)
		})
	all.Problems = m.withLinkProblems(merged(m, func(s state) latest.Reader[[]service.Problem] { return s.Problems }, addProblems))
	return &all
}

// merged returns a snapshot of this machine's, with that of each other machine added. add must not modify what it is given.
func merged[T any](m *Machines, field func(*service.State) latest.Reader[T], add func(all T, v view, theirs T) T) latest.Reader[T] {
	own := field(m.own.State)
	all := latest.Derive(func() []latest.Source {
		sources := []latest.Source{own, &m.views}
		for _, v := range m.views.Get() {
			sources = append(sources, field(v.state))
		}
		return sources
	}, func() T {
		all := own.Get()
		for _, v := range m.views.Get() {
			all = add(all, v, field(v.state).Get())
		}
		return all
	})
	m.merging = append(m.merging, all.Run)
	return all
}

func addList[T any](list []T, _ view, theirs []T) []T {
	return slices.Concat(list, theirs[:min(len(theirs), maxSessions)])
}

func addMap[K comparable, V any](all map[K]V, _ view, theirs map[K]V) map[K]V {
	both := make(map[K]V, len(all)+len(theirs))
	maps.Copy(both, theirs)
	maps.Copy(both, all)
	return both
}

// addByID is addMap for keys that are ids in plain strings.
func addByID[V any](all map[string]V, v view, theirs map[string]V) map[string]V {
	both := addMap(all, v, nil)
	for id, value := range theirs {
		both[qualified.Join(id, v.name)] = value
	}
	return both
}

// named gives workspaces their machine's name, which tells them from others wherever they are listed.
func (v view) named(list []workspace.Workspace) []workspace.Workspace {
	list = slices.DeleteFunc(addList(nil, v, list), func(w workspace.Workspace) bool { return w.ID == "" })
	for i, w := range list {
		list[i].Name = w.Name + "@" + v.name
	}
	return list
}

// shown returns a machine's sessions as they appear here.
func (v view) shown(theirs []sessions.Session) (list []sessions.Session) {
	listed := map[sessions.ID]bool{"": true}
	for _, s := range theirs[:min(len(theirs), maxSessions)] {
		if !listed[s.ID] {
			listed[s.ID], list = true, append(list, v.session(s))
		}
	}
	return list
}

func (v view) session(s sessions.Session) sessions.Session {
	was := s.Status
	if v.client == nil { // it asks nothing, and offers nothing to do
		return sessions.Session{ID: s.ID, Name: s.Name, Dir: s.Dir, Parent: s.Parent, Role: s.Role, Kind: s.Kind, Status: status.Snapshot{
			State: status.Unreachable, Since: v.since, Tail: was.Tail, Title: was.Title, Conversation: was.Conversation, Cwd: was.Cwd,
		}}
	}
	s.Connection = v.connection
	if was.AlertID > 0 && !was.State.Waiting() && v.since.Sub(was.Since) > staleAfter {
		s.Status.AlertID = 0
	}
	return s
}

func addProblems(list []service.Problem, v view, theirs []service.Problem) []service.Problem {
	if v.client == nil {
		return list
	}
	list = slices.Clone(list)
	for _, p := range theirs[:min(len(theirs), maxProblems)] {
		list = append(list, service.Problem{Cause: "on " + v.name + ": " + p.Cause, Fix: p.Fix})
	}
	return list
}

// withLinkProblems adds what only the user can mend. That a machine is merely out of reach shows on its tiles.
func (m *Machines) withLinkProblems(others latest.Reader[[]service.Problem]) latest.Reader[[]service.Problem] {
	statuses := m.own.Machines
	all := latest.Derive(func() []latest.Source { return []latest.Source{others, statuses} }, func() []service.Problem {
		list := slices.Clone(others.Get())
		for _, s := range statuses.Get() {
			if s.NeedsUser {
				list = append(list, service.Problem{Cause: s.Name + " is unreachable: " + s.Error, Fix: "To try again now, choose “Reconnect " + s.Name + "” in the palette."})
			} else if s.Warning != "" {
				list = append(list, service.Problem{Cause: "on " + s.Name + ": " + s.Warning, Fix: "What is new since then may be refused there."})
			}
		}
		return list
	})
	m.merging = append(m.merging, all.Run)
	return all
}
