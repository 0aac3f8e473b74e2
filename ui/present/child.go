package present

import (
	"fmt"

	"perch/internal/base/plain"
	"perch/sessions"
	"perch/sessions/status"
)

// ChildLabel names the tab of a shell or a command.
func ChildLabel(s sessions.Session) string {
	if s.Status.State == status.Error && s.Role != sessions.RoleCheck { // whose files may have changed since
		return s.Name + " failed"
	}
	return WithPort(s.Name, s)
}

// WithPort adds the first port that a session listens on, if any, to a label.
func WithPort(label string, s sessions.Session) string {
	if len(s.Ports) == 0 {
		return label
	}
	return fmt.Sprintf("%s :%d", label, s.Ports[0])
}

// ChildCommand is what a child runs, on one line.
func ChildCommand(s sessions.Session) string { return plain.Line(s.Command, longestTitle) }
