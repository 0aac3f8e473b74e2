package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions"
)

// lastSeen keeps a machine's tiles in their places when the app starts without it. It is only a copy, and may be lost.
type lastSeen struct {
	At         time.Time             `json:"at"`
	Sessions   []sessions.Session    `json:"sessions"`
	Children   []sessions.Session    `json:"children"`
	Workspaces []workspace.Workspace `json:"workspaces"`
	Membership workspace.Table       `json:"membership"`
}

func (m *Machines) lastSeenPath(name string) string {
	return filepath.Join(m.home.State, "machines", name+".json")
}

func (m *Machines) readLastSeen(name string) (*service.State, time.Time) {
	var seen lastSeen
	if data, err := os.ReadFile(m.lastSeenPath(name)); err != nil || json.Unmarshal(data, &seen) != nil {
		seen = lastSeen{}
	}
	state := api.Unconnected().State
	state.Sessions, state.Children = latest.Of(seen.Sessions), latest.Of(seen.Children)
	state.Workspaces, state.Membership = latest.Of(seen.Workspaces), latest.Of(seen.Membership)
	return state, seen.At
}

func (m *Machines) writeLastSeen(name string, state *service.State) {
	lost := view{since: time.Now()}
	data, err := json.Marshal(lastSeen{
		At: lost.since, Sessions: lost.shown(state.Sessions.Get()), Children: lost.shown(state.Children.Get()),
		Workspaces: state.Workspaces.Get(), Membership: state.Membership.Get(),
	})
	path := m.lastSeenPath(name)
	if err == nil {
		err = cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), persist.WriteFile(path, data))
	}
	if err != nil {
		m.log.Warn("a machine's sessions were not noted", "machine", name, "error", err)
	}
}

// keepLastSeen writes whenever sessions come or go, until ctx ends.
func (m *Machines) keepLastSeen(ctx context.Context, name string, state *service.State) {
	var written []sessions.Session
	for list := range state.Sessions.Watch(ctx) {
		if !slices.EqualFunc(list, written, func(a, b sessions.Session) bool { return a.ID == b.ID }) {
			m.writeLastSeen(name, state)
			written = list
		}
	}
}

func (m *Machines) removeLastSeen(name string) {
	_ = os.Remove(m.lastSeenPath(name)) // if it stays, nothing reads it
}
