package sessions

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"perch/internal/base/shelltest"
	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/keeper"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// TestMain also serves as the keeper, so the fake agent is in the table of both processes.
func TestMain(m *testing.M) {
	agents.All = append(agents.All, fakeAgent{agents.Of(agents.Exec)})
	if len(os.Args) > 1 && os.Args[1] == keeper.RoleKeeper {
		if keeper.Main(os.Stdin, os.Stdout) != nil {
			os.Exit(1)
		}
		return
	}
	if len(os.Args) > 1 && os.Args[1] == roleServer {
		serve()
		return
	}
	testscript.Main(m, map[string]func(){"pwsh": shelltest.PowerShell})
}

const fake agent.Kind = "fake"

// fakeAgent is a shell script that can resume. A conversation is a file in its folder, with a line for each prompt.
type fakeAgent struct{ agent.Agent }

func (fakeAgent) Kind() agent.Kind         { return fake }
func (fakeAgent) Can() agent.Abilities     { return agent.Abilities{Prompt: true, Resume: true} }
func (fakeAgent) CheckArgs([]string) error { return nil }

func (fakeAgent) Command(l agent.Launch) (agent.Command, error) {
	conversation := cmp.Or(l.Conversation, filepath.Join(l.Dir, persist.NewID(6)))
	if _, err := os.Stat(conversation); err != nil && l.Conversation != "" {
		return agent.Command{}, agent.ErrNoConversation
	}
	const script = `touch "$0"; printf '\033]7501;state=done\007'; while read -r line; do echo "$line" >>"$0"; done`
	sh, err := l.Env.Find("sh", "")
	return agent.Command{Path: sh, Args: []string{"sh", "-c", script, conversation}, Env: l.Env, Conversation: l.Conversation}, err
}

func (fakeAgent) FindTranscript(_ launch.Env, conversation, _ string) (string, bool) {
	_, err := os.Stat(conversation)
	return conversation, err == nil
}

func (a fakeAgent) Follow(k agent.Keeper, start agent.Start) (agent.Follower, error) {
	f, err := a.Agent.Follow(k, start)
	return fakeFollower{f, start.Args[3]}, err
}

type fakeFollower struct {
	agent.Follower
	conversation string
}

func (f fakeFollower) Machine() status.Machine {
	return fakeMachine{f.Follower.Machine(), f.conversation}
}

type fakeMachine struct {
	status.Machine
	conversation string
}

func (m fakeMachine) Snapshot() status.Snapshot {
	s := m.Machine.Snapshot()
	s.Conversation = m.conversation
	return s
}

// rig is a Manager with real keepers.
type rig struct {
	*testing.T
	*Manager
	dir string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	executable, err := os.Executable()
	root, tempErr := os.MkdirTemp("", "perch") //nolint:usetesting // a test's own folder can be too long a path for a socket
	r := &rig{T: t, dir: t.TempDir()}
	r.must(errors.Join(err, tempErr))
	home := persist.Home{Config: root, State: root, Run: filepath.Join(root, "run")}
	r.must(home.Make())
	r.open(Config{
		Home: home, Executable: executable, Launcher: executable, Log: slog.New(slog.DiscardHandler), Scrollback: func() int { return 100 },
		Environment: func(context.Context, string, launch.Env) (launch.Env, error) {
			return launch.Env{"PATH=" + os.Getenv("PATH")}, nil
		},
	})
	t.Cleanup(func() { r.must(errors.Join(r.Quit(), os.RemoveAll(root))) })
	return r
}

// open stands for a new app.
func (r *rig) open(config Config) {
	r.Manager = NewManager(config)
	r.must(r.Open())
	r.Restore(r.Context())
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) start(spec Spec) ID {
	r.Helper()
	spec.Dir = r.dir
	id, err := r.Start(spec)
	r.must(err)
	return id
}

func (r *rig) await(id ID, want status.State) Session {
	r.Helper()
	return r.until(id, string(want), func(s Session) bool { return s.Status.State == want })
}

// until gives ready the zero Session for one that is not listed.
func (r *rig) until(id ID, what string, ready func(Session) bool) (s Session) {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), time.Minute)
	defer cancel()
	for range r.List().Watch(ctx) {
		s, _ = ByID(r.all(), id)
		if ready(s) {
			return s
		}
	}
	r.Fatalf("the session is not %s: %+v", what, s)
	return s
}

