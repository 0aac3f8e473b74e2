package keeper

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"perch/persist"
	"perch/sessions/agent"
)

// Address names a session's keeper, whether or not one runs.
type Address struct {
	Home persist.Home `json:"home"`
	ID   string       `json:"id"`
}

// Marker is the entry that every process of the session has in its environment.
func (a Address) Marker() string { return "PERCH_SESSION=" + a.ID }

func (a Address) run(suffix string) string { return filepath.Join(a.Home.Run, a.ID+suffix) }
func (a Address) socket() string           { return a.run(".sock") }
func (a Address) settings() string         { return a.run(".settings.json") }
func (a Address) endpoint() string         { return a.run(".hook") }
func (a Address) script() string           { return a.run(".js") }
func (a Address) agentSocket() string      { return a.run(".link") }

func (a Address) stateDir() string           { return filepath.Join(a.Home.State, "keepers") }
func (a Address) state(suffix string) string { return filepath.Join(a.stateDir(), a.ID+suffix) }
func (a Address) lock() string               { return a.state(".lock") }
func (a Address) crashLog() string           { return a.state(".crash") }
func (a Address) exitRecord() string         { return a.state(".exit") }
func (a Address) queueFile() string          { return a.state(".queue") }

// exitRecord is what a keeper leaves behind.
type exitRecord struct {
	State    State         `json:"state"`
	Size     Size          `json:"size"`
	Screen   []byte        `json:"screen"` // an attach stream
	Journal  []agent.Entry `json:"journal,omitempty"`
	Leftover Leftover      `json:"leftover,omitzero"`
	Code     int           `json:"code,omitempty"`
}

func (a Address) readExit() (exitRecord, error) {
	var record exitRecord
	data, err := os.ReadFile(a.exitRecord())
	if err != nil {
		return record, err
	}
	return record, json.Unmarshal(data, &record)
}

func (a Address) writeExit(record exitRecord) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return persist.WriteFile(a.exitRecord(), data)
}

func (a Address) removeRunFiles() error {
	return remove(a.socket(), a.settings(), a.endpoint(), a.script(), a.agentSocket())
}

// Forget removes what an ended keeper has left on disk.
func (a Address) Forget() error {
	return errors.Join(a.removeRunFiles(), remove(a.exitRecord(), a.crashLog(), a.lock(), a.queueFile()))
}

// ForgetAllButQueue is Forget for a session that may be reopened.
func (a Address) ForgetAllButQueue() error {
	if _, _, err := a.takeQueue(); err != nil {
		return errors.Join(err, a.removeRunFiles())
	}
	return errors.Join(a.removeRunFiles(), remove(a.exitRecord(), a.crashLog(), a.lock()))
}

func remove(paths ...string) error {
	var errs []error
	for _, path := range paths {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
