package service

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"perch/internal/base/latest"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/planlimit"
)

// PlanLimits keeps what the sessions hear of their subscriptions, and holds back scheduled runs that would use one up.
type PlanLimits struct {
	state   *State
	config  Config
	prompts *Prompts
	table   persist.Table[savedLimits]
	windows latest.Value[planlimit.Windows]
}

type savedLimits struct {
	Windows planlimit.Windows `json:"windows"`
}

func newPlanLimits(c Config, state *State, prompts *Prompts) *PlanLimits {
	svc := &PlanLimits{state: state, config: c, prompts: prompts}
	svc.table.File = persist.File[savedLimits]{Path: filepath.Join(c.Home.State, "plan-limits.json"), Version: 1}
	svc.table.Merge = func(_, newer savedLimits) savedLimits { return newer }
	prompts.scheduler.HoldFor = svc.holdFor
	return svc
}

func (svc *PlanLimits) start(ctx context.Context, group *sync.WaitGroup) {
	// The next reply brings the figures again, so a failure to read or save them is nothing to trouble the user with.
	if err := svc.table.Load(); err != nil {
		svc.config.Log.Warn("plan limits not read", "error", err)
	}
	svc.collect(svc.state.Sessions.Get())
	group.Go(func() { svc.table.Save(ctx, 10*time.Second, func(error) {}) })
	group.Go(func() {
		for list := range svc.state.Sessions.Watch(ctx) {
			svc.collect(list)
		}
	})
	group.Go(func() {
		threshold := -1
		for settings := range svc.config.Settings.Current().Watch(ctx) {
			if settings.ScheduleLimitPercent != threshold {
				threshold = settings.ScheduleLimitPercent
				svc.prompts.scheduler.Reconsider()
			}
		}
	})
}

func (svc *PlanLimits) collect(list []sessions.Session) {
	now := time.Now()
	svc.table.Edit(func(saved savedLimits) savedLimits {
		for _, s := range list {
			for _, figure := range s.Status.PlanLimits {
				saved.Windows = saved.Windows.With(string(s.ID), figure)
			}
		}
		return savedLimits{saved.Windows.At(now)}
	})
	if windows := svc.table.Current().Get().Windows; !reflect.DeepEqual(windows, svc.windows.Get()) {
		svc.windows.Set(windows)
	}
}

// List returns the windows that have yet to reset. It does no I/O.
func (svc *PlanLimits) List(context.Context) ([]planlimit.Window, error) {
	return svc.windows.Get().At(time.Now()), nil
}

// holdFor makes a job wait for the last reset among the windows of its own account that are past the threshold.
func (svc *PlanLimits) holdFor(ctx context.Context, job schedule.Job) (hold schedule.Hold) {
	threshold := float64(svc.config.Settings.Current().Get().ScheduleLimitPercent)
	p, err := prompts.Find(svc.state.Prompts.Get(), string(job))
	runs := svc.prompts.agentOf(p)
	full := slices.DeleteFunc(svc.windows.Get().At(time.Now()), func(w planlimit.Window) bool {
		return w.UsedPercent <= threshold || w.Agent != string(runs.Kind())
	})
	if err != nil || len(full) == 0 {
		return hold
	}
	if subscriber, knows := runs.(agent.Subscriber); knows {
		w, _ := svc.state.Workspace(p.Workspace)         // without one the run fails, now or later
		env, _ := svc.config.SessionEnv(ctx, w.Dir, nil) // the run shows any warning
		account := subscriber.Account(env, w.Dir)
		full = slices.DeleteFunc(full, func(w planlimit.Window) bool { return w.Account != account })
	}
	for _, w := range full {
		if w.ResetsAt.After(hold.Until) {
			hold = schedule.Hold{Until: w.ResetsAt, Reason: fmt.Sprintf("%d%% of the %s limit is used", w.Percent(), w.Window.Name())}
		}
	}
	return hold
}
