//go:build unix

package sessions

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"perch/sessions/pty"
	"perch/sessions/status"
)

func (r *rig) child(parent ID, role Role, command string) ID {
	r.Helper()
	id, err := r.StartChild(Child{Parent: parent, Role: role, Dir: r.dir, Command: command, Rerun: role == RoleRun})
	r.must(err)
	return id
}

func (r *rig) typeIn(id ID, text string) {
	r.Helper()
	r.must(r.Address(id).Type(r.Context(), []byte(text)))
}

func (r *rig) savedVersion() int {
	r.Helper()
	data, err := os.ReadFile(filepath.Join(r.config.Home.State, listName))
	var header struct{ Version int }
	r.must(errors.Join(err, json.Unmarshal(data, &header)))
	return header.Version
}

func TestChildrenHaveNoTilesAndCloseWithTheirParent(t *testing.T) {
	r := newRig(t)
	parent := r.start(Spec{Kind: fake})
	first, second, run := r.child(parent, RoleShell, ""), r.child(parent, RoleShell, ""), r.child(parent, RoleRun, "sleep 600")
	if list := r.List().Get(); len(list) != 1 || r.await(first, status.Idle).Name != "Shell" || r.await(second, status.Idle).Name != "Shell 2" {
		t.Fatalf("the tiles are %+v, and the children %+v", list, r.Children().Get())
	}
	if _, err := r.StartChild(Child{Parent: first, Role: RoleShell, Dir: r.dir}); err == nil {
		t.Error("a child got a child")
	}
	if r.savedVersion() != 2 {
		t.Error("an older Perch would take the children for tiles")
	}
	r.must(r.Close(second))
	pid := r.await(run, status.Idle).PID
	r.must(r.Close(parent))

	if closed := r.Closed().Get(); len(closed) != 1 || len(r.Children().Get()) != 0 || pty.Exists(pid) || r.Reopen(first) == nil {
		t.Errorf("the closed are %+v, and the children %+v", closed, r.Children().Get())
	}
	if left, _ := filepath.Glob(filepath.Join(r.config.Home.State, "keepers", string(run)+"*")); len(left) > 0 || r.savedVersion() != 1 {
		t.Errorf("it left %q, and a list of version %d", left, r.savedVersion())
	}
}

func TestChildrenOutlastASleepARestartAndTheApp(t *testing.T) {
	r := newRig(t)
	parent := r.await(r.start(Spec{Kind: fake}), status.Finished).ID
	shell := r.await(r.child(parent, RoleShell, ""), status.Idle)
	r.must(r.Restart(parent, Restart{}))
	r.await(parent, status.Finished)
	r.must(r.Sleep(parent))
	r.Detach()
	r.open(r.config)
	if after := r.await(shell.ID, status.Idle); after.PID != shell.PID || after.Parent != parent {
		t.Errorf("%+v became %+v", shell, after)
	}
}

func TestThereIsOneRunCommandAndAStoppedOneStaysStopped(t *testing.T) {
	r := newRig(t)
	parent := r.start(Spec{Kind: fake})
	var starts sync.WaitGroup
	for range 4 {
		starts.Go(func() {
			if _, err := r.StartChild(Child{Parent: parent, Role: RoleRun, Dir: r.dir, Command: "echo ran >>log; sleep 600", Rerun: true}); err != nil {
				t.Error(err)
			}
		})
	}
	starts.Wait()
	if children := r.Children().Get(); len(children) != 1 {
		t.Fatalf("the children are %+v", children)
	}
	run := r.await(r.Children().Get()[0].ID, status.Idle)
	r.must(r.StopChild(run.ID))
	if pty.Exists(run.PID) {
		t.Error("it still runs")
	}
	r.must(r.Quit())
	r.open(r.config)
	if s := r.await(run.ID, status.Exited); s.CutOff {
		t.Errorf("it came back as %+v", s)
	}
	if again := r.child(parent, RoleRun, "echo no port; exit 3"); again != run.ID || r.await(again, status.Error).Status.Tail != "sh exited with status 3: no port" {
		t.Errorf("the children are %+v", r.Children().Get())
	}
}

func TestMovingATileCountsOnlyTiles(t *testing.T) {
	r := newRig(t)
	first := r.start(Spec{Kind: fake})
	r.child(first, RoleShell, "")
	second := r.start(Spec{Kind: fake})
	r.must(r.Move(first, 1))
	if list := r.List().Get(); list[0].ID != second || list[1].ID != first || len(r.Children().Get()) != 1 {
		t.Errorf("the list is %+v", list)
	}
}

func TestAShellThatTheUserLeavesIsClosed(t *testing.T) {
	r := newRig(t)
	shell := r.child(r.start(Spec{Kind: fake}), RoleShell, "")
	r.typeIn(shell, "false; exit\r")
	r.until(shell, "closed", func(s Session) bool { return s.ID == "" })
}
