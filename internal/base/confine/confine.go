// Package confine tells the parts of Perch that could reach the user's own things that they are in a demo.
package confine

import (
	"errors"
	"os"
	"path/filepath"

	"perch/persist"
)

// Variable holds the scratch home, in every process of a demo and in no other.
const Variable = "PERCH_DEMO"

// Active reports whether this process is part of a demo.
func Active() bool { return os.Getenv(Variable) != "" }

// Check refuses, in a demo, a path outside the scratch home.
func Check(path string) error {
	if !Active() {
		return nil
	}
	if relative, err := filepath.Rel(os.Getenv(Variable), persist.Resolve(path)); err != nil || !filepath.IsLocal(relative) {
		return errors.New("the demo keeps to its own folders")
	}
	return nil
}
