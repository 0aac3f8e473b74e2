package machine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	"perch/internal/base/latest"
	"perch/internal/tool/ssh"
)

const (
	// The wait for the next attempt is an eighth of the time that the link has been down, within these limits.
	firstRetry, lastRetry = 200 * time.Millisecond, 15 * time.Second
	// refusedRetry is the wait after a failure that needs the user. Servers ban those who fail to log in often.
	refusedRetry = 5 * time.Minute
	// steadyAfter is how long a connection must have lasted for the waits to start again from the shortest.
	steadyAfter = 2 * time.Second
)

// link is the connections to one machine, one after another.
type link struct {
	Setup
	manager *Manager
	cancel  context.CancelFunc
	ended   chan struct{}

	// settled closes once the first attempt has an outcome.
	settled chan struct{}
	settle  sync.Once
	outcome Status

	// These belong to run. So that a bad build is not sent over and over, an upgrade
	// is tried once, and a first installation that fails needs the user.
	installing, triedUpgrade bool
	upgradeErr               error

	// The manager's mu guards these.
	status  Status
	attempt *attempt
	// declined says that the user has left a question unanswered, and is not to be asked again until they connect it themselves.
	declined bool
}

func (l *link) stop() {
	l.cancel()
	<-l.ended
}

// userError is a failure that will not pass by itself.
type userError struct{ error }

func (l *link) run(ctx context.Context) {
	defer close(l.ended)
	for downSince := time.Now(); ; {
		var upSince time.Time
		err := l.connect(ctx, func() { upSince = time.Now() })
		if ctx.Err() != nil {
			l.report(func(s *Status) { s.State, s.Error = Unreachable, "the attempt was stopped" })
			return
		}
		if !upSince.IsZero() && time.Since(upSince) > steadyAfter {
			downSince = time.Now()
		}
		_, needsUser := errors.AsType[userError](err)
		needsUser = needsUser || l.installing
		l.Binary, l.installing = "", false
		l.report(func(s *Status) {
			if s.Error != err.Error() {
				l.manager.config.Log.Warn("machine unreachable", "machine", l.Name, "error", err)
			}
			s.State, s.Error, s.NeedsUser = Unreachable, err.Error(), needsUser
		})
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryDelay(time.Since(downSince), needsUser)):
		}
	}
}

// retryDelay varies, so that machines behind one jump host do not all knock at once.
func retryDelay(down time.Duration, needsUser bool) time.Duration {
	if needsUser {
		return refusedRetry
	}
	delay := min(max(down/8, firstRetry), lastRetry)
	return delay - rand.N(delay/4)
}

// report changes the status.
func (l *link) report(edit func(*Status)) {
	l.manager.change(func() {
		before := l.status.State
		edit(&l.status)
		if l.status.State != before {
			l.status.Since = time.Now()
		}
		if l.status.State == Connected || l.status.State == Unreachable {
			l.settle.Do(func() {
				l.outcome, l.InTerminal = l.status, false
				close(l.settled)
			})
		}
	})
}

// followFirstAttempt yields its progress, and returns its outcome unless the caller went first.
func (l *link) followFirstAttempt(ctx context.Context, yield func(Status) bool) (outcome Status, settled bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for range latest.Changes(ctx, l.manager.Statuses(), closing(l.settled)) {
		l.manager.mu.Lock()
		now, outcome := l.status, l.outcome
		l.manager.mu.Unlock()
		if outcome.State != "" {
			return outcome, true
		}
		if !yield(now) {
			break
		}
	}
	l.manager.change(func() {
		if l.InTerminal && l.attempt != nil { // nobody is left to answer
			l.attempt.abort(errDeclined)
		}
	})
	return Status{}, false
}

// closing is a source that changes once.
type closing <-chan struct{}

func (c closing) Changed() <-chan struct{} { return c }

// connect makes one connection, calls up if it gets that far, and returns why it ended.
func (l *link) connect(ctx context.Context, up func()) error {
	program, err := l.manager.config.Find("ssh")
	if err != nil {
		return userError{fmt.Errorf("%w; install OpenSSH's client", err)}
	}
	attempting, a := l.newAttempt(ctx)
	defer a.abort(nil)
	defer a.timer.Stop()
	process, err := a.withAskpass(program, l.manager.config.Askpass).Start(attempting, l.Destination, startLine)
	if err != nil {
		return err
	}
	defer process.Close()
	conn, err := l.startRelay(attempting, a, process)
	if err == nil {
		linked, streams := ssh.NewLink(attempting, conn)
		err = l.manager.follower.Follow(linked, l.Name, streams, func(host Host) {
			a.timer.Stop()
			up()
			l.connected(host)
		})
		switch cause := context.Cause(linked); {
		case errors.Is(cause, ssh.ErrSilent):
			return cause
		case streams.Lost():
			err = io.EOF
		}
	}
	if cause := context.Cause(attempting); cause != nil {
		return cause
	}
	if errors.Is(err, io.EOF) {
		return l.explain(ctx, process.Failure())
	}
	return err
}

func (l *link) connected(host Host) {
	l.report(func(s *Status) {
		*s = Status{Machine: l.Machine, State: Connected, Since: s.Since, Host: host}
		if l.upgradeErr != nil {
			s.Warning = fmt.Sprintf("its Perch is still version %s: %v", host.Version, l.upgradeErr)
		}
		l.declined = false
	})
}

// explain words what ssh said as it ended.
func (l *link) explain(ctx context.Context, said error) error {
	switch {
	case said == nil:
		return errors.New("the connection was closed")
	case errors.Is(said, ssh.ErrHostKey):
		return userError{said}
	case errors.Is(said, ssh.ErrDenied):
		if sshAdd, err := l.manager.config.Find("ssh-add"); err == nil && ssh.AgentIsEmpty(ctx, sshAdd) {
			said = fmt.Errorf("%w: your SSH agent is locked, or has no keys", ssh.ErrDenied)
		}
		return userError{said}
	}
	return said
}
