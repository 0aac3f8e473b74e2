package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"net"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/base/qualified"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/machine"
	"perch/internal/feature/settings"
	"perch/internal/feature/update"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/internal/tool/ssh"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/launch"
	"perch/sessions/status"
)

func newServices(t *testing.T) (*service.Services, persist.Home) {
	home := persist.HomeAt(t.TempDir())
	if err := home.Make(); err != nil {
		t.Fatal(err)
	}
	saved := settings.NewStore(home)
	if err := saved.Read(); err != nil {
		t.Fatal(err)
	}
	return service.New(service.Config{
		Home: home, Log: slog.New(slog.DiscardHandler), Settings: saved, Updater: update.New(update.Origin{}, "test", ""),
		Headless: true, LoginEnv: func() (launch.Env, error) { return nil, nil },
	}), home
}

func newDesktop(t *testing.T, names ...string) *Machines {
	services, home := newServices(t)
	var listed []machine.Status
	for _, name := range names {
		listed = append(listed, machine.Status{Machine: machine.Machine{Name: name}})
	}
	services.State.Machines = latest.Of(listed)
	return New(services, home, slog.New(slog.DiscardHandler))
}

// farPerch is real services on a socket, with whatever State and handlers a test gives them.
type farPerch struct {
	*api.Client
	home persist.Home
}

func newFarPerch(t *testing.T, prepare func(*api.Client), list ...sessions.Session) farPerch {
	services, home := newServices(t)
	services.State.Sessions = latest.Of(list)
	far := farPerch{api.InProcess(services), home}
	prepare(far.Client)
	listener, err := api.Listen(home)
	if err != nil {
		t.Fatal(err)
	}
	var serving sync.WaitGroup
	serving.Go(func() { api.Serve(t.Context(), listener, home, far.Client, "test") })
	t.Cleanup(serving.Wait)
	return far
}

func (f farPerch) dial(uint16) (net.Conn, error) { return api.Dial(context.Background(), f.home) }

// connect links a machine until cut is called, which returns once the desktop has noticed.
func connect(t *testing.T, m *Machines, name string, dial func(uint16) (net.Conn, error)) (cut func(), err error) {
	near, far := net.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	go ssh.Relay(ctx, far, dial)
	linked, link := ssh.NewLink(ctx, near)
	outcome, ended := make(chan error, 2), make(chan struct{})
	go func() {
		defer close(ended)
		outcome <- m.Follow(linked, name, link, func(machine.Host) { outcome <- nil })
	}()
	cut = func() { cancel(); <-ended }
	t.Cleanup(cut)
	return cut, <-outcome
}

func mustConnect(t *testing.T, m *Machines, name string, far farPerch) (cut func()) {
	cut, err := connect(t, m, name, far.dial)
	if err != nil {
		t.Fatal(err)
	}
	return cut
}

