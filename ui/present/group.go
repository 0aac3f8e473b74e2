package present

import (
	"slices"

	"perch/internal/feature/workspace"
	"perch/sessions"
)

// Workspaces is what sessions are grouped by.
type Workspaces struct {
	List []workspace.Workspace
	// Of returns a session's workspace, as a workspace.Table does.
	Of func(session string) (workspace.Workspace, bool)
}

// Heading is what stands over a group of tiles.
type Heading struct {
	Account   string
	Collapsed bool
	Counts    Counts
}

// HeadingID is the ID of the row that heads a group. No session has it.
func HeadingID(group workspace.ID) sessions.ID { return sessions.ID("heading " + group) }

// Group puts the rows under a heading for each workspace, and those outside any last. Without workspaces it changes nothing.
func (ws Workspaces) Group(rows []Row, home string) []Row {
	if len(ws.List) == 0 {
		return rows
	}
	members := make([][]Row, len(ws.List)+1)
	for _, row := range rows {
		i := ws.groupOf(row.ID)
		members[i] = append(members[i], row)
	}
	grouped := make([]Row, 0, len(rows)+len(members))
	for i, w := range ws.List {
		grouped = appendGroup(grouped, w, members[i], home)
	}
	if outside := members[len(ws.List)]; len(outside) > 0 {
		grouped = appendGroup(grouped, workspace.Workspace{Name: "Other folders"}, outside, home)
	}
	return grouped
}

// groupOf returns the index of a session's workspace, or one past the last.
func (ws Workspaces) groupOf(id sessions.ID) int {
	own, _ := ws.Of(string(id))
	if i := slices.IndexFunc(ws.List, func(w workspace.Workspace) bool { return w.ID == own.ID }); i >= 0 {
		return i
	}
	return len(ws.List)
}

// Sorted returns the sessions in the order that Group shows them.
func (ws Workspaces) Sorted(list []sessions.Session) []sessions.Session {
	return slices.SortedStableFunc(slices.Values(list), func(a, b sessions.Session) int { return ws.groupOf(a.ID) - ws.groupOf(b.ID) })
}

func appendGroup(rows []Row, w workspace.Workspace, members []Row, home string) []Row {
	heading := &Heading{Collapsed: w.Collapsed}
	if !w.Account.IsZero() {
		heading.Account = w.Account.String()
	}
	rows = append(rows, Row{ID: HeadingID(w.ID), Name: w.Name, Folder: Folder(w.Dir, home), Group: w.ID, Heading: heading})
	for _, row := range members {
		heading.Counts[row.Tone]++
		row.Group, row.Collapsed = w.ID, w.Collapsed && row.Tone != Waiting && !row.HeldPrompt.Exists()
		rows = append(rows, row)
	}
	return rows
}

// WithoutCollapsed leaves out the rows that collapsed groups hide. It modifies rows.
func WithoutCollapsed(rows []Row) []Row {
	return slices.DeleteFunc(rows, func(r Row) bool { return r.Collapsed })
}

// KeepPositions returns the new rows in the positions of the old ones, so that none moves: a
// closed session leaves a Gone row. A new row joins the end of its group, or waits if
// that would move one of the first fixed rows. Only a group that the user has
// collapsed or expanded is laid out afresh.
func KeepPositions(shown, fresh []Row, fixed int) []Row {
	held := make([]Row, 0, len(fresh))
	var toggled []workspace.ID
	for _, old := range shown {
		row := Row{ID: old.ID, Name: old.Name, Tone: Dim, State: "closed", Time: "closed", Gone: true}
		if i := Index(fresh, old.ID); i >= 0 {
			row = fresh[i]
		} else if old.Heading != nil {
			row.Heading = &Heading{Collapsed: old.Heading.Collapsed}
		}
		if old.Heading != nil && old.Heading.Collapsed != row.Heading.Collapsed {
			toggled = append(toggled, old.Group)
		} else if old.Heading == nil && slices.Contains(toggled, old.Group) {
			continue
		}
		row.Group = old.Group
		held = append(held, row)
	}
	for _, row := range fresh {
		if row.Collapsed || Index(held, row.ID) >= 0 {
			continue
		}
		if at, ok := groupEnd(held, row); ok && (at >= fixed || at == len(held) || slices.Contains(toggled, row.Group)) {
			held = slices.Insert(held, at, row)
		}
	}
	return held
}

// groupEnd is where a new row belongs. There is no place for a tile whose heading is not there,
// nor for a heading whose tiles are there without it.
func groupEnd(rows []Row, row Row) (at int, ok bool) {
	for i, other := range slices.Backward(rows) {
		if other.Group == row.Group {
			return i + 1, row.Heading == nil
		}
	}
	if outside := Index(rows, HeadingID(OutsideGroup)); outside >= 0 { // they stay last
		rows = rows[:outside]
	}
	return len(rows), row.Heading != nil || len(rows) == 0 && row.Outside == nil
}

// Rank is the index among list that puts a session where its row now is within its group, or -1.
func Rank(rows []Row, list []sessions.Session, id sessions.ID) int {
	at := Index(rows, id)
	if at < 0 || !rows[at].IsSession() {
		return -1
	}
	others := slices.DeleteFunc(slices.Clone(list), func(s sessions.Session) bool { return s.ID == id })
	rank := -1
	for i, row := range rows {
		place := slices.IndexFunc(others, func(s sessions.Session) bool { return s.ID == row.ID })
		switch {
		case place < 0 || row.Group != rows[at].Group:
		case i < at:
			rank = place + 1
		case rank < 0:
			return place
		}
	}
	return rank
}
