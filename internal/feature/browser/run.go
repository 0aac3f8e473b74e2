package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	// pollEvery catches what the browser does not announce: titles, and the order of tabs.
	pollEvery = time.Second
	// A browser that dies maxCrashes times running, each within minUptime, is started again only when asked for.
	maxCrashes = 3
	minUptime  = time.Minute
	// finalPollTimeout is for the order of the tabs as the app ends.
	finalPollTimeout = 500 * time.Millisecond
)

// ErrSigningIn says that the profile is lent to the sign-in window.
var ErrSigningIn = errors.New("the browser is open for signing in; quit it, and tabs load again")

var errNoneStarts = errors.New("no browser that Perch can control starts")

// driver is the state of Run.
type driver struct {
	*Browser
	refocus func(context.Context)
	// keepFocus calls off the last refocus.
	keepFocus context.CancelFunc

	chromium *chromium // nil unless it runs
	// working names the browser that started last, which is tried first.
	working string
	// emptySince is when it was first seen to have no window.
	emptySince time.Time
	crashes    int
	// signInEnded is nil unless the sign-in window is open.
	signInEnded chan struct{}

	// selected is the session that the user last turned to, and arranged says that its windows are still the ones in front.
	selected string
	arranged bool
}

// Run keeps the browser in step with the tabs until ctx ends, and returns when the browser has.
// When a session's windows take the keyboard from its terminal by coming forward, Run starts
// refocus, whose context ends if the user asks for a tab meanwhile.
func (b *Browser) Run(ctx context.Context, refocus func(context.Context)) {
	d := driver{Browser: b, refocus: refocus, keepFocus: func() {}}
	for d.waitForWork(ctx) {
		d.reconcile(ctx)
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), finalPollTimeout)
	defer cancel()
	_ = d.poll(last) // the last poll will do otherwise
	d.stop()
	if d.signInEnded != nil {
		<-d.signInEnded
	}
}

// waitForWork returns when there may be something to do, and false when ctx has ended.
func (d *driver) waitForWork(ctx context.Context) bool {
	var changed, ended <-chan struct{}
	var poll <-chan time.Time
	if d.chromium != nil {
		changed, ended, poll = d.chromium.changed, d.chromium.pipe.ended, time.After(pollEvery)
	}
	select {
	case <-d.wake:
	case <-changed:
	case <-ended:
	case <-poll:
	case <-d.signInEnded:
		d.signInEnded = nil
		d.err.Set(nil)
		if d.selected != "" {
			d.Select(d.selected)
		}
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// reconcile catches up with the browser, and then has the browser catch up with the registry.
func (d *driver) reconcile(ctx context.Context) {
	err := d.poll(ctx)
	if errors.Is(err, errEnded) {
		d.crashed()
		err = nil
	}
	if err == nil && errors.Is(d.err.Get(), errFrozen) {
		d.err.Set(nil)
	}
	jobs, outcome := d.takeJobs()
	for _, e := range jobs {
		if !errors.Is(err, errFrozen) || e.kind == signIn { // or each would wait as long again
			err = cmp.Or(d.run(ctx, e), err)
		}
	}
	if !errors.Is(err, errFrozen) {
		err = cmp.Or(err, d.closeUnwanted(ctx))
	}
	if err != nil && ctx.Err() == nil && !errors.Is(err, ErrNoDisplay) && !errors.Is(err, errEnded) {
		d.err.Set(err)
	}
	if outcome != nil {
		outcome.err = err
		close(outcome.done)
	}
}

func (b *Browser) takeJobs() (jobs []job, o *batchResult) {
	b.mu.Lock()
	defer b.mu.Unlock()
	jobs, o = b.jobs, b.pending
	b.jobs, b.pending = nil, nil
	return jobs, o
}

func (d *driver) poll(ctx context.Context) error {
	if d.chromium == nil {
		return nil
	}
	pages, err := d.chromium.pages(ctx)
	if err != nil {
		return err
	}
	if len(pages) > 0 {
		d.emptySince = time.Time{}
	} else if d.emptySince.IsZero() {
		d.emptySince = time.Now()
	}
	d.edit(func(reg *registry) {
		for _, e := range reg.observe(pages, time.Now()) {
			d.queue(e)
		}
	})
	return nil
}

// closeUnwanted closes the pages that are no longer wanted, and the browser once it has none.
func (d *driver) closeUnwanted(ctx context.Context) error {
	if d.chromium == nil {
		return nil
	}
	var unwanted []targetID
	d.read(func(reg *registry) { unwanted = slices.Clone(reg.unwanted) })
	for _, target := range unwanted {
		if err := d.chromium.close(ctx, target); err != nil {
			return err
		}
	}
	if !d.emptySince.IsZero() && time.Since(d.emptySince) >= settleAfter {
		d.crashes = 0
		d.stop()
	}
	return nil
}

// start has the browser running, for a page that is about to be made.
func (d *driver) start(ctx context.Context) error {
	d.emptySince = time.Time{}
	if d.chromium != nil {
		return nil
	}
	if d.signInEnded != nil {
		return ErrSigningIn
	}
	candidates, err := d.find()
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(candidates, func(c candidate) bool { return c.name == d.working }); i > 0 {
		candidates = slices.Concat(candidates[i:i+1], candidates[:i], candidates[i+1:])
	}
	var first error
	for _, c := range candidates {
		d.chromium, err = startChromium(ctx, c)
		if err == nil {
			d.working = c.name
			d.config.Log.Info("browser started", "program", c.name)
		}
		if err == nil || errors.Is(err, ErrProfileInUse) || ctx.Err() != nil {
			return err
		}
		d.config.Log.Warn("browser did not start", "program", c.name, "error", err)
		first = cmp.Or(first, fmt.Errorf("%w (%s: %w)", errNoneStarts, c.name, err))
	}
	return first
}

func (d *driver) stop() {
	if d.chromium == nil {
		return
	}
	d.edit((*registry).browserEnded)
	d.config.Log.Info("browser ended", "error", d.chromium.stop())
	d.chromium, d.arranged = nil, false
}

func (d *driver) crashed() {
	d.crashes++
	if time.Since(d.chromium.started) > minUptime {
		d.crashes = 0
	}
	d.stop()
}

func (d *driver) signIn(ctx context.Context, url string) error {
	if err := d.start(ctx); err != nil { // which shows whose profile the tabs use
		return err
	}
	working := d.chromium.candidate
	d.stop()
	wait, err := working.start(ctx, working.profile, cmp.Or(url, "--new-window"))
	if err != nil {
		return fmt.Errorf("start the browser: %w", err)
	}
	ended := make(chan struct{})
	d.signInEnded = ended
	go func() {
		defer close(ended)
		d.config.Log.Info("sign-in browser ended", "error", wait())
	}()
	return nil
}