func TestWhateverIDAMachineSendsIsItsOwn(t *testing.T) {
	odd := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"abc", "abc@other", "abc@", "@", "../..", " ", "\x1b[2J", "base"}))
	rapid.Check(t, func(t *rapid.T) {
		sent := odd.Filter(func(s string) bool { return s != "" }).Draw(t, "text")
		list := []sessions.Session{{ID: sessions.ID(sent), Parent: sessions.ID(sent), Name: sent, Status: status.Snapshot{Tail: strings.Repeat(sent, 1000)}}}
		held := pullowner.HeldPrompt{Session: sent, Owner: sent}
		stats := map[sessions.ID]service.Stats{sessions.ID(sent): {}}
		for _, value := range []any{&list, &held, &stats} {
			adopt(value, "build")
		}
		s := list[0]
		if _, kept := stats[s.ID]; !kept || len([]rune(s.Status.Tail)) > maxLine || strings.ContainsFunc(s.Name, unicode.IsControl) {
			t.Fatalf("got %+v and %v", s, stats)
		}
		for _, id := range []string{string(s.ID), string(s.Parent), held.Session, held.Owner} {
			if own, machine := qualified.Split(id); machine != "build" || own == "" || strings.ContainsAny(own, `@/\`) {
				t.Fatalf("got the id %q", id)
			}
		}
	})
}

func TestWhatAMachinesSessionSaysIsShortAndPrintable(t *testing.T) {
	long := strings.Repeat("\x1b[2Jsaid\n", 10_000)
	s := sessions.Session{Command: long, ChildCommands: []string{long}, Status: status.Snapshot{
		Lacks: long, Turn: status.Turn{Prompt: long, Message: long}, PlanLimits: []status.PlanLimit{{Account: long}},
	}}
	adopt(&s, "build")
	if all := fmt.Sprint(s); len(all) > 10_000 || strings.Contains(all, "\x1b") || !strings.HasSuffix(s.Status.Turn.Message, "said\n[2Jsaid") {
		t.Errorf("got %d bytes: %.300q", len(all), all)
	}
}

func TestAnUnreachableSessionHasNoNextStepAndSaysThatNoneWasTaken(t *testing.T) {
	m := newDesktop(t, "build")
	cut := mustConnect(t, m, "build", newFarPerch(t, func(far *api.Client) {
		far.Stats = latest.Of(map[sessions.ID]service.Stats{"abc": {Branch: "pears", Dirty: true}})
		api.TakeStep.Handle(far, func(_ context.Context, r service.StepRequest) iter.Seq[service.StepEvent] {
			return slices.Values([]service.StepEvent{{Result: &service.StepResult{Error: "no commit in " + string(r.Session)}}})
		})
	}, sessions.Session{ID: "abc"}))
	expect := func(next service.Step, outcome string) {
		t.Helper()
		_, err := service.AwaitStep(api.TakeStep.Watch(t.Context(), m.Client, service.StepRequest{Session: "abc@build", Step: service.StepCommit}), nil)
		if got := m.Client.Progress("abc@build").Next; got != next || fmt.Sprint(err) != outcome {
			t.Errorf("its next step is %q, and a commit gives %v", got, err)
		}
	}
	expect(service.StepCommit, "no commit in abc")
	cut()
	expect("", "build is unreachable, so nothing was done")
}

func TestAConversationThatIsResumedOnAMachineIsShownHere(t *testing.T) {
	m, shown := newDesktop(t, "build"), make(chan string, 1)
	mustConnect(t, m, "build", newFarPerch(t, func(far *api.Client) {
		api.ResumeConversation.Handle(far, func(_ context.Context, r service.Resuming) (sessions.Session, error) {
			return sessions.Session{ID: sessions.ID("of-" + r.Conversation)}, nil
		})
	}, sessions.Session{ID: "of-pears"}))
	api.Focus.Handle(m.own, func(_ context.Context, ref string) error { shown <- ref; return nil })
	_, err := api.ResumeConversation.Call(t.Context(), m.Client, service.Resuming{ConversationRef: service.ConversationRef{Conversation: "pears@build"}})
	if err != nil || len(shown) != 1 || <-shown != "of-pears@build" {
		t.Errorf("it was not shown: %v", err)
	}
}

func TestAWaitOutlastsARestartOfTheMachinesApp(t *testing.T) {
	var restarted atomic.Bool
	m := newDesktop(t, "build")
	mustConnect(t, m, "build", newFarPerch(t, func(far *api.Client) {
		api.Wait.Handle(far, func(_ context.Context, w service.Waiting) (sessions.Session, error) {
			if !restarted.Swap(true) {
				return sessions.Session{}, service.ErrWaitCutOff
			}
			return sessions.Session{ID: w.Session}, nil
		})
	}, sessions.Session{ID: "abc"}))
	if s, err := api.Wait.Call(t.Context(), m.Client, service.Waiting{Session: "abc@build"}); err != nil || s.ID != "abc@build" {
		t.Errorf("got %q, %v", s.ID, err)
	}
}

func TestACallGoesToTheMachineOfItsIDsAndTakesNoEnvironment(t *testing.T) {
	var got service.Start
	m := newDesktop(t, "build", "test")
	mustConnect(t, m, "test", newFarPerch(t, func(*api.Client) {}))
	cut := mustConnect(t, m, "build", newFarPerch(t, func(far *api.Client) {
		api.New.Handle(far, func(_ context.Context, start service.Start) (sessions.Session, error) {
			got = start
			return sessions.Session{ID: "abc"}, nil
		})
	}))
	w, err := api.AddWorkspace.Call(t.Context(), m.Client, workspace.Workspace{ID: qualified.New[workspace.ID]("build"), Name: "orchard", Dir: t.TempDir()})
	if err != nil || qualified.Machine(w.ID) != "build" || len(m.own.Workspaces.Get()) > 0 {
		t.Fatalf("got %+v, %v", w, err)
	}
	start := service.Start{Workspace: "orchard@build", Spec: sessions.Spec{Prompt: "mail pat@build", Env: launch.Env{"TOKEN=secret"}}}
	s, err := api.New.Call(t.Context(), m.Client, start)
	if want := (service.Start{Workspace: "orchard", Spec: sessions.Spec{Prompt: start.Prompt}}); err != nil || s.ID != "abc@build" || !reflect.DeepEqual(got, want) {
		t.Errorf("it got %+v, and gave %s, %v", got, s.ID, err)
	}

	refused := func(cause string, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	_, err = api.New.Call(t.Context(), m.Client.On("test"), start)
	refused("different machines", err)
	_, err = api.StartPrompt.Call(t.Context(), m.Client, service.PromptStart{Prompt: "local", Workspace: string(w.ID)})
	refused("different machines", err)
	_, err = api.New.Call(service.AsAgent(t.Context(), 1), m.Client, start)
	refused("inside an agent session", err)
	refused("only this machine's files", api.OpenFile.Call(t.Context(), m.Client.On("build"), "/etc/passwd"))
	refused("only this machine's files", api.OpenFolder.Call(t.Context(), m.Client, s.ID))
	cut()
	_, err = api.New.Call(t.Context(), m.Client, start)
	refused("build is unreachable", err)
}

func TestAnUnreachableSessionAsksNothingAndOldNewsIsNotAnnounced(t *testing.T) {
	long := time.Now().Add(-time.Hour)
	m := newDesktop(t, "build")
	cut := mustConnect(t, m, "build", newFarPerch(t, func(*api.Client) {},
		sessions.Session{ID: "asks", Status: status.Snapshot{State: status.NeedsPermission, Since: long, AlertID: 1, Requests: []status.Request{{ID: "r"}}}},
		sessions.Session{ID: "old", Status: status.Snapshot{State: status.Finished, Since: long, AlertID: 1}},
		sessions.Session{ID: "new", Status: status.Snapshot{State: status.Finished, Since: time.Now(), AlertID: 1}},
		sessions.Session{ID: "new"}, sessions.Session{},
	))
	expect := func(want string) {
		t.Helper()
		var got []string
		for _, s := range m.Client.Sessions.Get() {
			got = append(got, fmt.Sprint(s.ID, " ", s.Status.State, " ", s.Status.AlertID, len(s.Status.Requests)))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
	expect("asks@build needs_permission 1 1, old@build finished 0 0, new@build finished 1 0")
	cut()
	expect("asks@build unreachable 0 0, old@build unreachable 0 0, new@build unreachable 0 0")
}

func TestAMachineKnowsThatTheUserIsLookingOnlyWhileTheLinkLasts(t *testing.T) {
	m, far := newDesktop(t, "build"), newFarPerch(t, func(*api.Client) {}, sessions.Session{ID: "abc"})
	cut := mustConnect(t, m, "build", far)
	awaitFocus := func(want sessions.ID) {
		for id := range far.Focused.Watch(t.Context()) {
			if id == want {
				return
			}
		}
	}
	if err := api.SetFocused.Call(t.Context(), m.Client, "abc@build"); err != nil {
		t.Fatal(err)
	}
	awaitFocus("abc")
	cut()
	awaitFocus("")
}

func TestAPromptThatIsCutOffArrivesOnceOrSaysThatItDidNot(t *testing.T) {
	for arrives, want := range map[bool]string{true: "no session", false: "the prompt did not arrive"} {
		m := newDesktop(t, "build")
		reached, resume, late := make(chan struct{}), make(chan struct{}), make(chan error, 1)
		far := newFarPerch(t, func(far *api.Client) {
			services := far.Routed(far.State, nil)
			api.SendOnce.Handle(far, func(ctx context.Context, a service.Attempt) (d agent.Delivery, err error) {
				if arrives {
					_, _ = api.SendOnce.Call(ctx, services, a) // which fails in a way of its own, having no such session
				}
				close(reached) // and so a second send would panic
				<-resume
				d, err = api.SendOnce.Call(ctx, services, a)
				late <- err
				return d, err
			})
		})
		cut, sent := mustConnect(t, m, "build", far), make(chan error)
		go func() {
			_, err := api.Send.Call(t.Context(), m.Client, service.Message{Session: "abc@build", Text: "go"})
			sent <- err
		}()
		<-reached
		cut()
		mustConnect(t, m, "build", far)
		told := <-sent
		close(resume)
		if outcome := <-late; told == nil || !strings.Contains(told.Error(), want) || told.Error() != outcome.Error() {
			t.Errorf("the user was told %q, and the machine has %q; want %q", told, outcome, want)
		}
	}
}

func TestAPromptAboutAPullRequestOnAnotherMachineIsHeld(t *testing.T) {
	const url = "https://github.com/example/orchard/pull/7"
	var delivered atomic.Value
	m := newDesktop(t, "build", "test")
	mustConnect(t, m, "test", newFarPerch(t, func(*api.Client) {}, sessions.Session{ID: "wrong"}))
	mustConnect(t, m, "build", newFarPerch(t, func(far *api.Client) {
		ref := pullowner.Ref{Repo: pullowner.Repo{Host: "github.com", Owner: "example", Name: "orchard"}, Number: 7}
		far.PullOwners = latest.Of(pullowner.Snapshot{Pulls: []pullowner.Pull{{Ref: ref, URL: url, Session: "owner"}}})
		api.SendOnce.Handle(far, func(_ context.Context, a service.Attempt) (agent.Delivery, error) {
			delivered.Store(a.Message)
			return agent.Delivery{}, nil
		})
	}, sessions.Session{ID: "owner"}))
	if _, err := api.Send.Call(t.Context(), m.Client, service.Message{Session: "wrong@test", Text: "fix " + url}); !errors.Is(err, service.ErrHeld) {
		t.Fatalf("got %v", err)
	}
	held, _ := m.Client.PullOwners.Get().HeldIn("wrong@test")
	if _, err := api.SendThere.Call(t.Context(), m.Client, held); err != nil || delivered.Load() != (service.Message{Session: "owner", Text: "fix " + url}) {
		t.Errorf("it got %v, %v", delivered.Load(), err)
	}
}

func TestAMachineThatSendsTooMuchIsDropped(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { //nolint:errcheck // it ends with the listener
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, `{"sessions": [`, strings.Repeat("{},", 500_000), "{}]}")
	}))
	m := newDesktop(t, "build")
	_, err = connect(t, m, "build", func(uint16) (net.Conn, error) { return net.Dial("tcp", listener.Addr().String()) })
	if err == nil || !strings.Contains(err.Error(), "too much") || len(m.Client.Sessions.Get()) > 0 {
		t.Errorf("got %v", err)
	}
}

func TestEveryWayToWriteLoopbackIsForwarded(t *testing.T) {
	v := view{forwards: &machine.Forwards{}}
	defer v.forwards.Close()
	forwarded, _ := v.reach("http://localhost:3000/", false)
	for _, host := range []string{"LOCALHOST.", "app.localhost", "127.0.0.1", "127.1", "0x7f000001", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]"} {
		if got, err := v.reach("http://"+host+":3000/", false); got != forwarded || !strings.HasPrefix(got, "http://127.0.0.1:") {
			t.Errorf("%s: got %s, %v", host, got, err)
		}
	}
	for link, want := range map[string]string{"https://example.com/": "https://example.com/", "file:///etc/passwd": "", "http://localhost:0/": ""} {
		if got, err := v.reach(link, false); err == nil && got != want || err != nil && want != "" {
			t.Errorf("%s: got %s, %v", link, got, err)
		}
	}
}
