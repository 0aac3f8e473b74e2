package app

import (
	"context"
	"log/slog"

	"perch/internal/actions"
	"perch/internal/notify"
	"perch/sessions"
	"perch/sessions/status"
)

// runAlerts turns sessions that want the user into notifications, until ctx ends.
func runAlerts(ctx context.Context, a *actions.Actions, log *slog.Logger) {
	notifier := notify.New(notify.NewDesk(), log, func(id string) {
		if err := a.Focus(sessions.ID(id)); err != nil {
			log.Warn("notification click not followed", "error", err)
		}
	})
	notifier.Run(ctx, func(yield func([]notify.Subject) bool) {
		for ctx.Err() == nil {
			list, listChanged := a.Sessions().Next()
			watched, lookChanged := a.LookedAt().Next()
			if !yield(subjects(list, watched)) {
				return
			}
			select {
			case <-listChanged:
			case <-lookChanged:
			case <-ctx.Done():
			}
		}
	})
}

func subjects(list []sessions.Session, watched sessions.ID) []notify.Subject {
	subjects := make([]notify.Subject, len(list))
	for i, s := range list {
		subjects[i] = notify.Subject{
			ID: string(s.ID), Name: s.Name, Text: s.Status.Tail, Kind: kindOf(s.Status.State),
			Call: s.Status.Call, Since: s.Status.Since, Watched: s.ID == watched,
		}
	}
	return subjects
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
