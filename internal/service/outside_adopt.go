package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"perch/internal/base/confine"
	"perch/internal/base/latest"
	"perch/internal/base/procid"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/launch"
	"perch/sessions/pty"
)

const (
	// settleTime outlasts the gap between a turn and the queued prompt that follows it.
	settleTime = 1500 * time.Millisecond
	// exitTime lets an agent run its own hooks as it ends.
	exitTime = 20 * time.Second
)

// ErrNotAdopted says that the user called a take-over off.
var ErrNotAdopted = errors.New("the take-over was cancelled")

// Adopt waits until a session in another terminal is at rest, ends it, and resumes it in Perch with its folder, arguments,
// environment and mode. It leaves one running that could not start here. With no Started, the process is whichever has the pid now.
func (svc *Outside) Adopt(ctx context.Context, process procid.ID) (sessions.Session, error) {
	env := svc.env()
	found := svc.read(env)
	i := slices.IndexFunc(found, func(r agent.Running) bool {
		return r.Process.PID == process.PID && r.Process.Started == cmp.Or(process.Started, r.Process.Started)
	})
	if i < 0 {
		return sessions.Session{}, fmt.Errorf("process %d is no session in another terminal; perch ls --outside lists them", process.PID)
	}
	ctx, done, err := svc.claim(ctx, found[i].Process)
	if err != nil {
		return sessions.Session{}, err
	}
	defer done()
	spec, err := svc.end(ctx, env, found[i])
	if err != nil {
		return sessions.Session{}, err
	}
	if err := svc.sessions.add(spec, "", false); err != nil {
		return sessions.Session{}, fmt.Errorf("it has ended, but its conversation %s in %s could not be resumed: %w", spec.Conversation, spec.Dir, err)
	}
	svc.sessions.rememberFolder(spec.Dir)
	return svc.state.Session(spec.ID)
}

// CancelAdopt calls off a take-over that still waits. It does no I/O.
func (svc *Outside) CancelAdopt(_ context.Context, process procid.ID) error {
	svc.mu.Lock()
	defer svc.mu.Unlock()
	if cancel := svc.adopting[process]; cancel != nil {
		cancel(ErrNotAdopted)
	}
	return nil
}

// claim keeps a second take-over from starting beside the first.
func (svc *Outside) claim(ctx context.Context, process procid.ID) (_ context.Context, done func(), err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	svc.publish(func() {
		if svc.adopting[process] != nil {
			err = errors.New("it is being taken over already")
			cancel(err)
			return
		}
		svc.adopting[process] = cancel
	})
	return ctx, func() {
		cancel(nil)
		svc.publish(func() { delete(svc.adopting, process) })
	}, err
}

// end ends a session once it is at rest, and returns how to start it again.
func (svc *Outside) end(ctx context.Context, env launch.Env, r agent.Running) (sessions.Spec, error) {
	spec, err := svc.specOf(ctx, r)
	if err != nil {
		return spec, fmt.Errorf("it was left running, as it could not start in Perch: %w", err)
	}
	r, err = svc.awaitRest(ctx, env, r.Process)
	if err != nil {
		return spec, err
	}
	if pty.Stopped(r.Process.PID) { // it would end only later, with nobody to resume it
		return spec, errors.New("it is suspended; bring it back with fg in its terminal first")
	}
	if err := r.Process.Terminate(); err != nil {
		return spec, fmt.Errorf("end process %d: %w", r.Process.PID, err)
	}
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), exitTime) // from here on, giving up would lose the session
	defer cancel()
	if r.Process.AwaitExit(ending) != nil {
		return spec, fmt.Errorf("process %d was asked to end, but has not; its conversation is %s, in %s", r.Process.PID, r.Conversation, r.Dir)
	}
	spec.Dir = r.Dir                                                             // its last turn may have entered a worktree
	if _, found := spec.Agent().FindTranscript(env, r.Conversation, ""); found { // else nothing has been said in it
		spec.Conversation = r.Conversation
	}
	return spec, nil
}

// specOf leaves out a workspace's default arguments, which could give the session more permission than it had.
func (svc *Outside) specOf(ctx context.Context, r agent.Running) (spec sessions.Spec, err error) {
	finder, _ := agents.Of(r.Kind).(agent.Finder)
	spec = sessions.Spec{ID: sessions.NewID(), Dir: r.Dir}
	if r.Kind != agents.Default().Kind() {
		spec.Kind = r.Kind
	}
	spec.Args, spec.Env, err = finder.StartedWith(r)
	if err := cmp.Or(err, spec.Check(), confine.Check(spec.Dir), persist.CheckFolder(spec.Dir), svc.sessions.manager.SaveError().Get()); err != nil {
		return spec, err
	}
	if _, err := svc.sessions.workspaceFor(Start{Spec: spec}); err != nil {
		return spec, err
	}
	env, _ := svc.config.SessionEnv(ctx, spec.Dir, spec.Env) // the launch shows any warning
	_, err = finder.Command(agent.Launch{Dir: spec.Dir, Args: spec.Args, Env: env})
	return spec, err
}

// awaitRest returns a session as it is once it has been at rest for the settleTime.
func (svc *Outside) awaitRest(ctx context.Context, env launch.Env, process procid.ID) (agent.Running, error) {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	var changes latest.Value[struct{}]
	go func() {
		for range svc.watch(watching, env) {
			changes.Set(struct{}{})
		}
	}()
	for ctx.Err() == nil {
		changed, found := changes.Changed(), svc.read(env)
		i := slices.IndexFunc(found, func(r agent.Running) bool { return r.Process == process })
		if i < 0 {
			return agent.Running{}, errors.New("it ended before it could be taken over")
		}
		var settled <-chan time.Time
		if r := found[i]; r.AtRest() && time.Since(r.Since) >= settleTime {
			return r, nil
		} else if r.AtRest() {
			settled = time.After(settleTime - time.Since(r.Since))
		}
		select {
		case <-changed:
		case <-settled:
		case <-ctx.Done():
		}
	}
	return agent.Running{}, context.Cause(ctx)
}
