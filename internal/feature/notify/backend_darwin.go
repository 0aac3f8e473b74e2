package notify

import (
	"context"
	"log/slog"
	"time"

	"perch/internal/base/cocoa"
	"perch/internal/base/console"
)

// centerBackend is the Notification Center.
type centerBackend struct {
	*tokens
	center *cocoa.NotificationCenter
}

// NewBackend returns the Notification Center or, for a program outside Perch.app, what AppleScript can do.
func NewBackend() Backend {
	shown := newTokens()
	center, err := cocoa.OpenNotificationCenter([][]string{{string(Allow), string(Deny)}, {string(Deny)}}, shown.clicked)
	if err != nil {
		slog.Info("notifications will have no click or buttons", "cause", err)
		return scriptBackend{}
	}
	return centerBackend{shown, center}
}

func (b centerBackend) Show(note Notification) error {
	_ = b.Withdraw(note.ID) // it cannot fail
	shown := cocoa.Notification{ID: b.add(note), Title: note.Title, Body: note.Body, Sound: !note.Kind.quiet()}
	for _, button := range note.buttons() {
		shown.Buttons = append(shown.Buttons, string(button))
	}
	return b.center.Show(shown)
}

func (b centerBackend) Withdraw(id string) error {
	if token, found := b.remove(id); found {
		b.center.Withdraw(token)
	}
	return nil
}

func (centerBackend) Close() {}

// scriptBackend can only show.
type scriptBackend struct{}

func (scriptBackend) Show(note Notification) error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	display := "display notification (item 2 of texts) with title (item 1 of texts)"
	if !note.Kind.quiet() {
		display += ` sound name "default"`
	}
	return console.Command(ctx, "/usr/bin/osascript", nil, "", "-e", "on run texts", "-e", display, "-e", "end run", "--", note.Title, note.Body).Run()
}

func (scriptBackend) Withdraw(string) error { return nil }
func (scriptBackend) Clicks() <-chan Click  { return nil }
func (scriptBackend) Close()                {}
