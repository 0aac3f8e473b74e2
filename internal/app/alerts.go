package app

import (
	"context"
	"log/slog"
	"slices"

	"perch/internal/actions"
	"perch/internal/notify"
	"perch/sessions"
	"perch/sessions/decision"
	"perch/sessions/status"
)

// runAlerts turns sessions that want the user into notifications, until ctx ends.
func runAlerts(ctx context.Context, a *actions.Actions, log *slog.Logger) {
	notifier := notify.New(notify.NewDesk(), log, notified{a})
	notifier.Run(ctx, func(yield func([]notify.Subject) bool) {
		for ctx.Err() == nil {
			list, listChanged := a.Sessions().Next()
			watched, lookChanged := a.LookedAt().Next()
			settings, settingsChanged := a.Settings().Next()
			if !yield(subjects(list, watched, settings.DoNotDisturb)) {
				return
			}
			select {
			case <-listChanged:
			case <-lookChanged:
			case <-settingsChanged:
			case <-ctx.Done():
			}
		}
	})
}

func subjects(list []sessions.Session, watched sessions.ID, doNotDisturb bool) []notify.Subject {
	subjects := make([]notify.Subject, len(list))
	for i, s := range list {
		text, request := about(s.Status)
		subjects[i] = notify.Subject{
			ID: string(s.ID), Name: s.Name, Text: text, Request: request, Kind: kindOf(s.Status.State),
			Call: s.Status.Call, Since: s.Status.Since, Muted: doNotDisturb || s.ID == watched,
		}
	}
	return subjects
}

// about returns what a notification says, and which request that is if Perch can answer it.
func about(s status.Snapshot) (text, request string) {
	i := slices.IndexFunc(s.Requests, func(r status.Request) bool { return r.Held })
	if i < 0 {
		return s.Tail, ""
	}
	held := s.Requests[i]
	if len(s.Requests) > 1 { // the tail may tell of another
		return held.Tool + " · " + held.Summary, held.ID
	}
	return s.Tail, held.ID
}

func kindOf(state status.State) notify.Kind {
	switch {
	case state.Waiting():
		return notify.Waiting
	case state == status.Error:
		return notify.Failed
	case state == status.Finished:
		return notify.Finished
	}
	return notify.None
}

// notified is what a notification can do to its session.
type notified struct{ a *actions.Actions }

func (n notified) Open(id string) error { return n.a.Focus(sessions.ID(id)) }

func (n notified) Whole(ctx context.Context, id, request string) (string, error) {
	r, err := n.a.Request(ctx, sessions.ID(id), request)
	return oneLine(r), err
}

func (n notified) Answer(ctx context.Context, id, request string, allow bool) error {
	verdict := decision.Deny
	if allow {
		verdict = decision.Allow
	}
	return n.a.Answer(ctx, sessions.ID(id), request, decision.Answer{Verdict: verdict})
}

// oneLine returns nothing for a request that has more to it than one plain line.
func oneLine(r decision.Request) string {
	if len(r.Questions) > 0 || len(r.Lines) != 1 || r.Lines[0].Kind != decision.Plain {
		return ""
	}
	return r.Heading + ": " + r.Lines[0].Text
}
