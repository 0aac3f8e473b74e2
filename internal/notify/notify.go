// Package notify tells the user, through the desktop, that a session wants them.
//
// A session has at most one notification, which is replaced rather than stacked
// and withdrawn once it is out of date. Each call for attention is announced at
// most once, and never while the user is looking at that session. A desktop that
// is slow, frozen or missing holds up nothing but the notifications themselves.
package notify

import (
	"context"
	"iter"
	"log/slog"
	"time"

	"perch/internal/latest"
)

// withdrawGrace is how long the desktop gets to clear up when the app ends.
const withdrawGrace = time.Second

// Kind is the reason a session wants attention.
type Kind int

// The reasons. Waiting stays on screen until settled; Finished is the quietest.
const (
	None Kind = iota
	Waiting
	Failed
	Finished
)

// Subject is all that this package knows about a session.
type Subject struct {
	ID, Name, Text string
	Kind           Kind
	// Call numbers the present reason to alert. Zero means there is none.
	Call int
	// Since is when the session entered its present state.
	Since time.Time
	// Watched is true while the session's terminal has the focus.
	Watched bool
}

// Notifier keeps the desktop's notifications in step with the sessions.
type Notifier struct {
	desk    Desk
	log     *slog.Logger
	clicked func(id string)
}

// New returns a Notifier that reports a click on a notification by calling
// clicked with its subject's ID, on a goroutine kept for that purpose.
func New(desk Desk, log *slog.Logger, clicked func(id string)) *Notifier {
	return &Notifier{desk: desk, log: log, clicked: clicked}
}

// Run follows subjects until ctx ends, which must end the sequence too. It then
// withdraws what it showed and closes the desk, so it can be called only once.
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
		newPoster(n.desk, n.log).run(ctx, &wanted)
	}()

	decide(ctx, &present, &wanted)

	select {
	case <-posted:
	case <-time.After(withdrawGrace):
	}
	n.desk.Close()
}

// decide publishes the alerts that should be on screen until ctx ends.
func decide(ctx context.Context, present *latest.Value[[]Subject], wanted *latest.Value[alerts]) {
	calls := newLedger(time.Now())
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

func (n *Notifier) forwardClicks(ctx context.Context) {
	for {
		select {
		case id := <-n.desk.Clicks():
			n.clicked(id)
		case <-ctx.Done():
			return
		}
	}
}
