package sessions

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"perch/sessions/launch"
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
	parent := r.start(Spec{Exec: true, Args: []string{"cat"}}) // an agent of another kind would raise the version too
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
			if _, err := r.StartChild(Child{Parent: parent, Role: RoleRun, Dir: r.dir, Command: "sleep 600", Rerun: true}); err != nil {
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
	shell := filepath.Base(launch.Env{"PATH=" + os.Getenv("PATH")}.Shell("")[0])
	if again := r.child(parent, RoleRun, "echo no port; exit 3"); again != run.ID || r.await(again, status.Error).Status.Tail != shell+" exited with status 3: no port" {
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

const roleServer = "server"

// serve listens until it is ended. It writes its port to a file, and nothing to the terminal.
func serve() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	if err := os.WriteFile(os.Args[2], []byte(listener.Addr().String()), 0o600); err != nil {
		panic(err)
	}
	time.Sleep(time.Hour)
}

func TestAChildThatTheLastAppDiedClosingIsEnded(t *testing.T) {
	r := newRig(t)
	run := r.await(r.child(r.start(Spec{Kind: fake}), RoleRun, "sleep 600"), status.Idle)
	r.Detach()
	content := r.content()
	r.must(r.write(saved{Sessions: content.Sessions[:1], Closed: content.Sessions[1:]}))
	r.open(r.config)
	r.must(r.Quit()) // which waits for closes
	if pty.Exists(run.PID) || len(r.content().Closed) > 0 {
		t.Errorf("it still runs, or is among %+v", r.content().Closed)
	}
}
