// Package notify tells the user, through the desktop, that a session wants them.
//
// A session has at most one notification, which is replaced rather than stacked
// and withdrawn once it is out of date. Each call for attention is announced at
// most once, with one reminder if the wait goes on, and never while it is muted.
// A desktop that is slow, frozen or missing holds up nothing but the notifications.
//
// A button answers only the request that its notification showed, and Allow is
// offered only beside the whole of that request.
package notify

import (
	"context"
	"iter"
	"log/slog"
	"time"

	"perch/internal/base/latest"
)

// withdrawGrace is how long the desktop gets to clear up when the app ends.
const withdrawGrace = time.Second

// Kind is the reason a session wants attention.
type Kind int

// The reasons. Waiting stays on screen until settled. Noticed is a program's own call for attention.
const (
	None Kind = iota
	Waiting
	Failed
	Finished
	Limited
	Noticed
)

// quiet reports whether it asks nothing of the user, and so makes no sound.
func (k Kind) quiet() bool { return k == Finished || k == Limited }

// Subject is all that this package knows about a session.
type Subject struct {
	ID, Name, Text string
	Kind           Kind
	// AlertID identifies the current alert. Zero means there is none.
	AlertID int
	// Since is when the session entered its present state.
	Since time.Time
	// Request names the request that Text tells of, if a button could answer it.
	Request string
	// Asks says that a finished turn ends with a question, which is the Text.
	Asks bool
	// Muted is true while the user looks at the session, or is not to be disturbed. Alerts
	// raised meanwhile are dropped, not delayed.
	Muted bool
}

// Sessions is what a notification can do to its subject. It must be safe for concurrent use.
type Sessions interface {
	// Open shows the session to the user.
	Open(id string) error
	// FullRequest returns all that allowing the request would approve, or nothing if one line cannot say it.
	FullRequest(ctx context.Context, id, request string) (string, error)
	// Answer allows or denies the request, and fails if it has been settled.
	Answer(ctx context.Context, id, request string, allow bool) error
}

// Notifier keeps the desktop's notifications in step with the sessions.
type Notifier struct {
	backend  Backend
	log      *slog.Logger
	sessions Sessions
}

// New returns a Notifier that passes clicks on to sessions.
func New(backend Backend, log *slog.Logger, sessions Sessions) *Notifier {
	return &Notifier{backend: backend, log: log, sessions: sessions}
}

// Run follows subjects until ctx ends, which must end the sequence too. It then
// withdraws what it showed and closes the backend, so it can be called only once.
func (n *Notifier) Run(ctx context.Context, subjects iter.Seq[[]Subject]) {
	var (
		present latest.Value[[]Subject]
		wanted  latest.Value[alerts]
	)
	go func() {
		for list := range subjects {
			present.Set(list)
		}
	}()
	go n.forwardClicks(ctx)
	posted := make(chan struct{})
	go func() {
		defer close(posted)
		newPoster(n.backend, n.log, n.sessions).run(ctx, &wanted)
	}()

	decide(ctx, &present, &wanted)

	select {
	case <-posted:
	case <-time.After(withdrawGrace):
	}
	n.backend.Close()
}

// decide publishes the alerts that should be on screen until ctx ends.
func decide(ctx context.Context, present *latest.Value[[]Subject], wanted *latest.Value[alerts]) {
	calls := newTracker(time.Now())
	for ctx.Err() == nil {
		list, changed := present.Next()
		shown, next := calls.update(list, time.Now())
		wanted.Set(shown)

		var due <-chan time.Time
		if !next.IsZero() {
			due = time.After(time.Until(next))
		}
		select {
		case <-changed:
		case <-due:
		case <-ctx.Done():
		}
	}
}
