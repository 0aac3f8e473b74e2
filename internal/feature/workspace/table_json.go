package workspace

import (
	"encoding/json"
	"maps"
	"slices"

	"perch/internal/base/qualified"
)

// tableJSON is as much of a Table as says which workspace a session is in.
type tableJSON struct {
	List    []Workspace       `json:"list"`
	Members map[string]member `json:"members"`
}

// MarshalJSON settles each session's workspace, as its reader may write paths another way.
// It leaves out the read errors, which only the machine that has the files acts on.
func (t Table) MarshalJSON() ([]byte, error) {
	settled := make(map[string]member, len(t.members))
	for session, m := range t.members {
		w, _ := t.of(m)
		settled[session] = member{Chosen: w.ID, Launch: m.Launch}
	}
	return json.Marshal(tableJSON{t.list, settled})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (t *Table) UnmarshalJSON(data []byte) error {
	var read tableJSON
	err := json.Unmarshal(data, &read)
	*t = Table{list: read.List, members: read.Members}
	return err
}

// List returns the workspaces.
func (t Table) List() []Workspace { return t.list }

// With returns t with the sessions of another machine's table, in that machine's workspaces as they are listed here.
func (t Table) With(machine string, theirs Table, listed []Workspace) Table {
	members := make(map[string]member, len(t.members)+len(theirs.members))
	maps.Copy(members, t.members)
	for session, m := range theirs.members {
		members[qualified.Join(session, machine)] = member{Chosen: qualified.Join(m.Chosen, machine), Launch: Launch{Account: m.Launch.Account}}
	}
	t.list, t.members = slices.Concat(t.list, listed), members
	return t
}
