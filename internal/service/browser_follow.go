package service

import (
	"context"
	"sync"
	"time"

	"perch/internal/base/latest"
	"perch/internal/feature/placement"
	"perch/persist"
	"perch/sessions"
)

const (
	// focusLag is how long a window may take to get the focus after it was brought forward.
	focusLag = 1500 * time.Millisecond
	// focusGap is how long no terminal has the focus while it passes from one to another.
	focusGap = 40 * time.Millisecond
)

func (b *Browser) terminalOf(session string) placement.Window {
	return b.placements.Current().Get().Showing(session)
}

// start loads the sessions' tabs, and keeps their windows in step with them until ctx ends.
func (b *Browser) start(ctx context.Context, group *sync.WaitGroup) {
	reportSaving := func(err error) { b.problems.report("tabs", err, "Browser tabs may not come back after a restart.") }
	if err := b.browser.Load(knownTo(b.manager)); !persist.IsUnreadable(err) { // Save reports a file that cannot be read, for as long as that lasts
		b.problems.report("saved tabs", err, "Check that no browser tab is missing.")
	}
	var selected latest.Value[sessions.ID]
	saving, stopSaving := context.WithCancel(context.WithoutCancel(ctx))
	group.Go(func() { b.browser.Save(saving, reportSaving) })
	group.Go(func() {
		defer stopSaving()
		b.browser.Run(ctx, func(ctx context.Context) { b.refocus(ctx, &selected) })
	})
	b.problems.follow(ctx, group, "browser", b.browser.Err(), "Links stay listed with their sessions.")
	group.Go(func() {
		for closed := range b.state.Closed.Watch(ctx) {
			b.browser.Suspend(ids(closed))
		}
	})
	group.Go(func() {
		for id := range b.state.Focused.Watch(ctx) {
			if id != "" {
				selected.Set(id)
				b.browser.Select(string(id))
			}
		}
	})
}

// refocus gives the keyboard back to the terminal that had it last, if the terminals lose it just now.
func (b *Browser) refocus(ctx context.Context, selected latest.Reader[sessions.ID]) {
	ctx, cancel := context.WithTimeout(ctx, focusLag)
	defer cancel()
	for {
		focused, changed := b.state.Focused.Next()
		var lost <-chan time.Time
		if focused == "" {
			lost = time.After(focusGap)
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		case <-lost:
			if id := selected.Get(); b.terminalOf(string(id)).Open {
				_ = b.terminals.raise(id) // the user can still click on it
			}
			return
		}
	}
}

func ids(list []sessions.Session) []string {
	ids := make([]string, len(list))
	for i, s := range list {
		ids[i] = string(s.ID)
	}
	return ids
}
