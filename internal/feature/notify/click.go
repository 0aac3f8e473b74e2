package notify

import (
	"context"
	"slices"
	"time"
)

// clickDelay is how long a button must have been in place for a click to be meant for it.
const clickDelay = 400 * time.Millisecond

// Button is the label of one that answers a request.
type Button string

// The buttons.
const (
	Allow Button = "Allow"
	Deny  Button = "Deny"
)

// Click is a click on a note, as that note was shown.
type Click struct {
	Notification Notification
	// Button is neither Allow nor Deny for a click on the note itself.
	Button Button
	// StableFor is how long the backend's notes had been as they were.
	StableFor time.Duration
}

func (n *Notifier) forwardClicks(ctx context.Context) {
	for {
		select {
		case click := <-n.backend.Clicks():
			// A click that queued behind a slow one would seem more deliberate than it was.
			go func() {
				if err := n.follow(ctx, click); err != nil {
					n.log.Warn("notification click not followed", "session", click.Notification.ID, "error", err)
				}
			}()
		case <-ctx.Done():
			return
		}
	}
}

func (n *Notifier) follow(ctx context.Context, c Click) error {
	switch {
	case c.Button != Allow && c.Button != Deny:
		return n.sessions.Open(c.Notification.ID)
	case c.StableFor < clickDelay || !slices.Contains(c.Notification.buttons(), c.Button):
		return nil
	}
	return n.sessions.Answer(ctx, c.Notification.ID, c.Notification.Request, c.Button == Allow)
}
