package main

import (
	"os"
	"os/exec"
	"testing"
)

// The test binary has the same packages as the real one, so they initialize alike.
func TestStartingPrintsNothingInTheCLocale(t *testing.T) {
	cmd := exec.Command(os.Args[0], "-test.list=^$")
	cmd.Env = []string{"LANG=C", "GOCOVERDIR=" + t.TempDir()}
	if output, err := cmd.CombinedOutput(); err != nil || len(output) > 0 {
		t.Fatalf("%v: %s", err, output)
	}
}
