package service

import (
	"context"

	"perch/internal/feature/browser"
	"perch/internal/feature/github/pullowner"
	"perch/sessions"
	"perch/sessions/pty"
)

// Listed is a session with all that is known of it.
type Listed struct {
	sessions.Session
	Stats Stats `json:"Facts"`
	// Workspace is the name of the one that it is in, and Account who it was started as.
	Workspace, Account string
	Conflicts          []Conflict
	Notes              []Note
	Tabs               []browser.Tab
	Pulls              []pullowner.Pull
	Held               *pullowner.HeldPrompt
	NextStep           Step
	// Memory is the resident bytes of its own processes.
	Memory uint64
}

// List returns the open sessions, each followed by its children.
func (svc *Sessions) List(ctx context.Context) ([]Listed, error) {
	all, children := svc.state.Sessions.Get(), svc.state.Children.Get()
	stats, owners, tabs := svc.state.Stats.Get(), svc.state.PullOwners.Get(), svc.state.Tabs.Get()
	members, notes := svc.state.Membership.Get(), svc.notes.on(all) // State's may not have caught up
	processes := pty.ReadTable()
	var list []Listed
	for _, s := range all {
		id := string(s.ID)
		w, _ := members.Of(id)
		listed := Listed{
			Session: s, Stats: stats[s.ID], Tabs: tabs[id], Notes: notes[s.ID], Pulls: owners.Of(id),
			Workspace: w.Name, Account: members.LastLaunch(id).Account.String(), NextStep: svc.state.Progress(s.ID).Next,
			Memory: processes.Memory(s.Keeper),
		}
		listed.Stats.Check.State, listed.Conflicts = svc.checks.confirmed(ctx, s.ID), svc.state.Conflicts.Get()[s.ID]
		if held, ok := owners.HeldIn(id); ok {
			listed.Held = &held
		}
		list = append(list, listed)
		for _, child := range sessions.ChildrenOf(children, s.ID) {
			list = append(list, Listed{
				Session: child, Stats: Stats{Ports: child.Ports}, Workspace: listed.Workspace, Account: listed.Account, Memory: processes.Memory(child.Keeper),
			})
		}
	}
	return list, nil
}

// Memory returns the resident bytes of a session's processes and its children's.
func (svc *Sessions) Memory(_ context.Context, id sessions.ID) (bytes uint64, _ error) {
	processes := pty.ReadTable()
	for _, s := range svc.state.withChildren() {
		if s.Owner() == id {
			bytes += processes.Memory(s.Keeper)
		}
	}
	return bytes, nil
}
