package sessions

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"perch/internal/base/latest"
	"perch/internal/base/plain"
	"perch/persist"
	"perch/sessions/keeper"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// Role says what a child is for. A child is a session with no tile, which belongs to one that has.
// It is launched with its parent's environment, and is closed with it.
type Role string

// The roles. A parent may have many shells, and one child in each other role.
const (
	RoleShell Role = "shell"
	RoleRun   Role = "run"
	RoleSetup Role = "setup"
	RoleCheck Role = "check"
)

func (role Role) label() string {
	return map[Role]string{RoleShell: "Shell", RoleRun: "Run", RoleSetup: "Setup", RoleCheck: "Check"}[role]
}

// Child says what child to start.
type Child struct {
	Parent ID
	Role   Role
	Dir    string
	// Command is a line for the user's shell. RoleShell has none.
	Command string
	// Rerun has a restore run the command again, if it was running. Otherwise it comes back cut off.
	Rerun bool
}

// ChildrenOf returns those of a list that belong to parent, oldest first.
func ChildrenOf(list []Session, parent ID) []Session {
	return slices.DeleteFunc(slices.Clone(list), func(s Session) bool { return s.Parent != parent })
}

// ByRole returns the first of a list that belongs to parent and has a role.
func ByRole(list []Session, parent ID, role Role) (s Session, found bool) {
	if i := slices.IndexFunc(list, func(s Session) bool { return s.Parent == parent && s.Role == role }); i >= 0 {
		return list[i], true
	}
	return Session{}, false
}

// Children is the sessions that have a parent, oldest first.
func (m *Manager) Children() latest.Reader[[]Session] { return &m.children }

// StartChild adds a child and launches it. If the parent has a command in that role already, one that
// runs is left alone, and one that has ended is replaced under the same id. As with Start, a launch
// that fails leaves the child in the list with the cause.
func (m *Manager) StartChild(c Child) (ID, error) {
	if c.Role != RoleShell {
		unlock, _ := m.startingChild.Lock(context.Background(), string(c.Parent)+" "+string(c.Role)) // it fails only with its context
		defer unlock()
		if s, found := ByRole(m.children.Get(), c.Parent, c.Role); found {
			return s.ID, m.withSession(s.ID, func(e *entry) error { return m.replaceCommand(e, c) })
		}
	}
	parent, err := m.entry(c.Parent)
	if err != nil {
		return "", err
	}
	id := NewID()
	e := m.newEntry(record{
		ID: id, Intent: intentRunning, Exec: true, Parent: c.Parent, Role: c.Role,
		Dir: c.Dir, Command: c.Command, Rerun: c.Rerun || c.Role == RoleShell,
	})
	e.callerEnv = parent.callerEnv
	return id, m.add(e, "")
}

func (m *Manager) replaceCommand(e *entry, c Child) error {
	if _, state := m.read(e); !state.Status.Ended && !e.due {
		return nil
	}
	m.change(func() { e.record.Dir, e.record.Command, e.record.Rerun = c.Dir, c.Command, c.Rerun })
	return m.relaunch(e, Restart{})
}

// StopChild ends a child's processes, and keeps it in the list with its output.
func (m *Manager) StopChild(id ID) error {
	return m.withSession(id, func(e *entry) error {
		m.change(func() { e.record.Intent = intentExited }) // even if a signal has ended it, or a restore would run it
		unsaved := m.save()
		if _, state := m.read(e); !state.Status.Ended {
			e.due = false
			m.stop(e)
			m.change(func() { e.state = keeper.State{Status: exited(""), Stopped: true} })
		}
		return notSaved("it was stopped", unsaved)
	})
}

// hasTile reports whether id is an open session with a tile. It is called under m.mu.
func (m *Manager) hasTile(id ID) bool {
	return slices.ContainsFunc(m.entries, func(e *entry) bool { return e.record.ID == id && e.record.Parent == "" })
}

// freeLabel names a new child: Shell, then Shell 2, and so on. It is called under m.mu.
func (m *Manager) freeLabel(child record) string {
	label := child.Role.label()
	taken := func(e *entry) bool { return e.record.Parent == child.Parent && e.record.Label == label }
	for n := 2; slices.ContainsFunc(m.entries, taken); n++ {
		label = child.Role.label() + " " + strconv.Itoa(n)
	}
	return label
}

// family returns e and its children. It is called under m.mu.
func (m *Manager) family(e *entry) []*entry {
	children := slices.DeleteFunc(slices.Clone(m.entries), func(other *entry) bool { return other.record.Parent != e.record.ID })
	return append([]*entry{e}, children...)
}

// arguments returns what r's agent is started with.
func (r record) arguments(env launch.Env) []string {
	if r.Parent == "" {
		return r.Args
	}
	return env.Shell(r.Command)
}

// startFolder is where r's program starts. A shell comes back in the folder that it was in, while that exists.
func (r record) startFolder() string {
	if r.Role == RoleShell && r.Cwd != "" && persist.CheckFolder(r.Cwd) == nil {
		return r.Cwd
	}
	return r.Dir
}

// wasLeft reports whether r is a shell that the user has ended, as opposed to one that would not start.
func (r record) wasLeft(s status.Snapshot) bool {
	return r.Role == RoleShell && r.Intent == intentExited && s.Ended && (s.State == status.Exited || s.Used)
}

// runningCommand names what ending a child would cut short, or nothing for an idle shell.
func (s Session) runningCommand() string {
	switch {
	case s.Status.Ended, s.Role == RoleCheck: // which can be run again
		return ""
	case s.Command == "" && len(s.Ports) > 0: // a job in the background
		return fmt.Sprintf("a server on port %d", s.Ports[0])
	case s.Command == "":
		return ""
	}
	return "“" + plain.Line(s.Command, 40) + "”"
}
