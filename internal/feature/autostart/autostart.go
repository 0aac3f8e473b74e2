// Package autostart has the system start Perch at login. The system's own entry is
// the only record of it, so one that the user removes there stays removed.
package autostart

import (
	"crypto/sha256"
	"fmt"
)

// Entry is the login item of one home.
type Entry struct {
	Executable string
	// Home is the value of PERCH_HOME, or empty for the platform's own.
	Home string
}

// name tells the entries of different homes apart.
func (e Entry) name() string {
	const id = "app.perch.Perch"
	if e.Home == "" {
		return id
	}
	sum := sha256.Sum256([]byte(e.Home))
	return fmt.Sprintf("%s.%x", id, sum[:4])
}

// Set adds or removes the entry.
func (e Entry) Set(on bool) error {
	change := e.remove
	if on {
		change = e.add
	}
	if err := change(); err != nil {
		return fmt.Errorf("cannot change whether Perch starts at login: %w", err)
	}
	return nil
}
