package pty

import (
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestOnlyAnOlderProcessCanBeAParent(t *testing.T) {
	time.Sleep(50 * time.Millisecond) // for the clock of start times to tick
	cmd := exec.Command("cmd")
	input, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { input.Close(); _ = cmd.Wait() }()
	child, self := cmd.Process.Pid, os.Getpid()
	if !Descends(child, self) {
		t.Errorf("the ancestry %v lacks %d", Ancestry(child), self)
	}
	if startedBy(child, self) {
		t.Error("a younger process could pass for the parent")
	}
}
