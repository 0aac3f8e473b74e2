package service

import (
	"context"

	"perch/internal/feature/workspace"
)

// Dependent is something that the removal of a workspace would affect.
type Dependent struct {
	// Kind is a noun, such as "session" or "saved prompt".
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Effect ends a sentence that begins with the kind and the name, such as "stays on disk".
	Effect string `json:"effect"`
}

// Dependents returns what to name before a workspace is removed.
func (svc *Workspaces) Dependents(_ context.Context, id workspace.ID) ([]Dependent, error) {
	var list []Dependent
	table := svc.state.Membership.Get()
	for _, s := range svc.state.Sessions.Get() {
		if w, _ := table.Of(string(s.ID)); w.ID == id {
			effect := "stays open"
			if !w.Account.IsZero() {
				effect += ", but no longer acts as " + w.Account.String() + " once it restarts"
			}
			list = append(list, Dependent{Kind: "session", Name: s.Name, Effect: effect})
		}
	}
	for _, tree := range svc.state.Worktrees.Get() {
		if w, _ := svc.store.At(tree.Dir); w.ID == id {
			list = append(list, Dependent{Kind: "worktree", Name: tree.Dir, Effect: "stays on disk"})
		}
	}
	for _, p := range svc.state.Prompts.Get() {
		if p.Workspace == string(id) {
			list = append(list, Dependent{Kind: "saved prompt", Name: p.Name, Effect: "cannot run until it is given another workspace"})
		}
	}
	// A board in the usual folder comes back with its workspace.
	if folder := svc.state.BoardLocations.Get().Of[string(id)].Folder; folder != "" {
		list = append(list, Dependent{Kind: "board folder", Name: folder, Effect: "keeps its cards, but has to be chosen again if the workspace is added back"})
	}
	return list, nil
}
