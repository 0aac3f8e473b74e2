package service

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"perch/internal/base/confine"
	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/launch"
)

// Folders looks at the machine's folders, for the user to choose among them.
type Folders struct {
	state *State
	env   func() launch.Env
}

// FolderQuery asks what is in one folder, and which other paths are folders.
type FolderQuery struct {
	Parent string   `json:"parent"`
	Check  []string `json:"check"`
}

// FolderListing is the reply to a FolderQuery.
type FolderListing struct {
	// Children are the names of the folders in the parent.
	Children []string `json:"children"`
	// Denied says that the user may not read the parent.
	Denied bool `json:"denied"`
	// Folders are the paths to check that are folders.
	Folders []string `json:"folders"`
}

// List answers a query. A parent that does not exist has no children.
func (*Folders) List(_ context.Context, q FolderQuery) (FolderListing, error) {
	listing := FolderListing{Folders: slices.DeleteFunc(slices.Clone(q.Check), func(path string) bool { return !isFolder(path) })}
	if err := confine.Check(q.Parent); err != nil {
		return listing, err
	}
	entries, err := os.ReadDir(q.Parent)
	listing.Denied = errors.Is(err, fs.ErrPermission)
	for _, entry := range entries {
		if entry.IsDir() || !entry.Type().IsRegular() && isFolder(filepath.Join(q.Parent, entry.Name())) {
			listing.Children = append(listing.Children, entry.Name())
		}
	}
	return listing, nil
}

func isFolder(path string) bool {
	return confine.Check(path) == nil && persist.CheckFolder(path) == nil
}

// PastConversations returns the newest of a folder's conversations that no session has open, newest first.
func (f *Folders) PastConversations(_ context.Context, dir string) ([]agent.Conversation, error) {
	var open []string
	for _, s := range f.state.Sessions.Get() {
		open = append(open, s.Status.Conversation)
	}
	var all []agent.Conversation
	for _, a := range agents.Choices() {
		past, err := a.Past(f.env(), dir, open)
		if err != nil {
			return nil, err
		}
		for _, c := range past {
			c.Kind = a.Kind()
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, func(a, b agent.Conversation) int { return b.At.Compare(a.At) })
	return all, nil
}
