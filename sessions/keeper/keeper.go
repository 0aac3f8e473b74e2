package keeper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"perch/internal/base/environ"
	"perch/internal/base/plain"
	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/pty"
)

// Grace is how long a session's processes have between SIGTERM and SIGKILL.
const Grace = 5 * time.Second

// drainTimeout is how long an ending keeper waits for output to drain and clients to hear of it.
const drainTimeout = time.Second

type keeper struct {
	spec     Spec
	listener *listener
	can      agent.Abilities
	follower agent.Follower
	process  *pty.Process
	screen   *screen
	input    *input
	tracker  *tracker
	outbox   *outbox
	queries  *appQueries

	stop        context.CancelFunc // asks run to end the session
	ended       chan struct{}      // closed when the tree is gone and the exit record written
	clients     sync.WaitGroup
	clientCount clientCount
}

// Main is the keeper process. It reads a Spec, says on out whether the session
// started, and returns when the session has ended.
func Main(in io.Reader, out io.Writer) error {
	// Catching these also gives the program their default handling, had they come ignored.
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP, os.Interrupt)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // the app may die before it reads "ready"
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	k := &keeper{queries: newAppQueries(), stop: cancel, ended: make(chan struct{})}
	release, err := k.open(in)
	if err != nil {
		fmt.Fprintln(out, plain.Line(err.Error(), 1000))
		return err
	}
	defer release()
	fmt.Fprint(out, ready)
	return k.run(ctx)
}

func (k *keeper) open(in io.Reader) (release func(), err error) {
	k.spec, err = readSpec(in)
	if err != nil {
		return nil, fmt.Errorf("read the launch spec: %w", err)
	}
	address := k.spec.Address
	release, err = persist.Lock(address.lock())
	if errors.Is(err, persist.ErrLocked) {
		return nil, ErrAlive
	}
	if err != nil {
		return nil, err
	}
	k.listener = &listener{address: address}
	if err = address.Home.Make(); err == nil {
		err = k.launch()
	}
	unlock := release
	release = func() {
		if k.follower != nil {
			k.follower.Close()
		}
		k.listener.release()
		unlock()
	}
	if err != nil {
		defer release()
		return nil, errors.Join(err, address.removeRunFiles())
	}
	return release, nil
}

func (k *keeper) launch() (err error) {
	spec, address := k.spec, k.spec.Address
	queue, last, err := k.takeOver()
	if err != nil {
		return err
	}
	if err := errors.Join(address.removeRunFiles(), remove(address.exitRecord())); err != nil {
		return err
	}
	a, older := agents.Of(spec.Kind), spec.fromOlderApp()
	k.can = a.Can()
	k.follower, err = a.Follow(k, agent.Start{
		Dir: spec.Dir, Args: spec.Args, Env: spec.Env, Options: spec.Options, SettingsFile: address.settings(), EndpointFile: address.endpoint(),
		ScriptFile: address.script(), Socket: address.agentSocket(),
		Mask:     func(text string) string { return newMasker(spec.Env, secretPart).text(text) },
		Prompted: older.Leftover.First != "" || len(queue.Prompts) > 0 && queue.Prompts[0].afterRestart() == "",
		Unseen:   last.Leftover.Unseen, ResumesAt: queue.ResumesAt,
	})
	if err != nil {
		return err
	}
	setup := k.follower.Setup()
	k.listener.files, k.listener.restricted = map[string][]byte{}, k.can.RunCommands || setup.Guarded
	if k.listener.restricted {
		k.listener.files[address.endpoint()] = nil // CheckSelf goes by it
	}
	maps.Copy(k.listener.files, setup.Files)
	if err := k.listener.ensure(); err != nil {
		return err
	}
	k.listener.answerRequests()
	size := DefaultSize()
	command := pty.Command{Path: spec.Path, Args: setup.Args, Env: environ.With(spec.Env, setup.Env...), Dir: spec.Dir, Cols: size.Cols, Rows: size.Rows, Shell: spec.Shell}
	k.process, err = pty.Start(command, address.Marker())
	if err != nil {
		return fmt.Errorf("start %s: %w", filepath.Base(spec.Path), err)
	}
	k.tracker = newTracker(State{Version: spec.Version, Keeper: os.Getpid(), PID: k.process.PID}, k.follower,
		recap{env: spec.Env, earlier: last.State.Status, restingSince: spec.RestingSince})
	k.input = newInput(k.process, k.tracker, k.can.Suspend)
	k.screen = newScreen(spec, k.process, k.input.reply)
	k.outbox = newOutbox(k, queue)
	return nil
}

// takeOver reads what the last keeper left.
func (k *keeper) takeOver() (savedQueue, exitRecord, error) {
	queue, last, err := k.spec.Address.takeQueue()
	older := k.spec.fromOlderApp()
	if err != nil || older.Leftover.First == "" {
		return queue, last, err
	}
	queue.Prompts = slices.DeleteFunc(queue.Prompts, func(p savedPrompt) bool { return p.First })
	if older.Paste {
		queue.put(savedPrompt{Text: older.Leftover.First, First: true})
	}
	return queue, last, k.spec.Address.writeQueue(queue)
}

func (k *keeper) run(ctx context.Context) error {
	trimmer := newMemoryTrimmer()
	inspector := newInspector(k, trimmer.worked)
	inspector.start(ctx)
	drained := make(chan struct{})
	go func() { defer close(drained); k.screen.pump(k.tracker, trimmer.worked, inspector.sawOutput) }()
	go k.input.pump()
	go k.outbox.run(ctx)
	accepting := make(chan struct{})
	go func() { defer close(accepting); k.accept(ctx) }()
	go k.follower.Run(ctx, k.process.PID)
	if k.can.Resume {
		go endWhenUnused(ctx, &k.tracker.state, &k.clientCount.count, k.stop)
	}

	select {
	case <-k.process.Done():
	case <-ctx.Done():
	}
	stopped := ctx.Err() != nil
	k.stop()
	if stopped {
		inspector.lookAtTerminal() // a shell may just have changed folder
		k.tracker.freeze()
		if k.can.Resume {
			k.screen.freeze(k.input.reply)
		}
	}
	k.process.End(Grace)
	within(drainTimeout, k.process.Done())
	within(drainTimeout, drained)
	within(drainTimeout, k.outbox.stopped)

	err := k.writeExitRecord(stopped)
	k.listener.close()
	<-accepting
	err = errors.Join(err, k.spec.Address.removeRunFiles())
	close(k.ended)

	told := make(chan struct{})
	go func() { defer close(told); k.clients.Wait() }()
	within(drainTimeout, told)
	return err
}

func within(limit time.Duration, done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}
