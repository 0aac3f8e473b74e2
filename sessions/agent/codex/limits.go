package codex

import (
	"context"
	"slices"
	"time"

	"perch/sessions/agent/threads"
	"perch/sessions/status"
)

// noteLimits takes the windows of the plan's own limit. A message may have only one, and some models have limits of their own.
func (t *translator) noteLimits(ctx context.Context, limits rateLimits, now time.Time) {
	windows := map[int]status.LimitWindow{5 * 60: status.FiveHour, 7 * 24 * 60: status.SevenDay}
	for _, w := range []rateWindow{limits.Primary, limits.Secondary} {
		window := windows[w.Minutes]
		if window == "" || w.ResetsAt == 0 || limits.ID != "" && limits.ID != kind {
			continue
		}
		t.limits = slices.DeleteFunc(slices.Clone(t.limits), func(l status.PlanLimit) bool { return l.Window == window })
		t.limits = append(t.limits, status.PlanLimit{
			Agent: kind, Account: t.accountName(ctx), Window: window,
			UsedPercent: min(max(w.UsedPercent, 0), 100), ResetsAt: time.Unix(w.ResetsAt, 0), SeenAt: now,
		})
		t.emit("", threads.Event{Kind: threads.LimitsKnown, Limits: t.limits})
	}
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
