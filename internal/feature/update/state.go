// Package update finds, verifies and installs newer releases of Perch.
//
// It never installs a release that is not newer or not signed with the build's key, and
// it sends no credentials. A new version stays only once it has reported healthy to the
// process that installed it; otherwise the old program and its data files are put back.
package update

// Phase is how far an update has got.
type Phase string

// The phases, in the order that they come.
const (
	Idle        Phase = ""
	Checking    Phase = "checking"
	UpToDate    Phase = "up_to_date"
	Available   Phase = "available"
	Downloading Phase = "downloading"
	Restarting  Phase = "restarting"
	Failed      Phase = "failed"
)

// State is what there is to show of updating.
type State struct {
	Phase Phase `json:"phase"`
	// Version is the newer release, such as "1.4.0", or empty if none is known.
	Version string `json:"version,omitempty"`
	// Percent is how much has been downloaded.
	Percent int `json:"percent,omitempty"`
	// Error is why the check or the installation Failed.
	Error string `json:"error,omitempty"`
	// Advice is set, in every phase, if this copy cannot update itself. It says what to do instead.
	Advice string `json:"advice,omitempty"`
}

// CanInstall reports whether there is a release to install, or to try again.
func (s State) CanInstall() bool {
	return s.Version != "" && s.Advice == "" && (s.Phase == Available || s.Phase == Failed)
}
