package browser

import (
	"context"
	"slices"
	"time"
)

const (
	// A window that was activated a moment ago may not be the browser's choice yet.
	maxTabAttempts = 3
	tabRetryDelay  = 100 * time.Millisecond
)

// frame returns where a session's nth window goes. Its main window is number 0.
func (d *driver) frame(ctx context.Context, session string, nth int) (bounds, error) {
	screens, err := d.chromium.screens(ctx)
	return boundsOf(beside(d.config.Terminal(session), screens, nth)), err
}

func (d *driver) newWindow(ctx context.Context, session, url string, quietly bool) (location, error) {
	frame, err := d.frame(ctx, session, 0)
	if err != nil {
		return location{}, err
	}
	if quietly && d.elsewhere(session) && d.config.FollowsSelection() {
		frame.State = minimized
	}
	return d.chromium.create(ctx, creation{URL: url, NewWindow: true, Background: quietly, bounds: frame})
}

func (d *driver) newPinWindow(ctx context.Context, session, url string) (location, error) {
	pins := slices.DeleteFunc(d.copyOf(session).activeTabs(), func(e *entry) bool { return !e.app })
	frame, err := d.frame(ctx, session, 1+len(pins))
	if err != nil {
		return location{}, err
	}
	made, err := d.chromium.createApp(ctx, url)
	if err != nil || frame.Width == 0 {
		return made, err
	}
	return made, d.chromium.setBounds(ctx, made.window, frame)
}

// newTab returns nothing if the tab will not go into the window of the given tab. The
// browser takes no window for a new tab, but uses whichever was active last.
func (d *driver) newTab(ctx context.Context, anchor *entry, url string) (location, error) {
	for aim := range time.Duration(maxTabAttempts) {
		time.Sleep(aim * tabRetryDelay)
		if err := d.chromium.activate(ctx, anchor.target); err != nil {
			return location{}, err
		}
		if made, err := d.newTabIn(ctx, anchor.window, url); err != nil || made.target != "" {
			return made, err
		}
	}
	return location{}, nil
}

// newTabQuietly returns nothing unless window is the one that was active last. A blank
// tab finds that out, because a one-time link must not load in the wrong window.
func (d *driver) newTabQuietly(ctx context.Context, window windowID, url string) (location, error) {
	probe, err := d.newTabIn(ctx, window, "about:blank")
	if err != nil || probe.target == "" {
		return location{}, err
	}
	d.discard(probe.target)
	return d.newTabIn(ctx, window, url)
}

// newTabIn makes a tab behind the others, and returns nothing if it went to another window.
func (d *driver) newTabIn(ctx context.Context, window windowID, url string) (location, error) {
	made, err := d.chromium.create(ctx, creation{URL: url, Background: true})
	if err == nil && made.window != window {
		d.discard(made.target)
		return location{}, nil
	}
	return made, err
}

func (d *driver) discard(target targetID) {
	d.edit(func(reg *registry) { reg.unwanted = append(reg.unwanted, target) })
}

// bringForward reports whether the session has a window, which then has the keyboard.
func (d *driver) bringForward(ctx context.Context, session string) (raised bool, err error) {
	for _, front := range d.copyOf(session).activeTabs() {
		window, err := d.chromium.windowOf(ctx, front.target)
		if err == nil && window.Bounds.State == minimized {
			err = d.chromium.setBounds(ctx, front.window, bounds{State: normal})
		} else if err == nil {
			err = d.chromium.activate(ctx, front.target)
		}
		if err != nil {
			return raised, err
		}
		raised = true
	}
	return raised, nil
}

func (d *driver) minimizeOthers(ctx context.Context, session string) error {
	var others []windowID
	d.read(func(reg *registry) {
		for other, l := range reg.lists {
			for _, front := range l.activeTabs() {
				if other != session {
					others = append(others, front.window)
				}
			}
		}
	})
	for _, window := range others {
		if err := d.chromium.setBounds(ctx, window, bounds{State: minimized}); err != nil {
			return err
		}
	}
	return nil
}
