// Package machine keeps the user's other machines, and one link to the Perch on each.
//
// It installs that Perch, and reconnects for as long as the machine is listed. What ssh asks is put
// to the user, and the answer is never stored. A login that was refused is not tried again for minutes.
package machine

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"perch/internal/tool/ssh"
)

// Machine is one that ssh reaches.
type Machine struct {
	// Name ends the ids of all that is on it.
	Name        string `json:"name"`
	Destination string `json:"destination"`
}

func (m Machine) check() error {
	if !regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,31}$`).MatchString(m.Name) {
		return fmt.Errorf("%q cannot name a machine; use up to 32 letters, digits, dots, hyphens and underscores", m.Name)
	}
	return ssh.CheckDestination(m.Destination)
}

type saved struct {
	Machines []Machine `json:"machines,omitempty"`
}

func (s saved) check() error {
	for _, m := range s.Machines {
		if err := m.check(); err != nil {
			return err
		}
	}
	return nil
}

// State is how far a machine's link has got. The names are part of the command line's contract.
type State string

// The states. A link that is tried again in the background stays Unreachable meanwhile.
const (
	Connecting  State = "connecting"
	Downloading State = "downloading"
	Installing  State = "installing"
	Connected   State = "connected"
	Unreachable State = "unreachable"
)

// Status is a machine with the state of its link.
type Status struct {
	Machine
	State State     `json:"state"`
	Since time.Time `json:"since"`
	// Percent is of the download or the installation.
	Percent int `json:"percent,omitempty"`
	// Error is why it is unreachable. NeedsUser says that this will not pass by itself.
	Error     string `json:"error,omitempty"`
	NeedsUser bool   `json:"needs_user,omitempty"`
	// Host is as of the last connection. Warning says why its Perch could not be upgraded.
	Host
	Warning string `json:"warning,omitempty"`
	// Question is what ssh waits to be told, and is zero if nothing.
	Question Question `json:"question,omitzero"`
}

// Host is what a machine says of itself.
type Host struct {
	Version string `json:"version,omitempty"`
	// Home is the user's folder there.
	Home string `json:"home,omitempty"`
	// Notes are sentences on what it lacks.
	Notes []string `json:"notes,omitempty"`
}

// Find returns the status of the machine with a name.
func Find(list []Status, name string) (Status, error) {
	i := slices.IndexFunc(list, func(s Status) bool { return s.Name == name })
	if i < 0 {
		return Status{}, errUnknown(name)
	}
	return list[i], nil
}

func errUnknown(name string) error {
	return fmt.Errorf("there is no machine %q; perch machine ls lists them", name)
}

// Progress says in a few words what is being done.
func (s Status) Progress() string {
	switch s.State {
	case Connecting:
		return "Connecting to " + s.Destination
	case Downloading:
		return fmt.Sprintf("Downloading Perch for %s: %d%%", s.Name, s.Percent)
	case Installing:
		return fmt.Sprintf("Installing Perch on %s: %d%%", s.Name, s.Percent)
	}
	return s.Name + " is " + string(s.State)
}
