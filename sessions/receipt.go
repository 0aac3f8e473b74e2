package sessions

import (
	"perch/internal/base/latest"
	"perch/sessions/status"
)

// Receipt says how the restore at this launch has gone. Sessions whose keepers
// were still running needed none, and are not in it.
type Receipt struct {
	Restored int `json:"restored"`
	Pending  int `json:"pending"`
	// CutOff are those that were in a turn or a command, which does not go on by itself.
	CutOff []ID `json:"cut_off"`
	// Failed have the cause as their status's tail.
	Failed []ID `json:"failed"`
}

// Empty reports whether there is nothing to tell.
func (r Receipt) Empty() bool { return r.Restored+r.Pending+len(r.Failed)+len(r.CutOff) == 0 }

// restoring is one session's line on the receipt.
type restoring struct {
	stage  stage
	cutOff bool
}

type stage int

const (
	unlisted stage = iota
	pending
	restored
	failed
)

func (r *restoring) follow(s status.Snapshot) {
	switch {
	case r.stage == unlisted || r.stage == restored:
	case s.Ended && s.State == status.Error:
		r.stage = failed
	case s.State == status.Starting:
		r.stage = pending
	default:
		r.stage = restored
	}
}

// Receipt is how the restore has gone so far.
func (m *Manager) Receipt() latest.Reader[Receipt] { return &m.receipt }

// DismissReceipt empties the receipt for good.
func (m *Manager) DismissReceipt() {
	m.change(func() {
		for _, e := range m.entries {
			e.restoring = restoring{}
		}
	})
}

// buildReceipt is called under m.mu.
func (m *Manager) buildReceipt() (r Receipt) {
	for _, e := range m.entries {
		if e.record.Parent != "" {
			continue
		}
		switch e.restoring.stage {
		case pending:
			r.Pending++
		case restored:
			r.Restored++
		case failed:
			r.Failed = append(r.Failed, e.record.ID)
		}
		if e.restoring.cutOff {
			r.CutOff = append(r.CutOff, e.record.ID)
		}
	}
	return r
}