func TestAQuitRestoresWhatCanResumeAndRerunsOnlyWhatAskedForIt(t *testing.T) {
	r := newRig(t)
	before := r.await(r.start(Spec{Kind: fake}), status.Finished)
	once, again := r.start(Spec{Exec: true, Args: []string{"cat"}}), r.start(Spec{Exec: true, Rerun: true, Args: []string{"cat"}})
	r.must(r.Quit())
	r.open(r.config)

	if after := r.await(before.ID, status.Finished); after.PID == before.PID || after.Status.Conversation != before.Status.Conversation {
		t.Errorf("%+v came back as %+v", before, after)
	}
	if !r.await(once, status.Exited).CutOff || r.await(again, status.Idle).PID == 0 {
		t.Errorf("the commands came back as %+v", r.List().Get()[1:])
	}
}

func TestANewAppRejoinsARunningSession(t *testing.T) {
	r := newRig(t)
	before := r.await(r.start(Spec{Kind: fake}), status.Finished)
	r.Detach()
	r.open(r.config)
	if after := r.await(before.ID, status.Finished); after.PID != before.PID || after.Kind != fake {
		t.Errorf("%+v was rejoined as %+v", before, after)
	}
}

func TestOnlyWhatCanResumeSleeps(t *testing.T) {
	r := newRig(t)
	if r.Sleep(r.start(Spec{Exec: true, Args: []string{"cat"}})) == nil {
		t.Error("a command was put to sleep")
	}
	before := r.await(r.start(Spec{Kind: fake}), status.Finished)
	r.must(r.Sleep(before.ID))
	r.await(before.ID, status.Asleep)
	if r.Address(before.ID).Alive() {
		t.Error("its keeper still runs")
	}
	r.must(r.Wake(before.ID))
	if after := r.await(before.ID, status.Finished); after.Status.Conversation != before.Status.Conversation {
		t.Errorf("%+v woke as %+v", before, after)
	}
}

func TestALostConversationIsReplacedOnlyWhenAsked(t *testing.T) {
	r := newRig(t)
	before := r.await(r.start(Spec{Kind: fake}), status.Finished)
	r.must(os.Remove(before.Status.Conversation))
	if err := r.Restart(before.ID, Restart{}); !errors.Is(err, agent.ErrNoConversation) || !r.Address(before.ID).Alive() {
		t.Fatalf("a restart that could not work gave %v", err)
	}
	r.must(r.Quit())
	r.open(r.config)
	if s := r.await(before.ID, status.Error); s.Missing != MissingConversation {
		t.Fatalf("it came back as %+v", s)
	}
	r.must(r.Restart(before.ID, Restart{Fresh: true}))
	if r.await(before.ID, status.Finished).Status.Conversation == before.Status.Conversation {
		t.Error("it has the old conversation")
	}
}

func TestAConversationIsOpenInOneSessionAtATime(t *testing.T) {
	r := newRig(t)
	first := r.await(r.start(Spec{Kind: fake, Name: "first"}), status.Finished)
	second := r.await(r.start(Spec{Kind: fake, Conversation: first.Status.Conversation}), status.Error)
	if !strings.Contains(second.Status.Tail, `open in "first"`) {
		t.Fatalf("it failed with %q", second.Status.Tail)
	}
	r.must(r.Close(first.ID))
	r.must(r.Restart(second.ID, Restart{}))
	r.await(second.ID, status.Finished)
}

func TestAnUnknownAgentsArgumentsAreNeverRunAsACommand(t *testing.T) {
	r := newRig(t)
	s := r.await(r.start(Spec{Kind: "novel", Args: []string{"cat"}}), status.Error)
	if !strings.Contains(s.Status.Tail, `no agent named "novel"`) {
		t.Errorf("it failed with %q", s.Status.Tail)
	}
}

func TestASpecMayAskOnlyForWhatItsAgentCanDo(t *testing.T) {
	for _, c := range []struct {
		spec Spec
		ok   bool
	}{
		{Spec{Kind: fake, Prompt: "hello", Conversation: "a"}, true},
		{Spec{Kind: fake, Rerun: true}, false},
		{Spec{Exec: true, Args: []string{"cat"}, Rerun: true}, true},
		{Spec{Exec: true}, false},
		{Spec{Exec: true, Args: []string{"cat"}, Prompt: "hello"}, false},
		{Spec{Exec: true, Args: []string{"cat"}, Conversation: "a"}, false},
	} {
		c.spec.Dir = t.TempDir()
		if err := c.spec.Check(); (err == nil) != c.ok {
			t.Errorf("%+v gives %v", c.spec, err)
		}
	}
}
