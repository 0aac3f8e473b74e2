package codex

import (
	"context"
	"math"
	"slices"
	"time"

	"perch/sessions/agent/threads"
	"perch/sessions/status"
)

// noteLimits takes the windows of the plan's own limit. A message may have only one, and some models have limits of their own.
func (t *translator) noteLimits(ctx context.Context, limits rateLimits, now time.Time) {
	if limits.ID != "" && limits.ID != kind {
		return
	}
	for _, w := range []rateWindow{limits.Primary, limits.Secondary} {
		window := windowOf(w.Minutes)
		if window == "" {
			continue
		}
		if limit, usable := status.NewPlanLimit(kind, t.accountName(ctx), window, w.UsedPercent, w.ResetsAt, now); usable {
			t.limits = append(slices.DeleteFunc(slices.Clone(t.limits), func(l status.PlanLimit) bool { return l.Window == window }), limit)
			t.emit("", threads.Event{Kind: threads.LimitsKnown, Limits: t.limits})
		}
	}
}

// windowOf allows for a length that was rounded, such as 299 minutes.
func windowOf(minutes float64) status.LimitWindow {
	for _, window := range []status.LimitWindow{status.FiveHour, status.SevenDay} {
		if math.Abs(minutes-window.Length().Minutes()) <= 5 {
			return window
		}
	}
	return ""
}

func (t *translator) accountName(ctx context.Context) string {
	if t.account == nil {
		var read struct {
			Account struct {
				Email string `json:"email"`
			} `json:"account"`
		}
		_ = t.server.call(ctx, "account/read", struct{}{}, &read) // a key has no name either
		t.account = &read.Account.Email
	}
	return *t.account
}
