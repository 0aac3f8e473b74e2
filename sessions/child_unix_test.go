//go:build unix

package sessions

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/persist"
	"perch/sessions/pty"
	"perch/sessions/status"
)

// These tests need a shell with job control, whose folder is that of its process. PowerShell has neither.

func (r *rig) awaitPort(id ID, file string) {
	r.Helper()
	ports := r.until(id, "listening", func(s Session) bool { return len(s.Ports) > 0 }).Ports
	address, err := os.ReadFile(filepath.Join(r.dir, file))
	if want := fmt.Sprint("127.0.0.1:", ports[0]); err != nil || len(ports) != 1 || string(address) != want {
		r.Errorf("found %v for %s (%v)", ports, address, err)
	}
}

func TestEachChildHasItsOwnPortsEvenIfItOpensThemSilently(t *testing.T) {
	r := newRig(t)
	parent, server := r.start(Spec{Kind: fake}), r.config.Executable+" "+roleServer
	run, shell := r.child(parent, RoleRun, "sleep 0.5; "+server+" one"), r.child(parent, RoleShell, "")
	r.typeIn(shell, server+" two &\r")
	r.awaitPort(run, "one")
	r.awaitPort(shell, "two")
	r.must(r.StopChild(run))
	if s := r.await(run, status.Exited); len(s.Ports) > 0 || s.Succeeded() {
		t.Errorf("it was stopped, and is %+v", s)
	}
	r.until(parent, "at stake", func(s Session) bool { return strings.HasPrefix(s.CloseWarning(), "is running a server on port ") })
	r.typeIn(shell, "kill $!\r")
	r.until(shell, "without ports", func(s Session) bool { return len(s.Ports) == 0 })
}

func TestClosingNamesAShellsJobButNotAnIdleShell(t *testing.T) {
	r := newRig(t)
	parent := r.await(r.start(Spec{Kind: fake}), status.Finished).ID
	shell := r.child(parent, RoleShell, "")
	r.typeIn(shell, "sleep 600\r")
	const want = "is running “sleep 600”"
	s := r.until(parent, "at stake", func(s Session) bool { return s.CloseWarning() == want })
	if s.QuitWarning() != want || s.RestartWarning() != "" || r.await(shell, status.Idle).CloseWarning() != want {
		t.Errorf("the warnings are wrong for %+v", r.all())
	}
	r.typeIn(shell, "\x03")
	r.until(parent, "at rest", func(s Session) bool { return s.CloseWarning()+s.QuitWarning() == "" })
	if warning := r.await(shell, status.Idle).CloseWarning(); warning != "" {
		t.Errorf("an idle shell %s", warning)
	}
}

func TestARestoreBringsBackAShellInItsFolderAndTheRunCommandButNotTheSetup(t *testing.T) {
	r := newRig(t)
	parent, inner := r.start(Spec{Kind: fake}), filepath.Join(persist.Resolve(r.dir), "inner")
	r.must(os.Mkdir(inner, 0o700))
	shell, run, setup := r.child(parent, RoleShell, ""), r.child(parent, RoleRun, "sleep 600"), r.child(parent, RoleSetup, "echo one; echo two; sleep 600")
	r.until(setup, "showing its last line", func(s Session) bool { return s.LastLine == "two" })
	r.typeIn(shell, "cd inner\r")
	r.until(shell, "in the folder", func(s Session) bool { return s.Status.Cwd == inner })
	r.must(r.Quit())
	r.open(r.config)

	if dir := pty.Folder(r.await(shell, status.Idle).PID); dir != inner {
		t.Errorf("the shell is in %s", dir)
	}
	r.await(run, status.Idle)
	if s := r.await(setup, status.Exited); !s.CutOff || s.Succeeded() {
		t.Errorf("the setup came back as %+v", s)
	}
	r.await(parent, status.Finished)
	if receipt := r.Receipt().Get(); receipt.Restored != 1 || len(receipt.CutOff) > 0 {
		t.Errorf("the receipt counts children: %+v", receipt)
	}
	if !r.await(r.child(parent, RoleSetup, "true"), status.Exited).Succeeded() {
		t.Error("a setup that ran to its end did not succeed")
	}

	r.must(errors.Join(r.Quit(), os.Remove(inner)))
	r.open(r.config)
	if dir := pty.Folder(r.await(shell, status.Idle).PID); dir != filepath.Dir(inner) {
		t.Errorf("with its folder gone, the shell is in %s", dir)
	}
}
