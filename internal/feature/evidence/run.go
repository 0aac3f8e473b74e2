package evidence

// State is what can be said of a session's check. The names are part of the command line's contract.
type State string

// The states of a check.
const (
	None    State = "none"
	Running State = "running"
	Passed  State = "passed"
	Failed  State = "failed"
	// Stale is a check of other files than the present ones, or one that did not run to its end.
	Stale State = "stale"
)

// IsResult reports whether a check ran to its end.
func (s State) IsResult() bool { return s == Passed || s == Failed }

// Subject is what a check is of. Its result says nothing about any other.
type Subject struct {
	Command string `json:"command"`
	// Dir is where the command runs.
	Dir string `json:"dir"`
	// Files is the ID of a git.Snapshot, and is empty if the files could not be read.
	Files string `json:"files"`
}

// Run is one run of the check command.
type Run struct {
	Subject Subject `json:"subject"`
	State   State   `json:"state"`
	// Status is the exit status of one that has failed.
	Status int `json:"status,omitempty"`
	// Reason says why one that is Stale has no result.
	Reason string `json:"reason,omitempty"`
}

// StateFor returns what r says about the present subject.
func (r Run) StateFor(now Subject) State {
	switch {
	case r.State == "" || now.Command == "":
		return None
	case r.State != Running && (now != r.Subject || now.Files == ""):
		return Stale
	}
	return r.State
}
